"""Turning a personal link into a cookie, and a cookie or bearer token into a visitor."""

import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from gpal.errors import UnavailableError
from gpal.service import Project, people, projects
from gpal.service.people import Visitor
from gpal.web.runtime import database

COOKIE = "gpal_links"
_COOKIE_SECONDS = 365 * 24 * 3600
#: A browser keeps this many links, so that they fit in one cookie.
_MAX_LINKS = 60


def visitor_from_cookies(cookies: Mapping[str, str]) -> Visitor:
    """Return the visitor of an open page, whose cookies date from when it connected."""
    tokens, sign_in_id = _read(cookies)
    if sign_in_id and people.is_signed_out(database(), sign_in_id):
        return Visitor({})
    return people.identify(database(), tokens)


def visitor_of(request: Request) -> Visitor:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    tokens = [token.strip()] if scheme.lower() == "bearer" else _read(request.cookies)[0]
    return people.identify(database(), tokens)


def person_key(project: Project, name: str) -> str:
    """Return a key that keeps people's drafts apart in a shared browser. It grants nothing."""
    return sha256(f"{project.id} {project.created_at} {name}".encode()).hexdigest()[:16]


def sign_in(request: Request) -> Response:
    """Set the cookie, and redirect: the token leaves the address bar, and Streamlit reloads.

    A manager's browser is asked before it takes a project's link, and answers with a POST.
    """
    db, token = database(), request.query_params.get("token", "")
    links = people.identify(db, [token]).own_links()
    if not links:
        return _redirect("/?link=invalid")
    every = {project.id: project for project in projects.list_projects(db)}
    opened = [every[link.project_id] for link in reversed(links) if link.project_id in every]
    opened.sort(key=lambda project: project.archived)  # it leads to the last added that is in use
    before = visitor_from_cookies(request.cookies)
    navigating = request.method == "GET" and "text/html" in request.headers.get("accept", "")
    if navigating and opened and before.is_manager and token not in before.links:
        return _ask(links[-1].name, opened)
    response = _redirect(f"/edit?project={opened[0].slug}" if opened else "/")
    tokens = people.tokens_after_sign_in(db, before, token)[-_MAX_LINKS:]
    sign_in_id = (before.links and _read(request.cookies)[1]) or secrets.token_hex(12)
    _write(request, response, tokens, sign_in_id)
    return response


def sign_out(request: Request) -> Response:
    """Sign this browser out, open pages and all. With `project`, drop only its link to that."""
    db, slug = database(), request.query_params.get("project")
    response = _redirect(f"/edit?{urlencode({'project': slug})}" if slug else "/")
    if request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        return response
    tokens, sign_in_id = _read(request.cookies)
    if slug:
        left = [project.id for project in projects.list_projects(db) if project.slug == slug]
        links = people.identify(db, tokens).links
        kept = [token for token in links if all(x.project_id not in left for x in links[token])]
        _write(request, response, kept, sign_in_id)
        return response
    with suppress(UnavailableError):  # the cookie must go even so
        if sign_in_id and people.identify(db, tokens).links:
            people.sign_out(db, sign_in_id)
    response.delete_cookie(COOKIE)
    return response


def _read(cookies: Mapping[str, str]) -> tuple[list[str], str]:
    """Return the cookie's tokens, and the id that tells its browser from others with the same."""
    tokens, _, sign_in_id = cookies.get(COOKIE, "").partition("~")
    return tokens.split(".")[-_MAX_LINKS:], sign_in_id


def _write(request: Request, response: Response, tokens: Iterable[str], sign_in_id: str) -> None:
    response.set_cookie(
        COOKIE,
        f"{'.'.join(tokens)}~{sign_in_id}",
        max_age=_COOKIE_SECONDS,
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https",
    )


def _ask(name: str, opened: list[Project]) -> Response:
    page = Template(Path(__file__).with_name("signin.html").read_text(encoding="utf-8"))
    listed = ", ".join(f"“<bdi>{escape(project.name)}</bdi>”" for project in opened)
    body = page.substitute(name=escape(name), projects=listed, slug=opened[0].slug)
    # With no referrer at all, the browser would leave the origin out of the answer too.
    headers = {"Cache-Control": "no-store", "Referrer-Policy": "strict-origin"}
    return HTMLResponse(body, headers=headers)


def _redirect(location: str) -> Response:
    headers = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
    return RedirectResponse(location, status_code=303, headers=headers)
