import numpy as np
import pytest

from gpal.learning.models.columns import edited_by
from gpal.learning.sentences import Sentences
from gpal.service.editing import verdicts
from gpal.service.editing.claims import claim_next
from gpal.service.estimating import datasets
from gpal.service.files.times import Times
from gpal.service.people.team import team_report
from gpal.service.projects.status import project_status
from gpal.service.trainer.project import ProjectTrainer
from gpal.text.tokens import count_tokens
from tests.compared import compared_project, stored_labels
from tests.projects import post_edit, submit


def work(db, project, count):
    """Post-editing takes 2 s a token of the MT that is shown, and scratch far longer."""
    done = [claim_next(db, project, "Ana") for _ in range(count)]
    for each in done:
        submit(db, each, 2.0 * count_tokens(each.mt) or 250.0, post_edit=each.mt or "Text")
    return done


@pytest.mark.slow
def test_the_model_learns_from_the_mt_that_was_edited_and_not_from_scratch(db):
    project, done = compared_project(db, 60), []
    trainer = ProjectTrainer(db, project.id)
    for _ in range(5):
        done += work(db, project, 6)
        trainer.step(final=True)
    scored = {x.segment_id for x in stored_labels(db, project) if x.segment.evaluation}
    edited = [each for each in done if each.mt and each.segment not in scored]
    assert {"betaword" in each.mt for each in edited} == {True, False}

    status = project_status(db, project)
    assert (status.labelled, status.trained_on, status.flagged) == (30, len(edited), 0)
    assert status.curves.evaluated == sum(bool(x.mt) and x.segment in scored for x in done)
    assert {label.rate for label in trainer._labels.training + trainer._labels.evaluation} == {2.0}
    sources, mts = [each.source for each in edited], [each.mt for each in edited]
    seen = Sentences(sources, mts, np.array([count_tokens(mt) for mt in mts]))
    order = np.array([done.index(each) + 1 for each in edited], dtype=float)
    live = trainer._live
    wanted = edited_by(live.model.featuriser.transform(seen), ["Ana"] * len(edited), order)
    kernel, learned = live.model.gp.kernel, live.learner.posterior.inputs
    assert kernel(learned, learned) == pytest.approx(kernel(wanted, wanted))


def test_a_projects_dataset_and_team_report_hold_only_post_editing(db):
    project = compared_project(db, [(f"Source {n}.", f"Quelle {n}.") for n in range(6)])
    edited = sorted((x for x in work(db, project, 6) if x.mt), key=lambda each: each.number)
    dataset = datasets.from_project(db, project)
    assert list(dataset.pool.sentences.mt) == [each.mt for each in edited]
    assert (dataset.pool.seconds / dataset.pool.sentences.tokens).tolist() == [2.0] * 4
    assert dataset.left_out == []
    (ana,) = team_report(db, project).members
    pace = 4 * 2 / (dataset.pool.seconds.sum() / 3600)  # four sources of two words were post-edited
    assert (ana.labels, ana.words_per_hour, ana.edit_rate) == (6, pytest.approx(pace), 0)


def test_the_time_rule_and_the_flags_read_the_source_of_a_scratch_label(db):
    project = compared_project(
        db, [(f"One two three {n}", "Eins") for n in range(3)], {"scratch": 1}
    )
    post_edit(db, project, seconds=1010.0, gaps=[{"idle": 1000.0}], post_edit="Text")
    post_edit(db, project, seconds=400.0, post_edit="Text")
    lunch, slow = stored_labels(db, project)
    assert (lunch.seconds, lunch.flag, slow.flag) == (10 + 0.3 * 4, None, "too-long")
    verdicts.restore(db, project, slow.id)
    assert [(x.tokens, x.used) for x in verdicts.list_labels(db, project)] == [(4, True)] * 2
    assert len(datasets.of_times(Times.of_project(db, project)).pool) == 0
