"""What a reader may not see of other people's work. Every aid in the editor asks here."""

from dataclasses import dataclass, replace
from typing import Self

from gpal.store import projects
from gpal.store.database import Transaction
from gpal.store.editing import conditions as stored
from gpal.store.editing import versions
from gpal.store.editing.document import DocumentEntry
from gpal.store.schema import Claim, Project, Review, Role, Segment


@dataclass(frozen=True)
class Blinding:
    """What is kept from one reader: texts that would spoil their times, and colleagues' affairs.

    Make it after reading the texts, or in the same snapshot, so that none is newer than it is.
    """

    reader_id: int | None
    role: Role
    #: Whether the MT of unfinished segments is hidden: any may come to the reader from scratch.
    mt: bool
    #: The sources that the reader has yet to be timed on, in an overlap or under a condition.
    sources: set[int]

    @classmethod
    def of(
        cls, tx: Transaction, project: Project, name: str, role: Role, about: Segment | None = None
    ) -> Self:
        """Return a person's blinding. One `about` a segment is quicker, and holds for no other."""
        person = projects.person(tx, project.id, name)
        return cls.of_id(tx, project, person.id if person else None, role, about)

    @classmethod
    def of_id(
        cls,
        tx: Transaction,
        project: Project,
        reader_id: int | None,
        role: Role,
        about: Segment | None = None,
    ) -> Self:
        """Return a person's blinding. Their claims count in any role, and outlast a comparison."""
        claims = stored.unfinished_trials(tx, project.id, reader_id) if reader_id else []
        sources = {each.source for each in claims if each.is_overlap or not each.is_known}
        if role == "translator":
            sources |= stored.waiting_sources(tx, project, reader_id or 0, about)
        is_compared = bool(project.conditions) and role != "manager"
        return cls(reader_id, role, is_compared or any(each.condition for each in claims), sources)

    @classmethod
    def of_holder(cls, tx: Transaction, claim: Claim, about: Segment | None = None) -> Self:
        """Return the blinding of a claim's holder, in the role that its kind of work has."""
        role: Role = "reviewer" if claim.kind == "review" else "translator"
        found = cls.of_id(tx, tx.get_one(Project, claim.project_id), claim.person_id, role, about)
        if claim.kind == "overlap" and claim.state != "done":  # a late edit is still timed
            return replace(found, sources=found.sources | {claim.segment.source_hash})
        return found

    def hides_text(self, source_hash: int, *owner_ids: int | None) -> bool:
        """Return whether a translation of a source is hidden, given whose work it is."""
        return source_hash in self.sources and not self._is_among(*owner_ids)

    def hidden_segments(self, tx: Transaction, project_id: int) -> set[int]:
        """Return the segments whose delivered text is hidden."""
        found = stored.delivered_by(tx, project_id, self.sources)
        return {id_ for id_, source, by in found if self.hides_text(source, by)}

    def applied(self, entry: DocumentEntry) -> DocumentEntry:
        """Return the entry, with only its source if its texts are hidden."""
        hidden = self.hides_text(entry.source_hash, entry.person_id)
        if self.mt if entry.target is None else hidden:
            return entry._replace(mt="", target=None, latest=None)
        return entry

    def hides_review(self, source_hash: int, review: Review) -> bool:
        """Return whether a review is hidden whole. A send-back holds nothing but remarks."""
        is_private = review.outcome == "returned" and self._hides_remarks(review)
        return is_private or self.hides_text(source_hash, review.translator_id, review.person_id)

    def shown_comment(self, review: Review) -> str:
        return "" if self._hides_remarks(review) else review.comment

    def shown_time(self, at: float, person_id: int | None) -> float | None:
        """Return when somebody acted, or None for a colleague, whose pace it would give away."""
        return at if self.role == "manager" or self._is_among(person_id) else None

    def _hides_remarks(self, review: Review) -> bool:
        is_party = self._is_among(review.translator_id, review.person_id)
        return self.role == "translator" and not is_party

    def _is_among(self, *person_ids: int | None) -> bool:
        return self.reader_id is not None and self.reader_id in person_ids


def is_blind(tx: Transaction, claim: Claim) -> bool:
    """Return whether the translations of a claim's source are hidden from its holder."""
    return Blinding.of_holder(tx, claim, claim.segment).hides_text(claim.segment.source_hash)


def mt_for(tx: Transaction, segment: Segment, name: str) -> str:
    """Return the MT of a person's latest claim on a segment, or else that of a review."""
    person = projects.person(tx, segment.project_id, name)
    claim = stored.last_claim(tx, person.id, segment.id) if person else None
    if claim and claim.kind in ("edit", "overlap"):
        return claim.mt_text
    if claim and claim.kind == "correction":
        label = versions.own(tx, segment.id, claim.person_id)
    else:
        label = versions.delivered(tx, segment.id)
    return (label or segment).mt_text
