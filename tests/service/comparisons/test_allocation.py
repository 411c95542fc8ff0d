import math
import random
from collections import Counter

import numpy as np
import pytest

from gpal.errors import InputError
from gpal.service import projects
from gpal.service.comparisons.allocation import in_blocks, length_class
from gpal.service.editing import choosing, claims
from gpal.service.editing.claims import claim_next
from gpal.service.editing.visits import VisitDraft
from gpal.service.people import merging
from gpal.service.projects import conditions
from tests.compared import beta_of, compared_project, condition_of, stored_labels, with_shares
from tests.projects import expire, make_project, make_record, post_edit, submit


@pytest.mark.parametrize(
    ("shares", "block"),
    [({"a": 1, "b": 1}, 4), ({"a": 1, "b": 1, "c": 1}, 6), ({"a": 0.8, "b": 0.2}, 10)],
)
def test_every_block_holds_simple_shares_exactly(shares, block):
    wanted = {name: round(block * share / sum(shares.values())) for name, share in shares.items()}
    blocks = [
        tuple(in_blocks(shares, start + place, seed=1) for place in range(block))
        for start in range(0, 50 * block, block)
    ]
    assert all(Counter(each) == wanted for each in blocks)
    assert len(set(blocks)) >= 6


@pytest.mark.parametrize("turn", [0, 3, 9])
def test_each_turn_has_the_shares_as_its_chances(turn):
    shares, trials = {"a": 0.57, "b": 0.41, "c": 0.02}, 2000
    counts = Counter(in_blocks(shares, turn, seed) for seed in range(trials))
    for name, share in shares.items():
        assert abs(counts[name] / trials - share) < 3.5 * math.sqrt(share * (1 - share) / trials)


def test_people_lengths_and_order_are_better_balanced_than_by_a_coin():
    """Each figure is the root mean square, over jobs, of a difference between two conditions."""
    rng, people, each = np.random.default_rng(0), 3, 100
    gaps = {"blocks": [], "coin": []}
    for job in range(60):
        lengths = rng.lognormal(4.5, 0.6, (people, each)).astype(int)
        drawn = np.zeros((people, each), dtype=bool)
        for person in range(people):
            turns = Counter()
            for place, length in enumerate(lengths[person]):
                stratum = length_class("x" * length).start
                seed = hash((job, person, stratum))
                drawn[person, place] = in_blocks({"a": 1, "b": 1}, turns[stratum], seed) == "a"
                turns[stratum] += 1
        order = np.broadcast_to(np.log(np.arange(1, each + 1)), lengths.shape)
        for name, a in (("blocks", drawn), ("coin", rng.random(lengths.shape) < 0.5)):
            means = [x[a].mean() - x[~a].mean() for x in (np.log(lengths), order)]
            gaps[name].append([a[0].sum() - (~a[0]).sum(), *means])
    blocks, coin = (np.sqrt(np.mean(np.square(found), axis=0)) for found in gaps.values())
    assert (blocks / coin < [0.3, 0.5, 0.7]).all(), blocks / coin


@pytest.mark.slow
def test_claims_are_balanced_for_each_person_and_length_and_labels_keep_the_condition(db):
    pairs = [(f"{'word ' * (20 if n % 2 else 2)}{n}", f"Wort {n}") for n in range(60)]
    project, turns, given = compared_project(db, pairs), random.Random(0), {}
    for _ in pairs:
        name = turns.choice(["Ana", "Ben"])
        work = post_edit(db, project, name, post_edit="Text")
        condition, own = condition_of(db, work), pairs[work.number - 1][1]
        assert work.mt == {"Alpha": own, "Beta": beta_of(own), "scratch": ""}[condition]
        given[work.segment] = name, len(work.source) > 50, condition
    for stratum in {each[:2] for each in given.values()}:
        own = [condition for *where, condition in given.values() if tuple(where) == stratum]
        whole = own[: len(own) // 6 * 6]
        assert Counter(whole) == dict.fromkeys(project.conditions, len(whole) // 3)
    stored = {label.segment_id: label.condition for label in stored_labels(db, project)}
    assert stored == {segment: condition for segment, (*_, condition) in given.items()}


def test_one_seed_gives_the_same_conditions(db):
    def run():
        project = compared_project(db, 8)
        return [condition_of(db, claim_next(db, project, "Ana")) for _ in range(8)]

    assert run() == run()


@pytest.mark.parametrize("leaving", ["release", "expire", "skip"])
def test_a_segment_that_comes_back_keeps_its_condition(db, leaving):
    project = compared_project(db, 1, {"scratch": 1})
    first = claim_next(db, project, "Ana")
    if leaving == "expire":
        expire(db, first)
    else:
        getattr(claims, leaving)(db, first.claim)
    project = with_shares(db, project, {"Beta": 1})
    other = claim_next(db, project, "Ben")
    claims.release(db, other.claim)
    again = choosing.claim(db, project, "Ana", skipped=leaving == "skip")
    assert (again.claim != first.claim, again.mt, condition_of(db, other)) == (True, "", "Beta")


def test_open_claims_and_skipped_drafts_outlive_the_comparison(db):
    project = compared_project(db, 3, {"scratch": 1})
    held, skipped = claim_next(db, project, "Ana", "r1"), claim_next(db, project, "Ana")
    claims.skip(db, skipped.claim, draft=VisitDraft(post_edit="Half", seconds=5.0))
    project = with_shares(db, project, {})
    assert claim_next(db, project, "Ana", "r1") == held
    submit(db, held, post_edit="Text")
    back = choosing.claim(db, project, "Ana", skipped=True)
    assert (back.mt, back.draft.post_edit) == ("", "Half")
    submit(db, back, post_edit="Text")
    assert post_edit(db, project).mt
    assert [x.condition for x in stored_labels(db, project)] == ["scratch", "scratch", None]


def test_a_source_that_was_seen_before_the_comparison_is_not_drawn(db):
    project = compared_project(db, 1, {})
    seen = claim_next(db, project, "Ana")
    claims.release(db, seen.claim)
    again = claim_next(db, with_shares(db, project, {"scratch": 1}), "Ana")
    assert (again.mt, condition_of(db, again)) == (seen.mt, None)


def test_repeats_keep_a_persons_condition_and_a_suggestion_is_not_drawn(db):
    project = compared_project(db, [("One source.", "Eine Quelle.")] * 8)
    held = [claim_next(db, project, "Ana") for _ in range(6)]
    assert len({condition_of(db, each) for each in held}) == 1
    submit(db, held[0], post_edit="Text")
    repeat = post_edit(db, project, "Ben", post_edit="Text")
    assert (repeat.suggestion, condition_of(db, repeat)) == ("Text", None)
    assert stored_labels(db, project)[-1].started_from == "repeat"


def test_an_overlap_is_drawn_afresh_but_never_for_a_source_that_the_person_did(db):
    project = compared_project(db, [("One source.", "Eine Quelle.")] * 2, {"Beta": 1})
    projects.set_overlap(db, project, 1.0)
    for work in [claim_next(db, project, name) for name in ("Ana", "Ben")]:
        submit(db, work)
    project = with_shares(db, project, {"scratch": 1})
    assert claim_next(db, project, "Ana") == "finished"
    overlap = post_edit(db, project, "Cai", post_edit="Text")
    assert (overlap.mt, overlap.suggestion) == ("", None)
    assert claim_next(db, project, "Cai") == "finished"


def test_only_a_segments_own_conditions_are_drawn(db):
    records = [
        make_record("1", "Plain.", "Schlicht."),
        make_record("2", "Match.", "Treffer.", match=95),
    ]
    project = make_project(db, [*records, make_record("3", "No MT.", "")])
    assert conditions.available(db, project) == {"mt": 1, "scratch": 1}
    project = with_shares(db, project, {"MT": 1})
    work = [claim_next(db, project, "Ana") for _ in range(3)]
    drawn = {each.source: condition_of(db, each) for each in work}
    assert drawn == {"Plain.": "mt", "Match.": None, "No MT.": None}


def test_a_memory_match_is_not_credited_to_its_files_engine(db):
    project = compared_project(db, [make_record("1", "Match.", "Treffer.", match=95)], {})
    post_edit(db, project)
    assert stored_labels(db, project)[0].condition is None


def test_a_file_without_the_compared_engine_is_not_all_done_from_scratch(db):
    project = compared_project(db, 1, {"Beta": 1, "scratch": 9})
    make_project(db, [("Later.", "Später.")], project.name, "later.tsv")
    work = {each.source: each for each in (claim_next(db, project, "Ana") for _ in range(2))}
    assert (work["Later."].mt, condition_of(db, work["Later."])) == ("Später.", None)


def test_times_under_two_conditions_are_excluded_when_their_people_are_merged(db):
    project = compared_project(db, 1, {"Beta": 1})
    projects.set_overlap(db, project, 1.0)
    post_edit(db, project, "Ana")
    post_edit(db, with_shares(db, project, {"scratch": 1}), "Anna", post_edit="Text")
    merging.merge(db, project, "Anna", "Ana")
    assert [(x.condition, x.verdict) for x in stored_labels(db, project)] == [("Beta", "excluded")]


@pytest.mark.parametrize(
    ("shares", "message"),
    [
        ({"Gamma": 1}, "no condition “Gamma”. Choose from: Alpha, Beta, scratch"),
        ({"Beta": 1, "beta": 1}, "given twice"),
        ({"Beta": -1}, "from 0 up"),
        ({"Beta": math.nan}, "from 0 up"),
        ({"Beta": 0}, "add up to 0"),
    ],
)
def test_bad_shares_change_nothing(db, shares, message):
    project = compared_project(db, 1, {"alpha": 60, "Beta": 0, "From scratch": 20})
    with pytest.raises(InputError, match=message):
        conditions.set_shares(db, project, shares)
    assert projects.get_project(db, project.slug).conditions == {"Alpha": 0.75, "scratch": 0.25}
