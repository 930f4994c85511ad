"""One request and its reply, apart from how it is sent."""

import json
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from typing import Any, Generic, TypeVar, cast

import httpx

from ._errors import Engram9Error, NoAnswerError

Result = TypeVar("Result")


class Call(Generic[Result]):
    """A route and its arguments: a body for POST, a query for GET. None counts as not given."""

    def __init__(self, route: str, keywords: Mapping[str, Any], /, **positional: object) -> None:
        self.method, self.path = route.split()
        self.fields = {name: value for name, value in {**keywords, **positional}.items() if value is not None}
        self.timeout = self.fields.pop("timeout", httpx.USE_CLIENT_DEFAULT)
        self.key: str = self.fields.pop("idempotency_key", None) or str(uuid.uuid4())
        self.headers: dict[str, str] = self.fields.pop("headers", {})

    def request(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        if self.method == "GET":
            return http.build_request("GET", self.path, params=self.fields, timeout=self.timeout)
        headers = {"Content-Type": "application/json", "Idempotency-Key": self.key, **self.headers}
        content = json.dumps(self.fields, default=_plain, ensure_ascii=False).encode(errors="replace")
        return http.build_request("POST", self.path, content=content, headers=headers, timeout=self.timeout)

    @contextmanager
    def failures(self, url: str) -> Iterator[None]:
        try:
            try:
                yield
            except httpx.TimeoutException as error:
                raise NoAnswerError(f"{url} did not answer in time", "allow a longer timeout, or try again") from error
            except httpx.RequestError as error:
                raise NoAnswerError(
                    f"cannot reach {url}", 'check the address, and that "engram9 serve" is running'
                ) from error
        except Engram9Error as error:
            error.idempotency_key = self.key
            raise

    def result(self, response: httpx.Response, url: str) -> Result:
        try:
            reply = response.json()
        except ValueError:
            reply = None
        status, enveloped = response.status_code, self.path.startswith("/v1/")
        match reply:
            case {"error": {"message": str(message)} as error}:
                raise Engram9Error(message, error.get("hint", ""), status, error.get("code", ""))
            case {"error": str(message)}:
                raise Engram9Error(message, reply.get("hint", ""), status, reply.get("code", ""))
            case {"data": dict(data)} if status == 200 and enveloped:
                return cast(Result, data | {key: reply[key] for key in ("notices", "requestId") if key in reply})
            case dict() if status == 200 and reply and not enveloped:
                return cast(Result, reply)
        raise Engram9Error(
            f"{url} answered {status}, but not as engram9 does", "check the address, and any proxy", status
        )


def _plain(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")
