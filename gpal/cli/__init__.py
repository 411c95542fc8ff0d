"""The `gpal` command. A command's module is loaded only when that command is used."""

import gc
import signal
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

import typer
from typer.core import TyperGroup

from gpal import __version__
from gpal.cli.terminal import escape_unencodable, printable, with_options
from gpal.errors import GpalError

#: Each command's function in this package, and its line in `gpal --help`.
COMMANDS = {
    "serve": ("serving.serve", "Run the app, and print the manager's sign-in link."),
    "train": ("serving.train", "Run the trainer on its own."),
    "backup": ("backups.backup", "Copy the whole database into one SQLite file."),
    "restore": ("backups.restore", "Copy a backup into a database."),
    "import": ("files.import_", "Add files to a project."),
    "remove": ("files.remove", "Remove an imported file from a project."),
    "translate": ("translating.translate", "Fill in MT from the memory and an engine."),
    "assign": ("files.assign", "Assign a file to a translator."),
    "export": ("files.export", "Write a project's post-edits or ratings to a file."),
    "check": ("checks.check", "List the warnings of a project or a file."),
    "glossary": ("checks.glossary", "Show or change a project's glossary."),
    "memory": ("references.memory", "List or change a project's translation memories."),
    "instructions": ("references.instructions", "Show or change a project's instructions."),
    "invite": ("projects.invite", "Make a personal sign-in link."),
    "merge": ("people.merge", "Make one person of two names."),
    "timesheet": ("timesheets.timesheet", "Show people's hours by day, week or month."),
    "status": ("projects.status", "Show a project's progress and its model's scores."),
    "replay": ("projects.replay", "Play recorded times or ratings into a simulated project."),
    "configure": ("projects.configure", "Show or change a project's strategy and model."),
    "evaluate": ("lab.evaluate", "Cross-validate a model on a file."),
    "simulate": ("lab.simulate", "Compare strategies of active learning on a file."),
    "pick": ("lab.pick", "Name the rows of a file to label next."),
    "quote": ("quotes.quote", "Say how long a job will take."),
    "predict": ("quotes.predict", "Predict each segment's seconds, or other targets."),
    "compare": ("comparisons.compare", "Compare engines, or MT with none, by their hours."),
    "prior": ("priors.prior", "Write a prior from past projects."),
}


def _load(module: str) -> ModuleType:
    """Import a module, and keep the garbage collector off what that makes.

    Those objects last as long as the process, and searching them is a third of a light command.
    """
    if module in sys.modules:
        return sys.modules[module]
    gc.disable()
    try:
        return import_module(module)
    finally:
        gc.freeze()
        gc.enable()


class _LazyCommands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        module, function = COMMANDS[name][0].split(".")
        command = getattr(_load(f"gpal.cli.{module}"), function)
        return _load("gpal.cli.options").as_command(name, command)

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _LazyGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _LazyCommands()
        super().__init__(**settings)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # Not `get`, which would take a KeyError in a module for an unknown command.
        return self.commands[cmd_name] if cmd_name in COMMANDS else None

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


app = typer.Typer(
    cls=_LazyGroup,
    callback=lambda: None,  # without one, Typer makes no group
    help="Post-editing times for translation teams, learned by a Warped Gaussian Process.",
    epilog="gpal --version prints the version.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def main() -> None:
    if sys.argv[1:] == ["--version"]:  # any option of Typer's would make `--help` load pydantic
        print(f"gpal {__version__}")
        sys.exit()
    escape_unencodable()
    # Left to its default, the signal would end a command without closing its database.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="gpal")
    except GpalError as error:
        sys.exit(printable(f"Error: {with_options(str(error))}"))
    except UnicodeEncodeError as error:  # an argument or a path holds bytes that are not text
        near = error.object[max(0, error.start - 60) : error.end + 60]
        sys.exit(printable(f"Error: Cannot use “{near}”: it is not {error.encoding} text."))
