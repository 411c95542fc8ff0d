"""The command that compares conditions."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gpal.cli import options as o
from gpal.cli.priors import PriorOptions
from gpal.cli.terminal import note, progress_bar, report, warn
from gpal.errors import InputError
from gpal.learning.models.catalogue import MODELS
from gpal.service.comparisons.results import Comparison
from gpal.service.comparisons.wording import in_figures
from gpal.service.wording import count

_KEYS = {"baseline": True, "conditions": {"__all__": {"name", "labels", "ratio", "low", "high"}}}


def compare(
    baseline: Annotated[
        str, Option(metavar="C", help="The condition to compare with, such as scratch.")
    ],
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="A table of times with a condition column.")
    ] = None,
    project: Annotated[str | None, Option(metavar="P", help="Use this project's times.")] = None,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help=f"Also adjust for what this model makes of each source: {', '.join(MODELS)}.",
        ),
    ] = None,
    *,
    options: o.ModelOptions,
    start: PriorOptions,
    how: o.FileOptions,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Give each condition's total hours over the baseline's, with a 90% interval."""
    from gpal.service.comparisons import computing
    from gpal.service.comparisons.observations import Observations
    from gpal.service.files.times import Times

    if (file is None) == (project is None):
        raise InputError("Say which times to compare: either a FILE or --project P.")
    database, (own,) = (None, [None]) if project is None else o.open_projects(db, [project])
    choice = None
    if model or options != o.ModelOptions() or start != PriorOptions():
        choice = start.apply(options.choose(model, how, own), db, own)
    if database and own:
        observed = Observations.of(Times.of_project(database, own))
    else:
        observed = Observations.of(Times.of_files(how.request([file] if file else []).read()))
    observed = replace(observed, source_lang=how.languages["source_lang"] or observed.source_lang)
    with progress_bar() as progress:
        result = computing.compare(observed, baseline, choice, progress)
    warn([*result.warnings, *["The times are synthetic."] * result.synthetic])
    if as_json:  # whose figures alone do not say why a ratio is null, or what was left out
        note(*(each.verdict for each in result.conditions), *result.notes)
    report(as_json, result.model_dump(include=_KEYS), *_lines(result))  # type: ignore[arg-type]


def _lines(result: Comparison) -> Iterator[str]:
    yield f"{result.name}: {count(result.labels, 'label')}, {result.hours:,.1f} hours."
    for each in result.conditions:
        yield f"\n{each.verdict}"
        rows = [
            ("Total hours", each.total),
            ("With flagged times", each.with_flagged),
            ("Geometric mean", each.geometric),
            *((group.name, group) for group in [*each.by_length, *each.by_person]),
        ]
        if each.total:
            yield f"{each.name} over {result.baseline}, with 90% intervals:"
        width = max(len(title) for title, ratio in rows)
        yield from (f"  {title:{width}}  {in_figures(ratio)}" for title, ratio in rows if ratio)
    yield ""
    yield from result.notes
