"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gpal.learning.choice import KERNELS, MODELS, WARPS, Features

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
#: So that a script can give every command the same options.
UnusedDb = Annotated[str | None, Option("--db", hidden=True)]

Model = Annotated[str, Option(metavar="NAME", help=f"One of {', '.join(MODELS)}.")]
Kernel = Annotated[
    str | None, Option(metavar="K", help=f"{', '.join(KERNELS)}, or several joined by + and *.")
]
Warp = Annotated[str | None, Option(metavar="W", help=f"One of {', '.join(WARPS)}.")]
Ard = Annotated[bool, Option("--ard", help="Fit a lengthscale for each feature.")]
Rank = Annotated[
    int | None, Option(metavar="R", help="Of the coregionalisation between translators.")
]
FeatureSet = Annotated[
    Features | None, Option(help="Built from the text, given as feat_* columns, or both.")
]

MtFile = Annotated[
    Path | None, Option("--mt", metavar="FILE", help="The MT of the source text, line by line.")
]
TimesFile = Annotated[Path | None, Option(metavar="FILE", help="With --mt: a time on each line.")]
FeatureFile = Annotated[
    Path | None, Option(metavar="FILE", help="With --times: some numbers on each line.")
]
Milliseconds = Annotated[bool, Option("--milliseconds", help="The unit of --times.")]
