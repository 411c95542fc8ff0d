"""Storing each unfinished segment's best match, in a thread, since a memory may be very large."""

from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor, wait

from gpal.service.projects.bands import MT, NO_MT, band_of
from gpal.service.references.matches import best_matches
from gpal.service.trainer.changes import check_same_pool
from gpal.service.trainer.live import LiveModel
from gpal.service.trainer.reporting.remaining import SAMPLE
from gpal.store import bands, job, projects, segments
from gpal.store.database import Database
from gpal.store.references import memory
from gpal.store.schema import Project, Segment


class Matcher:
    """Looks up the dashboard's sample, and every segment when the memories or the files change."""

    def __init__(self, db: Database, patience: float | None) -> None:
        self._db, self._patience, self._thread = db, patience, ThreadPoolExecutor(1)
        self._search: Future[list[int]] | None = None
        #: The ids of the memories that the model's picks allow for.
        self.searched: list[int] = []

    def has_caught_up(self, project: Project, live: LiveModel, wanted: list[int]) -> bool:
        """Return whether a search of the `wanted` memories has ended. Start one if none runs."""
        search = self._search = self._search or self._thread.submit(self._look_up, project)
        if not wait([search], self._patience).done:
            return False
        self._search = None
        if (memories := search.result()) != self.searched:
            self.searched = memories
            live.read_bands(self._db, project)
        return memories == wanted

    def _look_up(self, project: Project) -> list[int]:
        """Store the matches, and return the ids of the memories that were searched."""
        with self._db.read() as tx:
            memories = [each.id for each in memory.memories(tx, project.id)]
            key, state = (
                f"matched {project.id}",
                {"memories": memories, "pool": project.pool_version},
            )
            is_new = (last := projects.setting(tx, key)) != state
            may_match = last or memories or segments.count_up_to(tx, project.id, ("done",), 1)
            size = job.size(tx, project.id) if is_new and may_match else SAMPLE
            ids = job.unfinished(tx, project.id, size)
            settled = {
                row.id
                for row in bands.unusual(tx, project.id)
                if band_of(row.has_mt, row.match, None, row.is_repeat) not in (MT, NO_MT)
            }
        for batch in segments.batches(set(ids) - settled):
            self._store(project, batch)
        if is_new:
            with self._db.write() as tx:
                projects.set_setting(tx, key, state)
        return memories

    def _store(self, project: Project, ids: Collection[int]) -> None:
        with self._db.read() as tx:
            found = segments.by_id(tx, ids).values()
        best = best_matches(self._db, project, [segment.source for segment in found])
        pairs = zip(found, best, strict=True)
        if changes := [{"row_id": s.id, "best_match": n} for s, n in pairs if n != s.best_match]:
            with self._db.write() as tx:
                projects.hold(tx, project.id)
                check_same_pool(tx, project)
                segments.update_many(tx, Segment, changes, Segment.state != "done")
