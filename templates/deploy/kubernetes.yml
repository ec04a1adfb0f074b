# Tactful as a service and bot. First make the Secret `tactful`, as docs/service.md shows.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tactful
spec:
  selector:
    matchLabels: {app: tactful}
  template:
    metadata:
      labels: {app: tactful}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080"}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise set TACTFUL_* variables of its own, after the Service.
      enableServiceLinks: false
      # The pause before the stop, --grace for requests and again for deliveries, and time to spare.
      terminationGracePeriodSeconds: 75
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: tactful
          image: YOUR-REGISTRY/tactful:0.1.0
          args: [serve, --host, 0.0.0.0, --port, "8080"]
          envFrom:
            - secretRef: {name: tactful}
          ports:
            - {name: http, containerPort: 8080}
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 1Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
          lifecycle:
            # Lets the Service stop sending requests here first.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: tactful
spec:
  selector: {app: tactful}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tactful
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: tactful}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
