"""The route that compares conditions. It runs as a job, which the request waits for."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from gpal.service import comparisons
from gpal.service.comparisons.results import Comparison
from gpal.service.files.request import FileRequest, chosen_columns
from gpal.web.api.access import Managed, long_request, managers_router
from gpal.web.api.bodies import OptionalFiles, takes_files
from gpal.web.runtime import database

router = managers_router()


class CompareOptions(BaseModel, extra="forbid"):
    baseline: str = Field(description="The condition to compare with, such as scratch.")
    encoding: str | None = Field(default=None, description="Of text files. By default, detected.")
    sheet: str | None = Field(default=None, description="Of a workbook. By default, found.")
    column: list[str] = Field(default=[], description="FIELD=HEADER, such as mt=Raw. Repeatable.")


@router.post("/projects/{project}/compare", openapi_extra=takes_files(required=False))
def compare(
    project: Managed, files: OptionalFiles, options: Annotated[CompareOptions, Query()]
) -> Comparison:
    """Each condition's hours over the baseline's, in the files or, with none, in the project."""
    db, columns = database(), chosen_columns(options.column, "column")
    request = FileRequest(
        files=files, encoding=options.encoding, sheet=options.sheet, columns=columns
    )
    with long_request():
        job_id = comparisons.start_comparison(db, project, request, options.baseline)
        return comparisons.COMPARISON.wait(db, job_id)
