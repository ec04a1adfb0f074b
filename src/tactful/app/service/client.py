"""A running service in the place of local models. Files are still read, and judged, here."""

from collections.abc import Mapping, Sequence
from typing import Any

import requests

from tactful.core.batching import batches
from tactful.core.change import Fragment
from tactful.core.errors import AdapterError, NotFoundError, PlatformError
from tactful.core.findings import Detection, Thresholds
from tactful.inference.adapter import Adapter
from tactful.platforms.http import Api, Endpoint, Response

_BATCH_CHARACTERS = 100_000


class _ServiceApi(Api):
    name = "The Tactful service"
    permissions = "Set TACTFUL_API_TOKEN to the service's token."

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint, "")
        self._session = requests.Session()

    def _send(self, method: str, path: str, query: Mapping[str, Any], body: Any) -> Response:
        endpoint = self._endpoint
        answer = self._session.request(
            method,
            endpoint.url + path,
            json=body,
            headers={"Authorization": f"Bearer {endpoint.token}"} if endpoint.token else {},
            timeout=endpoint.timeout,
            verify=endpoint.ca_file or True,
            allow_redirects=False,
        )
        if answer.status_code == 401:
            raise PlatformError(f"{self.name} does not accept the token", self.permissions)
        return Response(answer.status_code, answer.headers, answer.content)


class Service:
    """Both a detector and a rewriter."""

    def __init__(self, endpoint: Endpoint, adapter: Adapter | None) -> None:
        self._api = _ServiceApi(endpoint)
        self._adapter = adapter and adapter.digest
        try:
            model = self._api.get("/v1/model")
            self.thresholds = Thresholds(**model["thresholds"])
        except (KeyError, TypeError, NotFoundError) as error:
            raise PlatformError(
                f"{endpoint.url} is not a Tactful service", "Check --endpoint. It takes no /v1."
            ) from error
        if adapter and adapter.digest not in model["adapters"].values():
            raise AdapterError(
                f"The service does not have the adapter in {adapter.name}, as it is here",
                "Copy that folder into the service's --adapters folder, and restart it.",
            )

    def prepare(self) -> None:
        """The service has its models loaded."""

    def detect(
        self, fragments: Sequence[Fragment], allow: tuple[str, ...] = (), least: float = 0.0
    ) -> list[list[Detection]]:
        items = ({"text": fragment.text, "kind": fragment.kind} for fragment in fragments)
        return [
            [Detection(**found | {"spans": tuple(map(tuple, found["spans"]))}) for found in part]
            for texts in batches(items, lambda item: len(item["text"]), _BATCH_CHARACTERS)
            for part in self._post("readings", texts=texts, allow=allow, least=least)["readings"]
        ]

    def rewrite(
        self,
        fragment: Fragment,
        detection: Detection,
        protect: Sequence[str] = (),
        allow: tuple[str, ...] = (),
    ) -> str | None:
        rewrite: str | None = self._post(
            "rewrite",
            text=fragment.text,
            kind=fragment.kind,
            spans=detection.spans,
            intent=detection.intent,
            protect=protect,
            allow=allow,
        )["rewrite"]
        return rewrite

    def _post(self, name: str, **body: Any) -> Any:
        return self._api.write("POST", f"/v1/{name}", body | {"adapter": self._adapter})
