"""The commands that compare models and strategies on a labelled pool."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from gpal import formats
from gpal.cli import options as o
from gpal.cli.outputs import Output, output
from gpal.cli.priors import PriorOptions
from gpal.cli.terminal import figure, progress_bar, report, warn
from gpal.errors import InputError
from gpal.learning.models.catalogue import DEFAULT, GP_MODELS, MAX_TRAINING_LABELS
from gpal.learning.models.choice import ModelChoice
from gpal.learning.picking.names import RANDOM, STRATEGIES, default_strategy
from gpal.service.estimating import priors
from gpal.service.files.request import FileRequest
from gpal.service.wording import count as counted

if TYPE_CHECKING:  # the numerical libraries are loaded only by the commands that use them
    from gpal.service.lab.targets import AnyDataset

Jobs = Annotated[int, Option(metavar="N", help="Processes to use; -1 is one for each core.")]


def evaluate(
    file: o.FileArgument,
    model: o.ModelOption = DEFAULT,
    folds: Annotated[
        str | None,
        Option(metavar="N|COLUMN", help="By default the column fold, or else ten random folds."),
    ] = None,
    seed: o.Seed = 0,
    jobs: Jobs = -1,
    texts: o.TextColumns = None,
    targets: o.TargetColumns = None,
    *,
    options: o.ModelOptions,
    start: PriorOptions,
    how: o.FileOptions,
    aligned: o.Aligned,
    device: o.Device = None,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Cross-validate a model on a file with times, or with other targets."""
    from gpal.learning.evaluation.cross_validation import cross_validate, fit_to_all
    from gpal.learning.evaluation.results import hyperparameter_rows
    from gpal.learning.pool import TargetPool

    count = int(folds) if folds and folds.lstrip("-").isdecimal() else None
    choice = options.choose(model, how)
    request = how.request([file], aligned, folds if count is None else None)
    dataset = _read(request, texts, targets, start, MAX_TRAINING_LABELS)
    (choice,) = _with_priors([choice], start, db, dataset)
    pool = dataset.pool
    with progress_bar() as progress:
        result = cross_validate(dataset.with_languages(choice), pool, count, seed, progress, jobs)
        progress(1.0, "Fitting all the labels")
        whole = fit_to_all(dataset.with_languages(choice), pool, seed)
        learned, evidence = whole.named_hyperparameters, whole.log_marginal_likelihood
    lines = [f"{_title(dataset)}, {len(result.folds)} folds. Means, with their standard errors:"]
    for name, scores in ((str(choice), result.model), ("constant", result.baseline)):
        cells = [
            f"  {m:<11}{figure(x)} ± {figure(scores.error[m])}" for m, x in scores.mean.items()
        ]
        lines += [name, *cells] if cells else []
    found: dict[str, object] = dict(result.model.mean)
    if isinstance(pool, TargetPool) and len(result.by_target) > 1:
        each = {name: own.mean for name, own in zip(pool.names, result.by_target, strict=True)}
        found |= {"targets": each, "correlations": result.correlations.tolist()}
        lines.append("Each target's NLPD, MAE and r, and then its learned correlation with each:")
        for (name, means), row in zip(each.items(), result.correlations, strict=True):
            own = "".join(f"{figure(means[metric]):>9}" for metric in ("nlpd", "mae", "r"))
            between = "".join(f"{correlation:7.2f}" for correlation in row)
            lines.append(f"  {name:<{max(map(len, each))}}{own}  |{between}")
    found |= {"hyperparameters": learned, "log_marginal_likelihood": evidence}
    lines.append("Fitted to all the labels:")
    lines += [f"  {name} = {value}" for name, value in hyperparameter_rows(learned, evidence)]
    report(as_json, found, *lines)


def simulate(
    file: o.FileArgument,
    model: Annotated[
        list[str] | None,
        Option(metavar="NAME", help=f"{', '.join(GP_MODELS)}; repeatable. {o.ADDED}"),
    ] = None,
    strategy: Annotated[
        list[str] | None, Option(metavar="S…", help=f"Any of {', '.join(STRATEGIES)}.")
    ] = None,
    initial: Annotated[int, Option(help="Labels drawn at random at the start.")] = 50,
    budget: Annotated[int, Option(help="Labels in all, the first ones included.")] = 500,
    batch: Annotated[int, Option(help="Sentences picked before any is labelled.")] = 1,
    repeats: Annotated[int, Option(help="Random splits, shared by all strategies.")] = 10,
    score: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="What the verdict judges: nlpd, mae or r. By default NLPD for times, r for other "
            "numbers and accuracy for classes.",
        ),
    ] = None,
    seed: o.Seed = 0,
    out: Annotated[
        Output | None, output("CSV", "Where to write the curves.", formats.TABLE_EXTENSIONS)
    ] = None,
    jobs: Jobs = -1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    texts: o.TextColumns = None,
    targets: o.TargetColumns = None,
    *,
    options: o.ModelOptions,
    start: PriorOptions,
    how: o.FileOptions,
    aligned: o.Aligned,
    device: o.Device = None,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Simulate active learning on a labelled file, and compare strategies with random."""
    from gpal.learning.simulation.plan import SimulationPlan
    from gpal.learning.simulation.results import TOTAL_ERROR, judged_scores, last_defined
    from gpal.learning.simulation.summary import summarise
    from gpal.service import lab
    from gpal.service.lab import running

    models = tuple(options.choose(name, how) for name in model or [DEFAULT])
    plan = SimulationPlan(
        models, tuple(strategy or [RANDOM]), initial, budget, repeats, seed, batch
    )
    dataset = _read(how.request([file], aligned), texts, targets, start)
    wanted = dataset.pool.targets
    strategies = tuple(strategy or (default_strategy(wanted), RANDOM))
    plan = replace(plan, models=_with_priors(models, start, db, dataset), strategies=strategies)
    offered = judged_scores(timed=not wanted, classes=any(each.classes for each in wanted))
    if (judged := (score or offered[0]).lower()) not in offered:
        raise InputError(
            f"These labels have no score {score!r}. Choose from: {', '.join(offered)}."
        )
    curves = []
    with progress_bar() as progress:
        for curve in running.curves_of(dataset, plan, progress, jobs=jobs, scheduler=scheduler):
            curves.append(curve)
            progress(len(curves) / plan.curves, f"{len(curves)} of {counted(plan.curves, 'curve')}")
    if out:
        out.write(lab.curves_table(curves, out.suffix, synthetic=dataset.synthetic))

    lines, results = [f"{_title(dataset)}. Means over the repeats, and verdicts by {judged}:"], []
    for series in summarise(curves):
        scores = series.final_scores
        labels, hours = series.labels[-1], series.hours[-1] if series.hours else None
        verdict = series.verdicts[judged].text if series.verdicts else None
        end = {"model": series.model, "strategy": series.strategy, "labels": labels, "hours": hours}
        results.append(end | scores | {"verdict": verdict})
        time = "" if hours is None else f" in {hours:.1f} hours"
        figures = ", ".join(f"{m} {figure(x)}" for m, x in scores.items() if m != TOTAL_ERROR)
        lines.append(
            f"{series.model}, {series.strategy}: {counted(labels, 'label')}{time}; {figures}"
        )
        lines += [f"  {verdict}"] * bool(verdict)
        if series.total_error:
            flat = last_defined(series.baseline[TOTAL_ERROR])
            on_total = series.total_verdict and series.total_verdict.text
            results[-1] |= {"flat_rate_error": flat, "total_verdict": on_total}
            own, other = ("–" if x is None else f"{x:.1%}" for x in (scores[TOTAL_ERROR], flat))
            lines.append(f"  The quote for the rest is off by {own}, and a flat rate by {other}.")
            lines += [f"  {on_total}"] * bool(on_total)
    report(as_json, {"results": results, "score": judged}, *lines)


def pick(
    file: o.FileArgument,
    texts: Annotated[
        list[str], Option("--text", metavar="COLUMN", help="A column of texts, or two.")
    ],
    targets: Annotated[
        list[str],
        Option("--target", metavar="COLUMN…", help="Numbers or class names; empty if unlabelled."),
    ],
    out: Annotated[
        Output, output("CSV", "Where to write the rows, best first.", formats.TABLE_EXTENSIONS)
    ],
    count: Annotated[int, Option(metavar="N", help="Rows to pick.")] = 20,
    model: o.ModelOption = DEFAULT,
    strategy: Annotated[
        str | None,
        Option(metavar="S", help="By default variance-reduction, or margin for classes."),
    ] = None,
    seed: o.Seed = 0,
    *,
    options: o.ModelOptions,
    how: o.FileOptions,
    device: o.Device = None,
    db: o.Db = None,  # so that --out cannot overwrite it
    as_json: o.AsJson = False,
) -> None:
    """Name the rows with empty targets to label next, best first."""
    from gpal.service.lab.picking import pick_rows

    request, choice = how.request([file]), options.choose(model, how)
    if request.columns:
        raise InputError("With --text and --target there is no --column.")
    table = request.table()
    with progress_bar() as progress:
        picked = pick_rows(table, texts, targets, count, choice, strategy, seed, progress)
    warn(picked.warnings)
    rows = [table.rows[position] for position in picked.positions]
    out.write(formats.write_table(out.suffix, table.headers, rows))
    report(
        as_json,
        {"picked": len(rows), "labelled": picked.labelled, "strategy": picked.strategy},
        f"Picked {counted(len(rows), 'row')} by {picked.strategy}, "
        f"given {counted(picked.labelled, 'label')}.",
    )


def _read(
    request: FileRequest,
    texts: list[str] | None,
    targets: list[str] | None,
    start: PriorOptions,
    limit: int = 0,
) -> "AnyDataset":
    """Return the file's targets or its times, with at most any `limit` of those."""
    from gpal.cli import any_text
    from gpal.service.estimating import datasets

    if texts or targets:
        return any_text.read(request, texts, targets, timed=start.needs_prior)
    dataset = datasets.from_request(request)
    dataset = dataset.capped(limit) if limit else dataset
    warn(dataset.warnings + ["The times are synthetic."] * dataset.synthetic)
    return dataset


def _with_priors(
    models: Sequence[ModelChoice], start: PriorOptions, db: str | None, dataset: "AnyDataset"
) -> tuple[ModelChoice, ...]:
    """Return the models with the chosen prior, and warn if it has seen the dataset's times."""
    from gpal.learning.pool import TargetPool

    if not isinstance(dataset.pool, TargetPool):
        models = start.apply_to_all(models, db)
        warn(priors.lab_warnings(models, dataset.pool.sentences.source))
    return tuple(models)


def _title(dataset: "AnyDataset") -> str:
    unit = "synthetic times" if dataset.synthetic else "labels"
    return f"{dataset.name}: {len(dataset.pool):,} {unit}"
