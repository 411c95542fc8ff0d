"""Everything that the server answers besides Streamlit's pages."""

from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from gpal.web.api.app import PREFIX, api
from gpal.web.api.bodies import raw_and_limited
from gpal.web.api.errors import no_route
from gpal.web.middleware import with_header
from gpal.web.signin import sign_in, sign_out
from gpal.web.watching import editor_access, page_access


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"  # an upgrade must reach open browsers
        if path.endswith(".js"):  # the Windows registry may call it text/plain
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


async def _api(scope: Scope, receive: Receive, send: Send) -> None:
    """The JSON routes. No reply may be cached, and HEAD works wherever GET does."""
    if scope.get("method") == "HEAD":
        scope = {**scope, "method": "GET"}  # the server leaves the body out
    await with_header(api, "Cache-Control", "no-store")(scope, receive, send)


async def _plotly(_: Request) -> Response:
    script = str(files("plotly") / "package_data" / "plotly.min.js")
    return FileResponse(
        script, media_type="text/javascript", headers={"Cache-Control": "max-age=86400"}
    )


ROUTES: list[BaseRoute] = [
    Route("/signin", sign_in, methods=["GET", "POST"]),
    Route("/signout", sign_out),
    Route("/watch/editor", editor_access),
    Route("/watch/page", page_access),
    Mount(PREFIX, raw_and_limited(_api)),
    # Streamlit would answer these with its page and a 200.
    Route("/api/{rest:path}", no_route, methods=["GET", "POST", "PUT", "PATCH", "DELETE"]),
    Route("/assets/plotly.min.js", _plotly),
    Mount("/assets/gpal", _Assets(directory=Path(__file__).parent / "static")),
]
