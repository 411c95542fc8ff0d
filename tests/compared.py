"""Projects with two engines, for tests of live comparisons."""

from sqlalchemy import select

from gpal.service import projects
from gpal.service.projects import conditions
from gpal.store.schema import Claim, Label, Mt, Segment
from gpal.text.tokens import count_tokens
from tests.projects import make_project

THIRDS = {"Alpha": 1, "Beta": 1, "scratch": 1}


def beta_of(mt):
    """Beta's text is longer than Alpha's, and only it has the word "betaword"."""
    return f"betaword betaword {mt}"


def compared_project(db, pairs=40, shares=THIRDS, **options):
    project = make_project(db, pairs, **options)
    with db.write() as tx:
        for segment in tx.scalars(select(Segment).filter_by(project_id=project.id)):
            if segment.mt:
                segment.mt.engine, text = "Alpha", beta_of(segment.mt.text)
                beta = {"engine": "Beta", "text": text, "tokens": count_tokens(text)}
                tx.add(Mt(segment_id=segment.id, rank=1, **beta))
    return with_shares(db, project, shares)


def with_shares(db, project, shares):
    conditions.set_shares(db, project, shares)
    return projects.get_project(db, project.slug)


def condition_of(db, assignment):
    with db.read() as tx:
        return tx.get(Claim, assignment.claim).condition


def stored_labels(db, project):
    with db.read() as tx:
        found = tx.scalars(select(Label).filter_by(project_id=project.id).order_by(Label.id)).all()
        return [label for label in found if label.segment]
