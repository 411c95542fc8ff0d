"""The commands that compare models and strategies on a labelled pool."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option
from typer.core import TyperCommand

from gpal import formats
from gpal.cli import files
from gpal.cli import options as o
from gpal.cli.terminal import figure, progress_bar, report, warn
from gpal.learning.choice import DEFAULT, ModelChoice
from gpal.learning.strategy_names import RANDOM, STRATEGIES, UNCERTAINTY
from gpal.service.projects import language
from gpal.service.status import MAX_TRAINING_LABELS

if TYPE_CHECKING:  # the numerical libraries are loaded only by the commands that use them
    from gpal.service.pools import Source

Jobs = Annotated[int, Option(metavar="N", help="Processes to use; -1 is one for each core.")]


def evaluate(
    file: o.File,
    model: o.Model = DEFAULT,
    kernel: o.Kernel = None,
    warp: o.Warp = None,
    ard: o.Ard = False,
    features: o.FeatureSet = None,
    rank: o.Rank = None,
    source_lang: o.SourceLang = None,
    target_lang: o.TargetLang = None,
    folds: Annotated[
        str | None,
        Option(metavar="N|COLUMN", help="By default the column fold, or else ten random folds."),
    ] = None,
    seed: o.Seed = 0,
    jobs: Jobs = -1,
    mt: o.MtFile = None,
    times: o.TimesFile = None,
    feature_file: o.FeatureFile = None,
    milliseconds: o.Milliseconds = False,
    columns: o.Columns = None,
    db: o.UnusedDb = None,
    as_json: o.AsJson = False,
) -> None:
    """Cross-validate a model on a file with times."""
    from gpal.learning.evaluation import cross_validate

    languages = language(source_lang), language(target_lang)
    choice = ModelChoice(model, kernel, warp, ard or None, features, *languages, rank)
    count = int(folds) if folds and folds.lstrip("-").isdecimal() else None
    aligned = files.Aligned(mt, times, feature_file, milliseconds)
    source = _source(
        files.read(file, columns, aligned, fold=folds if count is None else None), capped=True
    )
    with progress_bar() as progress:
        result = cross_validate(
            source.with_languages(choice), source.pool, count, seed, progress, jobs
        )
    lines = [f"{_title(source)}, {len(result.folds)} folds. Means, with their standard errors:"]
    for name, (mean, error) in ((str(choice), result.model), ("constant", result.baseline)):
        cells = zip(mean._fields, mean, error, strict=True)
        lines += [name, *(f"  {m:<11}{figure(value)} ± {figure(e)}" for m, value, e in cells)]
    report(as_json, result.model.mean._asdict(), *lines)


class SimulateCommand(TyperCommand):
    """Takes `--strategy A B` as well as `--strategy A --strategy B`."""

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:  # type: ignore[override]
        spread: list[str] = []
        for argument in args:
            if argument in STRATEGIES and spread[-2:-1] == ["--strategy"]:
                spread.append("--strategy")
            spread.append(argument)
        return super().parse_args(ctx, spread)


def simulate(
    file: o.File,
    model: Annotated[
        list[str] | None, Option(metavar="NAME", help="default, thesis or constant; repeatable.")
    ] = None,
    kernel: o.Kernel = None,
    warp: o.Warp = None,
    ard: o.Ard = False,
    features: o.FeatureSet = None,
    rank: o.Rank = None,
    source_lang: o.SourceLang = None,
    target_lang: o.TargetLang = None,
    strategy: Annotated[
        list[str] | None, Option(metavar="S…", help=f"Any of {', '.join(STRATEGIES)}.")
    ] = None,
    initial: Annotated[int, Option(help="Labels drawn at random at the start.")] = 50,
    budget: Annotated[int, Option(help="Labels in all, the first ones included.")] = 500,
    batch: Annotated[int, Option(help="Sentences picked before any is labelled.")] = 1,
    repeats: Annotated[int, Option(help="Random splits, shared by all strategies.")] = 10,
    seed: o.Seed = 0,
    out: Annotated[Path | None, Option(metavar="CSV", help="Where to write the curves.")] = None,
    jobs: Jobs = -1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    mt: o.MtFile = None,
    times: o.TimesFile = None,
    feature_file: o.FeatureFile = None,
    milliseconds: o.Milliseconds = False,
    columns: o.Columns = None,
    db: o.UnusedDb = None,
    as_json: o.AsJson = False,
) -> None:
    """Simulate active learning on a file with times, and compare strategies with random."""
    from gpal.learning.simulation import Plan
    from gpal.learning.simulation.summary import summarise
    from gpal.service import lab, lab_jobs

    overrides = kernel, warp, ard or None, features, language(source_lang), language(target_lang)
    models = tuple(ModelChoice(name, *overrides, rank) for name in model or [DEFAULT])
    strategies = tuple(strategy or (UNCERTAINTY, RANDOM))
    plan = Plan(models, strategies, initial, budget, repeats, seed, batch)
    if out:
        files.check_writable(out, formats.TABLE_EXTENSIONS)
    source = _source(
        files.read(file, columns, files.Aligned(mt, times, feature_file, milliseconds))
    )
    curves = []
    with progress_bar() as progress:
        for curve in lab_jobs.curves_of(source, plan, jobs=jobs, scheduler=scheduler):
            curves.append(curve)
            progress(len(curves) / plan.curves, f"{len(curves)} of {plan.curves} curves")
    if out:
        files.save(out, lab.curves_table(curves, out.suffix, synthetic=source.synthetic))

    lines, results = [f"{_title(source)}. Means over the repeats:"], []
    for series in summarise(curves)["series"]:
        scores = {metric: series[metric]["mean"][-1] for metric in ("nlpd", "mae", "r")}
        end = {"labels": series["labels"][-1], "hours": series["hours"][-1]}
        verdict = series["verdict"] and series["verdict"]["text"]
        names = {"model": series["model"], "strategy": series["strategy"]}
        results.append(names | end | scores | {"verdict": verdict})
        lines.append(
            f"{series['model']}, {series['strategy']}: {end['labels']:,} labels in "
            f"{end['hours']:.1f} hours; " + ", ".join(f"{m} {figure(v)}" for m, v in scores.items())
        )
        lines += [f"  {verdict}"] * bool(verdict)
    report(as_json, {"results": results}, *lines)


def _source(file: formats.ParsedFile, *, capped: bool = False) -> "Source":
    from gpal.service import pools

    source = pools.from_file(file)
    if capped:
        source = source.capped(MAX_TRAINING_LABELS)
    warn(source.warnings + ["The times are synthetic."] * source.synthetic)
    return source


def _title(source: "Source") -> str:
    return (
        f"{source.name}: {len(source.pool):,} {'synthetic times' if source.synthetic else 'labels'}"
    )
