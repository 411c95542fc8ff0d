"""The options that choose a model's prior, and the command that writes one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Option

from gpal.cli import options as o
from gpal.cli.outputs import Output, output
from gpal.cli.terminal import progress_bar, report, warn
from gpal.errors import InputError
from gpal.learning.models.catalogue import DEFAULT, RECIPES
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.priors import Prior, read_prior
from gpal.service import Project
from gpal.service.projects.tasks import check_post_editing

_BUILT_IN, _NONE = "built-in", "none"
_WITH_PRIOR = ", ".join(name for name, recipe in RECIPES.items() if recipe.prior)


class PriorOptions(NamedTuple):
    """The options that change what a model believes before it has labels."""

    prior: Annotated[
        str | None, Option(metavar="built-in|none|FILE", help="A FILE is from `gpal prior`.")
    ] = None
    learn_from: Annotated[
        list[str] | None,
        Option(metavar="P", help="Start from this past project's times; repeatable."),
    ] = None
    words_per_hour: Annotated[
        str | None, Option(metavar="N|none", help="The team's usual pace, in source words.")
    ] = None

    @property
    def needs_prior(self) -> bool:
        """Whether they ask for more than to do without."""
        return bool(self.learn_from or {self.prior, self.words_per_hour} - {None, _NONE})

    def apply(self, model: ModelChoice, db: str | None, own: Project | None = None) -> ModelChoice:
        """Return the model, which may be that of the project `own`, with these options."""
        from gpal.service.estimating.priors import usual_pace

        if own and self.needs_prior:
            check_post_editing(own, "A prior")
        if model.recipe.prior is None:
            if self.needs_prior:
                raise InputError(
                    f"The model {model.name} has no prior, so it takes no --prior, --learn-from "
                    f"or --words-per-hour. These have one: {_WITH_PRIOR}."
                )
            return model
        if self.prior == _NONE:
            if self.needs_prior:
                raise InputError("--learn-from and --words-per-hour cannot go with --prior none.")
            return replace(model, prior="none", words_per_hour=None)
        # A project's stored prior is never the base: it may hold the same past projects.
        if self.prior is not None or self.learn_from:
            model = replace(
                model, prior=self._file(), words_per_hour=usual_pace(own) if own else None
            )
        if self.words_per_hour is not None:
            model = replace(model, words_per_hour=_pace(self.words_per_hour))
        if self.learn_from:
            model = replace(model, prior=_learn(model, self.learn_from, db, own))
        return model

    def apply_to_all(self, models: Sequence[ModelChoice], db: str | None) -> list[ModelChoice]:
        """Return the models with these options. Beside one with a prior, others ignore them."""
        some = any(model.recipe.prior for model in models)
        return [self.apply(m, db) if m.recipe.prior or not some else m for m in models]

    def _file(self) -> Prior | None:
        from gpal.cli import paths

        if self.prior is None or self.prior == _BUILT_IN:
            return None
        return read_prior(*paths.load(Path(self.prior)))


def prior(
    learn_from: Annotated[list[str], Option(metavar="P…", help="The past projects.")],
    out: Annotated[Output, output("FILE", "Where to write it, as JSON.")],
    model: Annotated[str, Option(metavar="NAME", help=f"One of {_WITH_PRIOR}.")] = DEFAULT,
    base: Annotated[
        str | None, Option("--prior", metavar="FILE", help="Add to this, not the built-in one.")
    ] = None,
    device: o.Device = None,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Write a prior from past projects, for --prior FILE. It holds none of their text."""
    learned = PriorOptions(base, learn_from).apply(ModelChoice(model), db).prior_in_force
    assert learned
    out.write(learned.to_file())
    people = len(learned.paces)
    report(
        as_json,
        {"projects": len(learned.projects), "labels": learned.labels, "translators": people},
        f"Wrote {out}: a prior from {learned.name}. Times: {learned.labels:,}. "
        f"Translators, whose names and paces it holds: {people:,}.",
    )


def _learn(model: ModelChoice, names: Sequence[str], db: str | None, own: Project | None) -> Prior:
    from gpal.service.estimating.priors.fitting import learn

    database, past = o.open_projects(db, names)
    with progress_bar() as progress:
        learned, warnings = learn(database, model, past, own, progress)
    warn(warnings)
    return learned


def _pace(typed: str) -> float | None:
    try:
        return None if typed == _NONE else float(typed)
    except ValueError:
        raise InputError(f"--words-per-hour takes a number, or none, not “{typed}”.") from None
