"""Results on standard output; warnings and progress on standard error."""

import codecs
import io
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from gpal.progress import Progress, silent

#: A terminal would obey these. Tabs and line breaks are left to it.
_CONTROLS = {c: f"\\x{c:02x}" for c in (*range(0x20), *range(0x7F, 0xA0)) if chr(c) not in "\t\n"}
#: For an encoding that lacks gpal's own punctuation, or a byte of a name that is not text.
_PLAIN = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "…": "...", "±": "+/-", "×": "x"}
    | {chr(0xDC00 + byte): f"\\x{byte:02x}" for byte in range(0x80, 0x100)}
)
#: The option that follows each piece of advice. Messages name none, since pages show them too.
OPTION_FOR = {
    "include them": "--include-approved",
    "import it as the version of": "--version-of FILE",
    "as its source language": "--source-lang",
    "as its target language": "--target-lang",
    "Choose its column": "--column mt=HEADER, or --column mt= for none",
    "name the right encoding": "--encoding",
    "name another encoding": "--encoding",
    "choose the sheet": "--sheet",
    "start from no prior": "--prior none",
    "replace what it holds": "--replace",
}


def escape_unencodable() -> None:
    r"""Make both streams write what their encoding lacks as an escape, such as \u0141 for Ł."""
    codecs.register_error("gpal", _escaped)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="gpal")


def _escaped(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    plain = error.object[error.start : error.end].translate(_PLAIN)
    return plain.encode("ascii", "backslashreplace").decode(), error.end


def printable(text: str) -> str:
    """Return the text with its control characters as escapes."""
    return text.translate(_CONTROLS)


def report(as_json: bool, result: Mapping[str, object], *lines: str) -> None:
    """Print the result. The JSON is ASCII, and so exact in any encoding."""
    text = json.dumps(result, allow_nan=False) if as_json else printable("\n".join(lines))
    print(text, flush=True)  # Typer ends quietly on a closed pipe; a flush at exit would not


def note(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


def with_options(message: str) -> str:
    """Return a message with the options that follow its advice."""
    options = [option for advice, option in OPTION_FOR.items() if advice in message]
    return f"{message} (Use {' or '.join(options)}.)" if options else message


def warn(warnings: Iterable[str]) -> None:
    note(*(f"Warning: {with_options(warning)}" for warning in warnings))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a function that shows progress, if standard error is a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield silent
        return
    from rich import progress  # slow to import
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1.0)
        yield lambda share, doing: bar.update(task, completed=share, description=printable(doing))


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"
