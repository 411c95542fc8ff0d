"""Computing a comparison, in a job's process or on the command line."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpal.conditions import UNNAMED
from gpal.errors import InputError
from gpal.learning.comparisons import prognosis
from gpal.learning.comparisons.ratios import NEGLIGIBLE, Ratios, growth_to_settle, is_negligible
from gpal.learning.comparisons.regression import LogRatio
from gpal.learning.comparisons.times import ComparedTimes, Factor
from gpal.learning.models.choice import ModelChoice
from gpal.progress import Progress, silent
from gpal.service import jobs, projects
from gpal.service.comparisons import COMPARISON, wording
from gpal.service.comparisons.observations import Observations
from gpal.service.comparisons.results import ComparedCondition, Comparison, GroupRatio, Ratio
from gpal.service.files.copies import without_copies
from gpal.service.files.times import Times
from gpal.service.projects.timing import FLAG_REASONS

MAX_CONDITIONS = 20
MAX_PEOPLE = 2000
_LISTED_PEOPLE = 30
_MAX_LOG = 20.0  # keeps a limit of a useless interval finite


def run_comparison(running: jobs.Running) -> Comparison:
    request = running.request(COMPARISON)
    running.progress(0.0, "Reading the times")
    if request.project and not request.files:
        project = projects.get_project(running.db, request.project)
        observed = Observations.of(Times.of_project(running.db, project))
    else:
        files, warnings = without_copies(request)
        observed = Observations.of(Times.of_files(files.read()))
        observed = replace(observed, warnings=[*warnings, *observed.warnings])
    return compare(observed, request.baseline, progress=running.progress)


def compare(
    observed: Observations,
    baseline: str,
    model: ModelChoice | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Compare each condition with the baseline. A `model`'s prediction is adjusted for as well."""
    baseline, times = _checked(observed, baseline), observed.times
    progress(0.2, "Comparing")
    ratios, notes = observed.ratios(baseline), list(_notes(observed))
    if model and len(times.sentence.names) < prognosis.MIN_SENTENCES:
        notes.append(f"The model is not used: it needs {prognosis.MIN_SENTENCES} sentences.")
    elif model:
        model = replace(model, source_lang=model.source_lang or observed.source_lang)
        score = prognosis.predicted_log_times(times, ratios.effects, model, progress)
        ratios = replace(ratios, score=score)
        notes.insert(1, f"It is also adjusted for what the model {model} makes of each source.")
    names = [name for name in times.condition.names if name != baseline]
    found = [_overall(ratios, name, alone=len(names) == 1) for name in names]
    if not all(each.obstacle for each in found):
        progress(0.8, "Comparing by person and by length")
        found = _with_details(found, ratios, observed)
    return Comparison(
        name=observed.name,
        baseline=baseline,
        conditions=found,
        labels=len(times),
        hours=times.seconds.sum() / 3600,
        synthetic=observed.synthetic,
        notes=notes,
        warnings=list(observed.warnings),
    )


def _checked(observed: Observations, baseline: str) -> str:
    """Return the baseline as the times spell it, or raise if they cannot be compared."""
    times, where = observed.times, f"“{observed.name}”"
    names = times.condition.names
    if not names:
        why = " ".join(_left_out(observed)) or "A table needs the column “seconds”."
        raise InputError(f"{where} has no times to compare. {why}")
    if names == [UNNAMED]:
        raise InputError(
            f"The times of {where} name no conditions to compare. A table needs the column "
            "“condition”, and a project needs times that were taken while conditions had shares."
        )
    if len(names) == 1:
        raise InputError(
            f"All usable times of {where} are of one condition, “{names[0]}”. "
            "A comparison needs two."
        )
    for kind, number, most in (
        ("conditions", len(names), MAX_CONDITIONS),
        ("translators", len(observed.every.person.names), MAX_PEOPLE),
    ):
        if number > most:
            raise InputError(f"{where} has {number:,} {kind}. At most {most:,} can be compared.")
    if not baseline or (name := observed.condition(baseline)) is None:
        raise InputError(
            f"{where} has no times of the baseline “{baseline}”. Choose from: {', '.join(names)}."
        )
    return name


def _overall(ratios: Ratios, name: str, *, alone: bool) -> ComparedCondition:
    times, baseline = ratios.times, ratios.baseline
    labels = int(times.condition.counts[times.condition.names.index(name)])
    if obstacle := ratios.obstacle(name):
        verdict = wording.no_ratio(obstacle, name, baseline)
        return ComparedCondition(name=name, labels=labels, obstacle=obstacle, verdict=verdict)
    total = ratios.total(name)
    ratio, growth = _ratio(total), growth_to_settle(total)
    verdict = wording.verdict(ratio, name, baseline, alone=alone, negligible=is_negligible(total))
    hours = None if growth is None else growth * times.seconds.sum() / 3600
    return ComparedCondition(
        name=name,
        labels=labels,
        verdict=verdict if hours is None else f"{verdict} {wording.to_settle(hours)}",
        more_hours=hours,
        geometric=_ratio(ratios.geometric(name)),
        **dict(ratio),
    )


def _with_details(
    found: list[ComparedCondition], ratios: Ratios, observed: Observations
) -> list[ComparedCondition]:
    people, lengths = (_within(ratios, each(ratios.times)) for each in (_people, _lengths))
    every = observed.ratios(ratios.baseline, with_flagged=True) if observed.too_long.any() else None

    def detailed(each: ComparedCondition, total: Ratio) -> ComparedCondition:
        name, verdict = each.name, each.verdict
        flagged = _ratio(every.total(name)) if every and not every.obstacle(name) else None
        if flagged and abs(flagged.ratio / total.ratio - 1) > NEGLIGIBLE:
            verdict += f" {wording.if_flagged_count(flagged)}"
        groups = {"by_person": people[name], "by_length": lengths[name]}
        return each.model_copy(update=groups | {"with_flagged": flagged, "verdict": verdict})

    return [detailed(each, each.total) if each.total else each for each in found]


def _within(ratios: Ratios, groups: Factor) -> dict[str, list[GroupRatio]]:
    """Return each condition's ratios in the groups that have a name, if there are several."""
    conditions = ratios.times.condition
    found: dict[str, list[GroupRatio]] = {name: [] for name in conditions.names}
    if len(np.unique(groups.codes)) == 1:
        return found
    for (name, group), ratio in ratios.within(groups.codes).items():
        if title := groups.names[group]:
            own = (groups.codes == group) & (conditions.codes == conditions.names.index(name))
            found[name].append(GroupRatio(name=title, labels=own.sum(), **dict(_ratio(ratio))))
    return found


def _people(times: ComparedTimes) -> Factor:
    """Return the people who did most. The rest are one group with no name."""
    person = times.person
    listed = np.argsort(-person.counts, kind="stable")[:_LISTED_PEOPLE]
    names = {code: person.names[code] or "Unnamed" for code in listed.tolist()}
    return Factor.of([names.get(code, "") for code in person.codes.tolist()])


def _lengths(times: ComparedTimes) -> Factor:
    """Return the shortest, middle and longest third of the labels."""
    words = times.words
    thirds = np.searchsorted(np.quantile(words, [1 / 3, 2 / 3]), words)
    kept, codes = np.unique(thirds, return_inverse=True)
    ends = [(words[thirds == third].min(), words[thirds == third].max()) for third in kept]
    names = [f"{low:,.0f}–{high:,.0f}" if low < high else f"{low:,.0f}" for low, high in ends]
    return Factor(codes, [f"{name} {'word' if name == '1' else 'words'}" for name in names])


def _ratio(found: LogRatio) -> Ratio:
    logs = found.value + np.array([0, -found.margin, found.margin])
    ratio, low, high = np.exp(logs.clip(-_MAX_LOG, _MAX_LOG))
    return Ratio(ratio=ratio, low=low, high=high)


def _notes(observed: Observations) -> Iterator[str]:
    times = observed.times
    known = {
        "the person": len(times.person.names) > 1,
        "the document": 1 < len(times.document.names) < len(times.sentence.names),
        "warm-up": np.isfinite(times.order).any(),
    }
    adjusted = ", ".join(["the sentence", *(name for name in known if known[name])])
    yield f"The comparison is adjusted for {' and '.join(adjusted.rsplit(', ', 1))}."
    if not known["the person"]:
        yield "The times name no second translator, so they are taken to be one person's."
    if not known["warm-up"]:
        yield "The order of work is not known, so warm-up is not allowed for."
    if len(times.condition.names) > 2:
        yield "Each interval stands alone: among several, one misses more often than 1 in 10."
    yield from _left_out(observed)


def _left_out(observed: Observations) -> Iterator[str]:
    flagged = f"flagged ({FLAG_REASONS['too-long']})"
    counts = {flagged: int(observed.too_long.sum()), **observed.left_out}
    if parts := [f"{number:,} {reason}" for reason, number in sorted(counts.items()) if number]:
        yield f"Times left out: {'; '.join(parts)}."
