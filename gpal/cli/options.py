"""Options that several commands take."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Context, Option, Typer
from typer.core import TyperCommand
from typer.main import get_command

from gpal.cli.outputs import Output, check_outputs
from gpal.devices import VARIABLE, checked_device
from gpal.errors import InputError
from gpal.languages import checked
from gpal.learning.models.catalogue import DEFAULT, KERNELS, MODELS, TEXT_KERNELS, WARPS, Features
from gpal.learning.models.choice import ModelChoice, corpus_files
from gpal.service import Database, Project
from gpal.service.projects import address, get_project, model_of, with_starting_point

if TYPE_CHECKING:  # the files' readers are loaded only by the commands that use them
    from gpal.service.files.request import FileRequest

FileArgument = Annotated[
    Path, Argument(metavar="FILE", show_default=False, help="The file to read.")
]
Db = Annotated[
    str | None, Option("--db", envvar="GPAL_DB", metavar="URL", help="The database's URL or path.")
]
ProjectName = Annotated[str, Option("--project", metavar="P", help="The project's name or slug.")]
IncludeApproved = Annotated[
    bool,
    Option(
        "--include-approved", help="Also take what a CAT file has approved, or a PO translated."
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The same seed gives the same result.")]

ADDED = f"Add kernels on the text with +, or name them alone: {', '.join(TEXT_KERNELS)}."
ModelOption = Annotated[str, Option(metavar="NAME", help=f"One of {', '.join(MODELS)}. {ADDED}")]
TextColumns = Annotated[
    list[str] | None,
    Option("--text", metavar="COLUMN", help="With --target: a column of texts or trees, or two."),
]
TargetColumns = Annotated[
    list[str] | None,
    Option("--target", metavar="COLUMN…", help="Learn these numbers or class names, not times."),
]
RatedTextsOption = Annotated[
    list[str] | None,
    Option("--text", metavar="COLUMN", help="For a rating project: a column of texts, or two."),
]
RatedTargetsOption = Annotated[
    list[str] | None,
    Option(
        "--target",
        metavar="TARGET…",
        help="What people rate: NAME=1..5, NAME=1:poor..5:good or NAME=yes,no.",
    ),
]
InstructionsOption = Annotated[
    str | None, Option(metavar="TEXT", help="What everybody who works on it is told.")
]


def _text(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help)


def _use_device(name: str | None) -> None:
    if name := checked_device(name):
        os.environ[VARIABLE] = name


#: It takes effect as it is read, for the command and the processes that it starts.
Device = Annotated[
    str | None,
    Option(
        metavar="NAME",
        callback=_use_device,
        help="Run encoders and string kernels with PyTorch on cuda, mps or cpu.",
    ),
]


class Aligned(NamedTuple):
    """The files that go with a source text, line by line."""

    mt: Annotated[Path | None, _text("FILE", "The MT of the source text, line by line.")] = None
    times: Annotated[Path | None, _text("FILE", "With --mt: a time on each line.")] = None
    feature_file: Annotated[Path | None, _text("FILE", "With --times: numbers on each line.")] = (
        None
    )
    milliseconds: Annotated[bool, Option("--milliseconds", help="The unit of --times.")] = False


class FileOptions(NamedTuple):
    """How to read a command's files."""

    source_lang: Annotated[str | None, _text("L", "The source language, such as en.")] = None
    target_lang: Annotated[str | None, _text("L", "The target language, such as de.")] = None
    columns: Annotated[
        list[str] | None,
        Option("--column", metavar="FIELD=HEADER", help="A field's column: mt=DeepL. Repeatable."),
    ] = None
    encoding: Annotated[str | None, _text("NAME", "Such as cp1250. Detected by default.")] = None
    sheet: Annotated[str | None, _text("NAME", "A workbook's sheet. Found by default.")] = None

    @property
    def languages(self) -> dict[str, Any]:
        return {side: checked(getattr(self, side)) for side in ("source_lang", "target_lang")}

    def request(
        self,
        paths: Sequence[Path],
        aligned: Aligned | None = None,
        fold: str | None = None,
        *,
        include_approved: bool = False,
    ) -> "FileRequest":
        """Load the files."""
        from gpal.cli.paths import load
        from gpal.service.files.request import FileRequest, chosen_columns

        mt, times, features, milliseconds = aligned or Aligned()
        if (times and not mt) or ((features or milliseconds) and not times):
            raise InputError(
                "--times needs --mt, and --feature-file and --milliseconds need --times."
            )
        if mt and len(paths) > 1:
            raise InputError("--mt goes with one source file.")
        return FileRequest(
            files=[load(each) for each in (*paths, mt, times, features) if each],
            aligned=mt is not None,
            milliseconds=milliseconds,
            columns=chosen_columns(self.columns or (), "--column"),
            fold=fold,
            include_approved=include_approved,
            encoding=self.encoding,
            sheet=self.sheet,
            **self.languages,
        )


class ModelOptions(NamedTuple):
    """The options that change a named model."""

    kernel: Annotated[str | None, _text("K", f"{', '.join(KERNELS)}; join with + and *.")] = None
    warp: Annotated[str | None, _text("W", f"One of {', '.join(WARPS)}.")] = None
    ard: Annotated[bool, Option("--ard", help="Fit a lengthscale for each feature.")] = False
    features: Annotated[Features | None, Option(help="The text's, feat_*, both or QuEst's.")] = None
    rank: Annotated[int | None, _text("R", "Of the covariance between people or targets.")] = None
    encoder: Annotated[str | None, _text("NAME|FOLDER", "A multilingual sentence encoder.")] = None
    vectors: Annotated[str | None, _text("FILE", "GloVe or word2vec text, for words.")] = None
    parser: Annotated[str | None, _text("NAME[,NAME]", "spaCy pipelines: source, MT.")] = None
    tree_form: Annotated[str | None, _text("grct|lct", "Of the parser's trees.")] = None
    corpus: Annotated[str | None, _text("FILE[,FILE]", "A parallel corpus for QuEst.")] = None

    def choose(
        self, name: str | None, how: FileOptions | None = None, project: Project | None = None
    ) -> ModelChoice:
        """Return the named model, or else the project's or the default, with these options.

        Any model of a project keeps that project's starting point.
        """
        given: dict[str, Any] = self._asdict() | (how.languages if how else {})
        given["ard"] = self.ard or None
        for option in ("encoder", "vectors"):  # a project's trainer has another working folder
            if (path := given[option]) and os.path.exists(path):
                given[option] = str(Path(path).resolve())
        if self.corpus:
            given["corpus"] = ",".join(map(os.path.realpath, corpus_files(self.corpus)))
        start = model_of(project) if project and not name else ModelChoice(name or DEFAULT)
        model = replace(start, **{key: value for key, value in given.items() if value is not None})
        return with_starting_point(model, project) if project else model


def open_projects(db: str | None, names: Sequence[str]) -> tuple[Database, list[Project]]:
    """Return the database and its named projects. A missing database is not created."""
    try:
        database = Database(db, create=False)
    except InputError as error:
        raise InputError(f"Cannot read the project “{names[0]}”. {error}") from error
    return database, [project_of(database, name) for name in names]


def project_of(database: Database, typed: str) -> Project:
    """Return the project that an option names."""
    return get_project(database, address(database, typed))


def as_command(name: str, function: Callable[..., None]) -> Any:
    """Return the function as a command of Typer's."""
    app = Typer(add_completion=False, rich_markup_mode=None)
    app.command(name, cls=_Command)(_grouped(function))
    command = get_command(app)
    for each in command.params:  # help stays ASCII: on an ASCII stream, Typer would write UTF-8
        each.metavar = each.metavar and each.metavar.replace("…", "...")
    return command


def _grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Return the command with each of its groups of options spread out, as Typer needs them."""
    own = signature(command).parameters
    groups = {name: found for name, p in own.items() if (found := _options_in(p.annotation))}

    def run(**given: Any) -> None:
        for name, options in groups.items():
            values = {option.name: given.pop(option.name) for option in options}
            given[name] = own[name].annotation(**{k: v for k, v in values.items() if v is not None})
        command(**given)

    spread = [each for name, p in own.items() for each in groups.get(name, [p])]
    spread = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in spread]
    run.__dict__["__signature__"], run.__doc__ = Signature(spread), command.__doc__
    run.__annotations__ = {each.name: each.annotation for each in spread}
    return run


def _options_in(group: Any) -> list[Parameter]:
    """Return the options of a `NamedTuple`, or of a model that a route takes too, or else none."""
    if hasattr(group, "_fields"):
        return list(signature(group).parameters.values())
    options = []
    for name, field in getattr(group, "model_fields", {}).items():
        is_number = field.annotation == float | None  # the model reads it, with a comma too
        metavar, kind = ("N", str | None) if is_number else ("TEXT", field.annotation)
        option = Option(f"--{name.replace('_', '-')}", metavar=metavar, help=field.description)
        typed = Annotated[kind, option]  # type: ignore[valid-type]
        default = None if field.default == [] else field.default
        options.append(Parameter(name, Parameter.KEYWORD_ONLY, annotation=typed, default=default))
    return options


class _Command(TyperCommand):
    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:  # type: ignore[override]
        """Take `--target A B` for `--target A --target B`, if the option's metavar ends in dots.

        If FILE is not given apart from such lists, it is the item that looks most like a file.
        """
        arguments = [each for each in self.params if each.param_type_name == "argument"]
        valued = {
            name: each
            for each in self.params
            if each not in arguments and not getattr(each, "is_flag", False)
            for name in each.opts
        }
        items: dict[int, str] = {}  # the place of each list's later items, and their option
        positionals, open_list = 0, None
        words = enumerate(args)
        for place, word in words:
            if word == "--":
                positionals += len(list(words))
            elif word.startswith("-") and word != "-":
                name, equals, _ = word.partition("=")
                option = valued.get(name)
                open_list = name if option and (option.metavar or "").endswith("...") else None
                if option and not equals:
                    next(words, None)
            elif open_list:
                items[place] = open_list
            else:
                positionals += 1
        if items and positionals < len(arguments):
            likeness, place = max((_likeness_to_file(args[place]), place) for place in items)
            if any(likeness):
                del items[place]
        spread = [f"{items[n]}={word}" if n in items else word for n, word in enumerate(args)]
        return super().parse_args(ctx, spread)

    def invoke(self, ctx: Context) -> Any:  # type: ignore[override]
        """Check the outputs, and then run. The inputs are the paths and each FILE or FOLDER."""
        outputs, inputs = [], []
        for each in self.params:
            given = ctx.params.get(each.name or "")
            for value in given if isinstance(given, list | tuple) else [given]:
                if isinstance(value, Output):
                    outputs.append(value)
                elif isinstance(value, Path) or re.search("FILE|FOLDER", each.metavar or ""):
                    inputs.append(value)
        check_outputs(outputs, inputs, ctx.params.get("db"))
        existing = [each for each in outputs if each.path.exists()]
        if existing and (name := ctx.params.get("project")):
            database, (project,) = open_projects(ctx.params.get("db"), [name])
            with closing(database):
                for out in existing:
                    out.check_not_imported(database, project)
        return super().invoke(ctx)


def _likeness_to_file(word: str) -> tuple[bool, bool, bool]:
    from gpal.formats import READABLE_EXTENSIONS

    exists = os.path.exists(word) and not os.path.isdir(word)
    return word.lower().endswith(READABLE_EXTENSIONS), exists, bool({".", "/", os.sep} & {*word})
