"""A team's times with their bands, in one form whether they come from files or from a project."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from gpal.formats import MtRecord, ParsedFile, Record
from gpal.learning.sentences import ANYONE
from gpal.names import name_key
from gpal.normal_forms import canonical
from gpal.service.files.labels import band_of_label, labels_of, verdict_of
from gpal.service.projects import timing
from gpal.service.projects.bands import REPEATS, Encounter, repeats_among
from gpal.service.projects.tasks import check_post_editing
from gpal.service.projects.timing import tokens_of
from gpal.store import labels
from gpal.store.database import Database
from gpal.store.schema import Flag, Label, Mt, Project, Segment, Verdict


class Time(NamedTuple):
    """A label of a file or of a project."""

    segment: Record | Segment
    #: The MT that was edited. None from scratch.
    mt: MtRecord | Mt | None
    #: The segment's id in its file, and that file's name or id.
    key: str
    file: str | int
    seconds: float
    translator: str
    order: int | None
    weight: float | None
    band: int
    condition: str | None
    flag: Flag | None
    verdict: Verdict | None
    synthetic: bool

    @classmethod
    def of(cls, label: Label) -> Self:
        return cls(
            label.segment,
            label.mt,
            label.segment.key,
            label.segment.file_id,
            label.seconds,
            label.person_name or ANYONE,
            label.order,
            label.weight,
            label.band,
            label.condition,
            label.flag,
            label.verdict,
            label.timing == "synthetic",
        )

    @property
    def is_plausible(self) -> bool:
        return timing.is_plausible(self.flag, self.verdict)


@dataclass(frozen=True)
class Times:
    """All the labels of some files or of a project, in the order of their rows."""

    name: str = "no times"
    every: Sequence[Time] = ()
    source_lang: str | None = None
    target_lang: str | None = None
    warnings: Sequence[str] = ()

    @classmethod
    def of_files(cls, files: Sequence[ParsedFile], *, find_repeats: bool = True) -> Self:
        """`find_repeats` also looks for the repeats that no row marks as such."""
        every = [time for file in files for time in _times_in(file)]
        for place in repeats_among(map(_encounter, every)) if find_repeats else ():
            every[place] = every[place]._replace(band=REPEATS)
        return cls(
            ", ".join(file.name for file in files),
            every,
            next((file.source_lang for file in files if file.source_lang), None),
            next((file.target_lang for file in files if file.target_lang), None),
            [warning for file in files for warning in file.warnings],
        )

    @classmethod
    def of_project(cls, db: Database, project: Project) -> Self:
        check_post_editing(project, "Anything that rests on editing times")
        with db.read() as tx:
            stored = labels.changed_since(tx, project.id, -1)
        # In the order of the export, so that both are dealt into the same folds.
        found = sorted(stored, key=lambda x: (not x.segment.in_job, x.segment.position))
        return cls(project.name, [*map(Time.of, found)], project.source_lang, project.target_lang)


def _times_in(file: ParsedFile) -> Iterator[Time]:
    for row, label in labels_of(file):
        flag = timing.flag_for(label.seconds, tokens_of(label.mt, row.source))
        yield Time(
            row,
            label.mt,
            row.id,
            row.origin.file if row.origin else file.name,
            label.seconds,
            label.translator or ANYONE,
            label.order,
            label.weight,
            band_of_label(row, label),
            label.condition,
            flag,
            verdict_of(label, flag),
            label.synthetic,
        )


def _encounter(time: Time) -> Encounter:
    source, mt = canonical(time.segment.source), time.mt.text if time.mt else ""
    segment = time.file, time.key
    return Encounter(name_key(time.translator), source, time.condition, mt, segment, time.order)
