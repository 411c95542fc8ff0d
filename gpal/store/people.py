"""The queries that move one person's work to another."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import aliased, joinedload

from gpal.store.database import Transaction
from gpal.store.schema import Claim, Edit, File, Label, Person, Question, Replacement, Review
from gpal.store.segments import batches

#: A label's place in its person's work, its id and its segment's.
Place = tuple[int, int, int]


def places(tx: Transaction, person: Person) -> list[Place]:
    """Return the places of the person's labels that have one, in order."""
    query = select(Label.order, Label.id, Label.segment_id).where(Label.person_id == person.id)
    return sorted((order, id_, segment) for order, id_, segment in tx.execute(query) if order)


def shared_labels(tx: Transaction, one: Person, other: Person) -> Sequence[tuple[Label, Label]]:
    """Return the two labels of each segment that both have done, the older first."""
    newer, both = aliased(Label), (one.id, other.id)
    query = select(Label, newer).join(newer, newer.segment_id == Label.segment_id)
    query = query.where(Label.person_id.in_(both), newer.person_id.in_(both), Label.id < newer.id)
    loaded = query.options(joinedload(Label.segment)).execution_options(populate_existing=True)
    return tx.execute(loaded).all()


def fold_labels(tx: Transaction, into: dict[int, int]) -> None:
    """Move each of these labels' edits to the label that it maps to, and delete it."""
    if into:
        move = update(Edit).where(Edit.label_id == bindparam("old"))
        tx.connection().execute(move, [{"old": old, "label_id": new} for old, new in into.items()])
    for batch in batches(into):
        tx.connection().execute(delete(Label).where(Label.id.in_(batch)))


def fold_person(tx: Transaction, person: Person, into: Person, revision: int) -> None:
    """Move a person's work to another, and delete them. No segment may have both."""
    tx.flush()
    used = select(Claim.request_id).where(Claim.person_id == into.id)
    theirs = update(Claim).where(Claim.person_id == person.id)
    tx.execute(theirs.where(Claim.request_id.in_(used)).values(request_id=None))
    tx.execute(theirs.values(person_id=into.id))
    both = update(Label).where(Label.person_id.in_((person.id, into.id)))
    tx.connection().execute(both.values(person_id=into.id, revision=revision))
    for column in (
        File.person_id,
        Review.person_id,
        Review.translator_id,
        Question.person_id,
        Replacement.person_id,
    ):
        tx.execute(update(column.class_).where(column == person.id).values({column: into.id}))
    tx.execute(delete(Person).where(Person.id == person.id))
