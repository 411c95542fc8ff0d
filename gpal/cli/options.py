"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

File = Annotated[Path, Argument(metavar="FILE", show_default=False, help="The file to read.")]
Db = Annotated[
    str | None, Option("--db", envvar="GPAL_DB", metavar="URL", help="The database's URL or path.")
]
ProjectName = Annotated[str, Option("--project", metavar="P", help="The project's name or slug.")]
SourceLang = Annotated[str | None, Option(metavar="L", help="The source language, such as en.")]
TargetLang = Annotated[str | None, Option(metavar="L", help="The target language, such as de.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The same seed gives the same result.")]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="FIELD=HEADER",
        help="Says which column holds a field, such as mt=DeepL. May be repeated.",
    ),
]
