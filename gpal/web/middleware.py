"""Checks and corrections that apply to Streamlit's own routes as well as to ours."""

import json
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gpal.web.api.errors import failure


def no_delay(app: ASGIApp) -> ASGIApp:
    """Turn off Nagle's algorithm, which Streamlit leaves on: it holds each reply back 40 ms."""

    async def prompt(scope: Scope, receive: Receive, send: Send) -> None:
        # ASGI offers no way to the socket, but uvicorn's `receive` is a method of its owner.
        with suppress(AttributeError, OSError):
            connection = receive.__self__.transport.get_extra_info("socket")  # type: ignore[attr-defined]
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        await app(scope, receive, send)

    return prompt


def same_origin(app: ASGIApp) -> ASGIApp:
    """Refuse writes and sockets from other sites: the browser would send our cookie along."""

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        stream = scope["type"] == "websocket"
        writes = scope["type"] == "http" and scope["method"] not in ("GET", "HEAD")
        if (stream or writes) and _is_foreign(Headers(scope=scope)):
            refusal = failure(403, "Requests from another site are refused.")
            await (WebSocketClose(1008) if stream else refusal)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return checked


def _is_foreign(headers: Headers) -> bool:
    if headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        return True
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True


def with_header(app: ASGIApp, name: str, value: str) -> ASGIApp:
    """Give every reply a header."""

    async def marked(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)[name] = value
            await send(message)

        await app(scope, receive, with_headers)

    return marked


def no_error_dialog(app: ASGIApp) -> ASGIApp:
    """Turn off Streamlit's "Connection error" dialog, which takes the keyboard in an outage."""

    async def patched(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].endswith("/_stcore/host-config"):
            await app(scope, receive, send)
            return
        start: Message = {}

        async def rewrite(message: Message) -> None:
            if message["type"] == "http.response.start":
                start.update(message)
                return
            if start["status"] == 200 and message["body"]:
                config = json.loads(message["body"]) | {"blockErrorDialogs": True}
                message["body"] = json.dumps(config).encode()
                MutableHeaders(scope=start)["Content-Length"] = str(len(message["body"]))
            await send(start)
            await send(message)

        plain = [header for header in scope["headers"] if header[0] != b"accept-encoding"]
        await app({**scope, "headers": plain}, receive, rewrite)

    return patched


MIDDLEWARE = [
    Middleware(no_delay),
    Middleware(same_origin),
    # Another site could frame our pages, and hide them under its own buttons.
    Middleware(with_header, "X-Frame-Options", "SAMEORIGIN"),
    Middleware(no_error_dialog),
]
