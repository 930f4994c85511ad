import asyncio
import os
from typing import Any, Self

import httpx

from ._call import Call, Result
from ._errors import Engram9Error
from ._routes import Routes
from ._server import Server

DEFAULT_URL = "http://127.0.0.1:9090"
DEFAULT_TIMEOUT = 130.0  # a little over the server's own, whose error says more
LOOPBACK = ("127.0.0.1", "localhost", "::1")


class _Client(Routes):
    _http: httpx.Client | httpx.AsyncClient
    _server: Server | None = None

    def __init__(
        self, base_url: str = DEFAULT_URL, token: str | None = None, *, timeout: float = DEFAULT_TIMEOUT
    ) -> None:
        """Talks to the server at base_url. A call may take timeout seconds, unless it gives its own."""
        try:
            url = httpx.URL(base_url)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise Engram9Error(f'"{base_url}" is not a URL', f"give one such as {DEFAULT_URL}")
        self.base_url = str(url.copy_with(userinfo=b"")).rstrip("/")  # errors quote it
        self._open(
            base_url=url,
            timeout=timeout,
            headers={"Authorization": f"Bearer {token.strip()}"} if token else {},
            trust_env=url.host not in LOOPBACK,  # or HTTP_PROXY would be sent this machine's memory
        )

    @classmethod
    def serve(
        cls, folder: str | os.PathLike[str], *, binary: str = "engram9", timeout: float = DEFAULT_TIMEOUT
    ) -> Self:
        """Starts a server for a folder, which becomes a store if need be. It stops at close, or when Python exits."""
        server = Server(folder, binary)
        client = cls(server.url, server.token, timeout=timeout)
        client._server = server
        return client

    def _open(self, **settings: Any) -> None:
        raise NotImplementedError

    def _read(self, call: Call[Result], response: httpx.Response) -> Result:
        result = call.result(response, self.base_url)
        if call.path == "/acm/begin" and (session := response.json().get("session")):
            self._http.headers["Engram9-Session"] = session
        return result


class Engram9(_Client):
    """A client of `engram9 serve`. Threads may share one."""

    _http: httpx.Client

    def _open(self, **settings: Any) -> None:
        self._http = httpx.Client(**settings)

    def _send(self, call: Call[Result]) -> Result:
        with call.failures(self.base_url):
            return self._read(call, self._http.send(call.request(self._http)))

    def close(self) -> None:
        """Closes the connections, and stops the server if this client started it."""
        self._http.close()
        if self._server:
            self._server.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncEngram9(_Client):
    """Engram9, with methods that are awaited."""

    _http: httpx.AsyncClient

    def _open(self, **settings: Any) -> None:
        self._http = httpx.AsyncClient(**settings)

    async def _send(self, call: Call[Result]) -> Result:
        with call.failures(self.base_url):
            return self._read(call, await self._http.send(call.request(self._http)))

    async def close(self) -> None:
        """Closes the connections, and stops the server if this client started it."""
        await self._http.aclose()
        if self._server:
            await asyncio.to_thread(self._server.stop)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
