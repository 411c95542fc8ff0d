"""The command that fills in MT."""

from typing import Annotated

from typer import Option

from gpal.cli import options as o
from gpal.cli.files import DryRunOption
from gpal.cli.terminal import progress_bar, report, warn
from gpal.errors import GpalError
from gpal.service.translating import Provider, TranslationRequest


def translate(
    project: o.ProjectName,
    provider: Annotated[Provider, Option(help="Its key is in DEEPL_AUTH_KEY or OPENAI_API_KEY.")],
    url: Annotated[
        str | None, Option("--url", metavar="URL", help="Another server, such as a local one.")
    ] = None,
    llm: Annotated[str | None, Option(metavar="NAME", help="The model, for openai.")] = None,
    condition: Annotated[
        str | None,
        Option(
            metavar="ENGINE",
            help="The engine's name in the project. Segments with their file's MT gain it too.",
        ),
    ] = None,
    missing_only: Annotated[
        bool, Option("--missing-only", help="Add nothing beside another engine's MT.")
    ] = False,
    dry_run: DryRunOption = False,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Fill in MT from the memory's exact matches, then an engine. Run it again to carry on."""
    from gpal.service.translating import running
    from gpal.service.translating.planning import TranslationPlan

    database, (found,) = o.open_projects(db, [project])
    asked = TranslationRequest(
        project_id=found.id,
        provider=provider,
        llm=llm,
        condition=condition,
        missing_only=missing_only,
    )
    if dry_run:
        preview = TranslationPlan.of(database, asked, url).preview()
        return report(as_json, dict(preview), str(preview))
    try:
        with progress_bar() as progress:
            result = running.translate(database, asked, lambda *each: progress(*each[:2]), url)
    except KeyboardInterrupt:
        raise GpalError("Cancelled. What had arrived is kept: run it again to go on.") from None
    warn(result.warnings)
    report(as_json, result.model_dump(exclude={"stopped", "warnings"}), str(result))
    if result.stopped:
        raise GpalError(f"{result.stopped} What had arrived is kept: run it again to go on.")
    if result.failed and not result.translated:
        raise GpalError("The engine translated nothing.")
    return None
