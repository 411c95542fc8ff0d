"""The Model page: setting up a cross-validation, and its report with each figure explained."""

import streamlit as st

from gpal.learning.evaluation.results import EvaluationReport, FoldScores, hyperparameter_rows
from gpal.learning.models.catalogue import MODELS
from gpal.learning.models.choice import ModelChoice
from gpal.service import Project, lab, projects
from gpal.service.lab import EvaluationResult, SavedEvaluation
from gpal.service.wording import count, duration, shortened
from gpal.web import session
from gpal.web.charts import evaluation as figures
from gpal.web.charts.component import show_chart
from gpal.web.charts.curves import Figure
from gpal.web.charts.rows import bars
from gpal.web.runtime import database
from gpal.web.views import frame, plain, saved_jobs, unmatched
from gpal.web.views.choices import ask_model
from gpal.web.views.lab.datasets import ask_pool
from gpal.web.views.projects.scores import MEANINGS

_SCORES = MEANINGS | {
    "coverage80": ("80% coverage", "How many actual times fall in its 80% interval. 80% is ideal.")
}
_FEATURES_SHOWN = 12
_OFFERED = 200


def show_model() -> None:
    frame.heading(
        "Model",
        "Test a model on sentences that it has not seen: how well it predicts, and what it has "
        "learned.",
    )
    project = session.current_project()
    saved_jobs.show_runs(lab.EVALUATION, project, _ask_evaluation, _title, _show, open_latest=True)


def _ask_evaluation(project: Project | None) -> None:
    pool = ask_pool(project, own_first=True)
    own = projects.model_of(project) if project else ModelChoice()
    with frame.fold("Choose the model"):
        model = ask_model(MODELS, own, f"evaluated {own}")
    plain.text(f"Model: {model}" if model else "Correct the model's options, above.", "muted")
    if st.button("Evaluate", type="primary", disabled=not (pool and model)) and pool and model:
        with plain.errors_shown():
            saved_jobs.open_job(lab.start_evaluation(database(), pool, model))


def _title(job: SavedEvaluation) -> saved_jobs.RunTitle:
    pool, model = job.request.pool, f"model {job.request.model}"
    return saved_jobs.RunTitle(f"Run {job.id}: {pool.name}", model, pool.kind == "sample")


def _show(job: SavedEvaluation, report: EvaluationResult) -> None:
    view = f"run {job.id}"
    _show_scores(report)
    calibration = figures.calibration(report.calibration.levels, report.calibration.coverage, view)
    rows, sentences = report.rows, report.sentences.source
    points = figures.predicted_against_actual(rows.median, rows.actual, sentences, view)
    left, right = st.columns(2, border=True)
    with left:
        _show_figure(
            "Calibration",
            "Can its intervals be trusted? Below the dotted line they are too narrow; above it, "
            "too wide.",
            calibration,
        )
    with right:
        _show_figure(
            "Predicted against actual",
            "A dot for each sentence. The nearer to the dotted line, the better its prediction.",
            points,
        )
    left, right = st.columns([1, 2], border=True)
    with left:
        _show_figure(
            "The warp",
            "The model works on this scale, where errors are evenly spread. A log is fixed, and "
            "a tanh warp is learned.",
            figures.warp(report.warp.rates, report.warp.warped, view),
        )
    with right:
        _show_features(report, view)
    with st.container(border=True):
        _show_sentence(report, view)
    with st.expander("Hyperparameters, fitted to all the labels"):
        learned = hyperparameter_rows(report.hyperparameters, report.log_marginal_likelihood)
        plain.table("Hyperparameters", ("Name", "Value"), learned)


def _show_scores(report: EvaluationReport) -> None:
    frame.section(
        _folds_won(report),
        "The sentences are split into folds, and each is predicted by a model fitted to the "
        "others. Scores are means over the folds, ± one standard error.",
    )
    for metric, column in zip(_SCORES, st.columns(len(_SCORES), border=True), strict=True):
        name, meaning = _SCORES[metric]
        own, constant = _score(report.model, metric), _score(report.baseline, metric)
        note = f"a constant rate: {constant}" if constant else "a constant rate has none"
        with column, st.container(gap="xsmall"):
            plain.figure(plain.Tile(name, own or "–", note))
            plain.text(meaning, "muted")


def _folds_won(report: EvaluationReport) -> str:
    """Count the folds won: one hard fold widens both standard errors, and hides a steady lead."""
    pairs = zip(report.model.folds["nlpd"], report.baseline.folds["nlpd"], strict=True)
    won = sum(
        own is not None and constant is not None and own < constant for own, constant in pairs
    )
    return f"Its NLPD beats one constant rate's in {won} of {report.folds} folds"


def _score(scores: FoldScores, metric: str) -> str:
    style = ".0%" if metric == "coverage80" else ".2f"
    figures = scores.mean[metric], scores.error[metric]
    return " ± ".join(format(figure, style) for figure in figures if figure is not None)


def _show_figure(title: str, explanation: str, figure: Figure) -> None:
    frame.section(title, explanation)
    show_chart(figure, key=title.lower().replace(" ", "-"), label=title)


def _show_features(report: EvaluationReport, view: str) -> None:
    title = "Which features matter"
    top = report.features[:_FEATURES_SHOWN]
    useful = {each.name: (each.importance, each.error) for each in top if each.importance > 0}
    if not useful:
        frame.section(title, "No feature helps this model's predictions.")
        return
    _show_figure(
        title,
        "How much worse it predicts when a feature takes another sentence's value, ± one standard "
        "error. Features that say the same thing share the credit.",
        bars(useful, "Rise in NLPD", view),
    )


def _show_sentence(report: EvaluationResult, view: str) -> None:
    frame.section(
        "One sentence",
        "The times that a model which had not seen it thought likely, beside the time it took.",
    )
    text = report.sentences
    left, right = st.columns([1, 2])
    wanted = left.text_input("Search", placeholder="Words of the source or MT, or an id")
    searched = enumerate(zip(text.id, text.source, text.mt, strict=True))
    needle = wanted.strip().casefold()
    found = [row for row, cells in searched if any(needle in cell.casefold() for cell in cells)]
    if not found:
        plain.text("No sentence holds that. Try fewer words.")
        return
    # Numbered, since two rows may share both an id and a source.
    names = {f"{row + 1}. {shortened(text.source[row], 100)}": row for row in found[:_OFFERED]}
    name = right.selectbox("Sentence", names)
    with st.container():
        if len(found) > _OFFERED:
            among = count(len(found), "sentence")
            plain.text(f"The list has the first {_OFFERED} of {among}. Search for others.", "muted")
    _show_prediction(report, names[name], view)


def _show_prediction(report: EvaluationResult, row: int, view: str) -> None:
    text, rows, tokens = report.sentences, report.rows, report.sentences.tokens[row]
    median, low, high, actual = (
        tokens * rates[row] for rates in (rows.median, rows.low, rows.high, rows.actual)
    )
    pair = text.source[row], text.mt[row]
    cells = unmatched.marked(*pair, report.unmatched[row]) if report.unmatched else pair
    with st.container():
        plain.table("The sentence", ("Id", "Source", "MT"), [(text.id[row], *cells)])
        if report.unmatched:
            plain.text(unmatched.LEGEND, "muted")
    took = "Its synthetic time is" if report.about.synthetic else "It took"
    plain.text(
        f"About {duration(median)} (80%: {duration(low)} to {duration(high)}). "
        f"{took} {duration(actual)}.",
        "strong",
    )
    seconds = [tokens * each for each in rows.rates[row]]
    density = [each / tokens for each in rows.density[row]]
    figure = figures.distribution(seconds, density, (low, high), actual, f"{view} {row}")
    show_chart(figure, key="sentence", label="The sentence's predicted time")
