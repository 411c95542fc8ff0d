"""The routes that open pages poll, to learn within seconds that their access has changed.

They serve gpal's own scripts, and are no part of the API.
"""

from fastapi import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from gpal.errors import GpalError, NotFoundError, UnavailableError
from gpal.service import Project, projects
from gpal.service.people import Visitor
from gpal.web.api.access import workplace
from gpal.web.api.errors import explained, failure
from gpal.web.runtime import database
from gpal.web.signin import visitor_of


def editor_access(request: Request) -> Response:
    """Answer as a change to the project would, and change nothing."""
    try:
        project, *_ = workplace(request, request.query_params.get("project", ""))
        projects.check_not_archived(project)
    except HTTPException as error:
        return failure(error.status_code, error.detail)
    except NotFoundError:
        return failure(404, "The project was deleted.")
    except GpalError as error:
        return explained(request, error)
    return JSONResponse({})


def page_access(request: Request) -> Response:
    """Answer with the `page_state` that a manager's page would have if it were drawn now."""
    try:
        visitor, slug = visitor_of(request), request.query_params.get("project")
        found = projects.list_projects(database()) if visitor.is_manager else []
    except UnavailableError as error:
        return failure(503, str(error))
    return JSONResponse(page_state(visitor, next((p for p in found if p.slug == slug), None)))


def page_state(visitor: Visitor, project: Project | None) -> dict[str, str]:
    """Return what an open page must not outlive: its sign-in, and the state of its project."""
    return {
        "manager": str(visitor.manager_link.id) if visitor.manager_link else "",
        "project": f"{project.id} {project.archived} {project.name}" if project else "",
    }
