"""Filling in MT, as a command, a route or a page asks for it. `running` does the work."""

from pydantic import BaseModel, Field

from gpal.engines.endpoints import Endpoint, Provider, configured, default_llm
from gpal.service import jobs
from gpal.service.wording import count
from gpal.store.database import Database
from gpal.store.files import mts
from gpal.store.schema import Project

__all__ = ["Endpoint", "Provider", "configured", "default_llm"]  # of the engines, for the pages


class TranslationRequest(jobs.JobRequest, frozen=True):
    """What to translate with. It is stored, so it holds neither an address nor a key."""

    project_id: int
    provider: Provider
    llm: str | None = None
    #: The engine's name in the project. If it is given, segments with their file's MT gain one too.
    condition: str | None = None
    #: Segments that have another engine's MT gain none.
    missing_only: bool = False
    #: The characters that the manager agreed to send.
    most_characters: int | None = None


class TranslationPreview(BaseModel, frozen=True):
    """What a run would send, and where."""

    engine: str
    host: str
    is_local: bool = Field(description="Whether the host is the computer that gpal runs on.")
    segments: int = Field(description="That the engine is to translate, repeats included.")
    characters: int = Field(description="Of their different sources, without tags and context.")
    from_memory: int

    def __str__(self) -> str:
        if not (due := self.segments + self.from_memory):
            return f"No segment is waiting for an MT from {self.engine}."
        if not self.characters:
            return f"Nothing is sent: {count(due, 'segment')} can reuse an earlier translation."
        where = "on gpal's own computer" if self.is_local else "outside gpal's computer"
        memory = f" The memory fills in {self.from_memory:,} more." * bool(self.from_memory)
        return (
            f"This sends {count(self.characters, 'character')} of "
            f"{count(self.segments, 'segment')} to {self.host}, {where}, with their neighbouring "
            f"sentences, notes and glossary terms.{memory}"
        )


class TranslationResult(BaseModel):
    """What became of the segments. One that was finished or removed meanwhile is not counted."""

    translated: int = 0
    from_memory: int = 0
    failed: int = Field(default=0, description="Still without this MT. The next run tries them.")
    stopped: str | None = Field(default=None, description="Why the run ended early, if it did.")
    warnings: list[str] = []

    def __str__(self) -> str:
        memory = f", and took {self.from_memory:,} from the memory" * bool(self.from_memory)
        left = f" {self.failed:,} {'is' if self.failed == 1 else 'are'} left for the next run."
        return f"Translated {count(self.translated, 'segment')}{memory}.{left * bool(self.failed)}"


TRANSLATION = jobs.JobKind("translation", TranslationRequest, TranslationResult, gentle=True)


def count_unfinished(db: Database, project: Project) -> tuple[int, int]:
    """Count the unfinished segments that have no MT, and those that have one."""
    with db.read() as tx:
        return mts.count_unfinished(tx, project.id)
