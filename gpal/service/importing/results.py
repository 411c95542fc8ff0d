"""What an import is asked, and what it reports."""

from pydantic import BaseModel, computed_field

from gpal.service.wording import count


class FileChanges(BaseModel):
    """What an import does to one of the project's files, in segments."""

    #: Its name in the project.
    file: str
    #: Whether the project has the file already.
    known: bool
    new: int
    kept: int
    #: Of the kept: the fewest that, put elsewhere, give the new order.
    moved: int
    #: Of the kept: those with another id, spelling, MT, document, note, limit or match.
    updated: int = 0
    removed: int
    #: Of the removed: those that are finished or being edited. That work is kept.
    worked_on: int = 0
    #: Of a new file: the project's one that has most of its sources, and may be its old version.
    resembles: str | None = None

    def __str__(self) -> str:
        if not self.known:
            return f"{self.file}: {self.new:,} new."
        kept = _with_parts(f"{self.kept:,} kept", moved=self.moved, updated=self.updated)
        removed = _with_parts(f"{self.removed:,} removed", worked_on=self.worked_on)
        return f"{self.file}: {self.new:,} new, {kept}, {removed}."

    @computed_field  # type: ignore[prop-decorator]
    @property
    def question(self) -> str | None:
        """What the manager must confirm, if it removes most of the file."""
        if self.removed <= self.kept:
            return None
        total = count(self.removed + self.kept, "segment")
        return (
            f"This would remove {self.removed:,} of the {total} of "
            f"{self.file}. If this is a different file, import it under a name of its own."
        )

    def warnings(self, name: str) -> list[str]:
        """Return what to say of a file that was given under this name."""
        warnings = []
        if not self.known and self.file != name:
            warnings.append(
                f"The project's {name} has little in common with this one, or is another sheet, so "
                f"it stays, and this one is called {self.file}."
            )
        if self.kept:
            warnings.append(f"The project already had {self.kept:,} of the segments in {name}.")
        if self.removed:
            warnings.append(
                f"The new {self.file} lacks {self.removed:,} of its segments: they leave the job."
            )
        if self.worked_on:
            warnings.append(
                f"People have worked on {self.worked_on:,} of those that leave. That work is kept, "
                "at the end of the exported table."
            )
        return warnings


class ImportSummary(BaseModel):
    """What an import does, or in a dry run would do."""

    #: The new segments, and those of them that are left to translate with no MT.
    imported: int = 0
    without_mt: int = 0
    #: The segments that gain a time or a rating.
    labelled: int = 0
    #: The rows and units that are left out.
    skipped: int = 0
    warnings: list[str] = []
    changes: list[FileChanges] = []
    #: How many MTs are stored for each engine that is named.
    mts: dict[str, int] = {}
    #: Of the skipped: rows of another engine's MT whose source the project lacks.
    unmatched: int = 0
    #: Whether the project is for rating.
    for_rating: bool = False

    @property
    def effect(self) -> tuple[object, ...]:
        """What the import does to the project, without its remarks on the files."""
        return self.imported, self.labelled, self.changes, self.mts

    @property
    def questions(self) -> list[str]:
        return [each.question for each in self.changes if each.question]

    def in_words(self, project: str, *, dry_run: bool) -> str:
        """Return the counts as commands and pages give them."""
        unit, labelled = ("text", "with ratings") if self.for_rating else ("segment", "with times")
        counts = [f"{self.labelled:,} {labelled}", f"{self.skipped:,} skipped"]
        counts += [f"{self.without_mt:,} with no MT"] if self.without_mt else []
        mts = ", ".join(f"{number:,} by {engine}" for engine, number in self.mts.items())
        return (
            f"{'Would import' if dry_run else 'Imported'} {count(self.imported, unit)} "
            f"into “{project}”: {', '.join(counts)}." + (f" MTs: {mts}." if mts else "")
        )


class ImportOptions(BaseModel, frozen=True):
    #: An existing project of that name is an error.
    new: bool = False
    #: Only the segments that have a time are imported, as past work.
    history: bool = False
    #: That of the MTs that name none. If the project's segments have another, they gain this one.
    engine: str | None = None
    #: The project's file that the one given is a new version of, whatever its name.
    version_of: str | None = None
    #: A new version may remove most of its file.
    confirmed: bool = False
    #: The preview that was shown. An import with another effect is refused.
    seen: ImportSummary | None = None
    source_lang: str | None = None
    target_lang: str | None = None
    #: The files were read with their approved segments.
    include_approved: bool = False
    #: The name or slug of the project whose memory, glossary and pricing terms a new one copies.
    like: str | None = None
    #: In place of the project's.
    instructions: str | None = None


def _with_parts(whole: str, **parts: int) -> str:
    named = [f"{size:,} {name.replace('_', ' ')}" for name, size in parts.items() if size]
    return f"{whole} ({', '.join(named)})" if named else whole
