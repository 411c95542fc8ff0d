"""What `evaluate`, `simulate` and `predict` do with --text and --target."""

from collections.abc import Callable, Sequence

from gpal import formats
from gpal.cli.outputs import Output
from gpal.cli.terminal import progress_bar, report, warn
from gpal.errors import InputError
from gpal.gp.multitask import MAX_LABELS
from gpal.service.files.request import FileRequest
from gpal.service.lab import targets
from gpal.service.lab.targets import TargetDataset
from gpal.service.wording import count


def read(
    request: FileRequest,
    texts: Sequence[str] | None,
    wanted: Sequence[str] | None,
    *,
    timed: bool = False,
) -> TargetDataset:
    """Return the file's dataset. `timed` says that an option for editing times was given."""
    if not texts or not wanted:
        raise InputError("--text and --target go together.")
    if timed or request.columns or request.aligned:
        raise InputError(
            "With --target there are no --project, --translator, --column, --mt or --times, "
            "and there is no prior."
        )
    dataset = targets.from_table(request.table(), texts, wanted, request.fold)
    dataset = dataset.capped(MAX_LABELS)
    warn(dataset.warnings)
    return dataset


def predict(
    predictions: Callable[..., tuple[list[str], list[list[formats.Cell]]]],
    table: formats.Table,
    texts: Sequence[str],
    out: Output,
    as_json: bool,
) -> None:
    """Write the `predictions` of the table's texts, by a file's model or by a project's."""
    warn(table.warnings)
    with progress_bar() as progress:
        headers, rows = predictions(table, texts, progress=progress)
    out.write(formats.write_table(out.suffix, headers, rows))
    counts = {"rows": len(rows), "predicted": sum(row[-1] is not None for row in rows)}
    report(
        as_json, counts, f"Wrote {count(counts['rows'], 'row')}, {counts['predicted']:,} predicted."
    )
