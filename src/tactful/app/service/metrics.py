"""Prometheus metrics. They hold counts and times, and nothing of any change."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "tactful_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "tactful_request_seconds", "Time to answer.", ["route"], registry=registry
        )
        self._deliveries = Counter(
            "tactful_deliveries", "Webhook deliveries handled.", ["result"], registry=registry
        )
        self.in_hand = Gauge(
            "tactful_requests_in_hand", "API requests running or waiting.", registry=registry
        )

    def note(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def note_delivery(self, result: str) -> None:
        self._deliveries.labels(result).inc()
