"""The connection to Ollama: private, cancellable at any moment, and plain about failures."""

import ipaddress
import os
import queue
import ssl
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import anyio
import httpx
from anyio.from_thread import start_blocking_portal

from workbench.errors import BadReply, ModelUnavailable, TooLong
from workbench.task import UNWATCHED, Task
from workbench.text import shorten

# Importing the client builds a default one from these variables, and fails on values it dislikes.
_hidden = {
    name: os.environ.pop(name)
    for name in list(os.environ)
    if name == "OLLAMA_HOST" or name.lower().endswith("_proxy")
}
try:
    import ollama
finally:
    os.environ.update(_hidden)

Json = dict[str, Any]

CONNECT_SECONDS = 5
QUERY_SECONDS = 30
SILENCE_SECONDS = 600  # A large model on a CPU loads and reads for minutes before it writes.


class ModelInfo(NamedTuple):
    name: str
    parameters: int  # 0 when unknown
    context: int
    family: str
    capabilities: tuple[str, ...]
    modified: str


class _Client(ollama.AsyncClient):
    """The typed methods cannot send `truncate` or `shift`, and they drop `remote_host`."""

    def __init__(self, host: str) -> None:
        super().__init__(host, follow_redirects=False, trust_env=False, verify=_certificates())
        self._client.headers.pop("authorization", None)  # OLLAMA_API_KEY is for Ollama's cloud.
        self.url: httpx.URL = self._client.base_url

    async def relay(self, path: str, body: Json | None, parts: queue.SimpleQueue[object]) -> None:
        streamed = bool(body and body.get("stream"))
        seconds = QUERY_SECONDS if path in ("/api/tags", "/api/show") else SILENCE_SECONDS
        request: Any = self._request
        try:
            reply = await request(
                dict,
                "GET" if body is None else "POST",
                path,
                json=body,
                stream=streamed,
                timeout=httpx.Timeout(seconds, connect=CONNECT_SECONDS),
            )
            if streamed:
                async for part in reply:
                    parts.put(part)
            else:
                parts.put(reply)
            parts.put(None)
        except Exception as error:
            parts.put(error)
        finally:
            with anyio.CancelScope(shield=True):
                await self._client.aclose()


class Server:
    def __init__(self, host: str = "") -> None:
        self._host = host.strip().strip("\"'") or "127.0.0.1"

    @property
    def address(self) -> str:
        return str(self._client().url).rstrip("/")

    @property
    def is_remote(self) -> bool:
        host = self._client().url.host
        try:
            return not ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host != "localhost"

    def models(self, task: Task = UNWATCHED) -> list[str]:
        """The models that run on the server itself."""
        listed = self.request("/api/tags", None, task).get("models") or []
        return [m["name"] for m in listed if not m.get("remote_host") and not _is_cloud(m["name"])]

    def show(self, name: str, task: Task = UNWATCHED) -> ModelInfo:
        shown = {} if _is_cloud(name) else self.request("/api/show", {"model": name}, task)
        if _is_cloud(name) or shown.get("remote_host"):
            raise _cloud_refusal(name)
        facts = shown.get("model_info") or {}
        contexts = (value for key, value in facts.items() if key.endswith(".context_length"))
        return ModelInfo(
            name,
            int(facts.get("general.parameter_count") or 0),
            int(next(contexts, 4096)),
            (shown.get("details") or {}).get("family", ""),
            tuple(shown.get("capabilities") or ()),
            shown.get("modified_at", ""),
        )

    def pull(self, name: str, task: Task) -> None:
        if _is_cloud(name):
            raise _cloud_refusal(name)
        part: Json = {}
        for part in self.stream("/api/pull", {"model": name, "stream": True}, task):
            task.progress(f"Pulling {name}", part.get("completed", 0), part.get("total", 0))
        if part.get("status") != "success":
            raise ModelUnavailable(f"The pull of {name} broke off. Pull it again to resume.")

    def request(self, path: str, body: Json | None, task: Task) -> Json:
        (reply,) = self.stream(path, body, task)
        return reply

    def stream(self, path: str, body: Json | None, task: Task) -> Iterator[Json]:
        """Leaving early drops the connection, which makes Ollama stop generating."""
        task.check()
        parts: queue.SimpleQueue[Any] = queue.SimpleQueue()
        # Only an event loop can cancel a request that is blocked on its socket.
        with start_blocking_portal() as portal:
            relay = portal.start_task_soon(self._client().relay, path, body, parts)
            try:
                while (part := _next(parts, task)) is not None:
                    if isinstance(part, Exception):
                        raise self._explained(part, path, (body or {}).get("model", "")) from part
                    yield part
            finally:
                relay.cancel()

    def _client(self) -> _Client:
        try:
            name = urlsplit(self._host if "://" in self._host else f"//{self._host}").hostname or ""
            # These tell a server to listen everywhere; Ollama's own client reads them as loopback.
            loopback = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(name)
            return _Client(self._host.replace(name, loopback, 1) if loopback else self._host)
        except (ValueError, httpx.InvalidURL) as error:
            raise ModelUnavailable(
                f"“{self._host}” is not an Ollama address. Write it like 127.0.0.1:11434."
            ) from error

    def _explained(self, error: Exception, path: str, model: str) -> Exception:
        where = f"Ollama at {self.address}"
        if isinstance(error, ConnectionError | httpx.ConnectError | httpx.ConnectTimeout):
            return ModelUnavailable(
                f"{where} is not running. Install it from ollama.com, or start it with "
                "`ollama serve`, and try again."
            )
        if isinstance(error, httpx.TimeoutException):
            return ModelUnavailable(f"{where} stopped answering. Restart it and try again.")
        if isinstance(error, httpx.TransportError):
            return ModelUnavailable(f"{where} stopped midway. Start it and try again.")
        if not isinstance(error, ollama.ResponseError):
            return ModelUnavailable(f"The server at {self.address} does not answer as Ollama does.")
        cause = shorten(str(error.error), 300)
        if error.status_code == 404 and model:
            return ModelUnavailable(
                f"{where} does not have the model {model}. Run `ollama pull {model}`, "
                "or choose another."
            )
        if error.status_code in (400, -1) and "context" in cause and "length" in cause:
            return TooLong(f"The text does not fit the context of {model}.")
        if error.status_code == -1 and path != "/api/pull":
            return BadReply(f"{model} failed midway: {cause}")
        return ModelUnavailable(f"{where} refused the request: {cause}")


def _is_cloud(name: str) -> bool:
    tag = name.lower().rpartition(":")[2] if ":" in name else ""
    return tag == "cloud" or tag.endswith("-cloud")


def _cloud_refusal(name: str) -> ModelUnavailable:
    return ModelUnavailable(
        f"{name} is a cloud model, so your text would leave. Choose a local one."
    )


def _next(parts: queue.SimpleQueue[Any], task: Task) -> Any:
    while True:
        task.check()
        with suppress(queue.Empty):
            return parts.get(timeout=0.05)


@cache
def _certificates() -> ssl.SSLContext:
    return ssl.create_default_context()
