"""The one routine that gives warnings, and its use on a project's delivered texts."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Self

from gpal.checks import CheckWarning, switched_on, warnings_of
from gpal.checks.slips import Wordings
from gpal.checks.terms import Glossary
from gpal.checks.translation import Translation
from gpal.errors import NotFoundError
from gpal.glossary import GlossaryEntry
from gpal.service import cache
from gpal.store.database import Transaction
from gpal.store.editing import checks as stored
from gpal.store.editing.checks import Meaning, TargetText
from gpal.store.references import glossary
from gpal.store.schema import Project

_BYTES_A_TERM, _BYTES_A_RESULT = 1000, 300


class Checker:
    """The checks for one pair of languages, set of switches and glossary. It needs no database."""

    def __init__(
        self,
        languages: tuple[str | None, str | None],
        switches: Mapping[str, bool],
        terms: Sequence[GlossaryEntry],
    ) -> None:
        self._languages, self._names = languages, switched_on(switches)
        self.glossary = Glossary(terms, *languages)
        #: How many texts have been checked, and not merely remembered.
        self.runs = 0
        #: By segment, a hash of what was last checked, and its warnings.
        self._results: dict[int, tuple[int, list[CheckWarning]]] = {}

    @classmethod
    def of(cls, tx: Transaction, project_id: int) -> Self:
        """Return a project's checker, which is kept until its settings or its glossary change."""
        project = tx.get(Project, project_id)
        if project is None:
            raise NotFoundError("The project does not exist any more.")
        languages = project.source_lang, project.target_lang
        with cache.held(
            ("checker", project.id, project.created_at),
            lambda: cls(languages, project.checks, glossary.terms(tx, project_id)),
            version=(languages, switched_on(project.checks), glossary.version(tx, project_id)),
        ) as checker:
            return checker

    def __sizeof__(self) -> int:
        return _BYTES_A_TERM * self.glossary.size + _BYTES_A_RESULT * len(self._results)

    def check(
        self,
        texts: Iterable[TargetText],
        repeats: Iterable[tuple[Meaning, str]],
        dismissed: Container[tuple[int, str]] = (),
    ) -> Iterator[tuple[TargetText, list[CheckWarning]]]:
        """Yield each text with its warnings. Only a text that has changed is checked again.

        `repeats` are the translations to compare, the texts' own included, each after its
        meaning and in reading order. `dismissed` holds segments, each with the key of a warning.
        """
        alike = defaultdict(list)
        for meaning, target in repeats:
            alike[meaning].append(target)
        wordings = {key: Wordings(each) for key, each in alike.items() if len(set(each)) > 1}
        for text in texts:
            others = wordings.get(text.meaning)
            found = self._warnings(text, others.rival(text.target) if others else None)
            yield text, [replace(w, dismissed=(text.segment, w.key) in dismissed) for w in found]

    def _warnings(self, text: TargetText, rival: str | None) -> list[CheckWarning]:
        texts, tags = (text.source, text.target, text.mt), text.tags or {}
        checked = hash((texts, str(tags), text.max_length, rival))
        result = self._results.get(text.segment)
        if result is None or result[0] != checked:
            self.runs += 1
            translation = Translation(*texts, *self._languages, tags, text.max_length, rival)
            result = checked, warnings_of(translation, self._names, self.glossary)
            self._results[text.segment] = result
        return result[1]


def project_warnings(
    tx: Transaction,
    project_id: int,
    ids: Collection[int] | None = None,
    *,
    dismissed: bool = False,
    hidden: Container[int] = (),
) -> Iterator[tuple[TargetText, list[CheckWarning]]]:
    """Stream the delivered texts, or those of some segments, with their open or dismissed warnings.

    No text is compared with its repeats if its source's hash is `hidden`: the warning quotes one.
    """
    texts, hashes = stored.delivered(tx, project_id, ids), None
    if ids is not None:
        texts = list(texts)
        hashes = {text.source_hash for text in texts}
    found = stored.repeats(tx, project_id, hashes)
    repeats = ((meaning, target) for _, meaning, target in found if meaning[0] not in hidden)
    checked = Checker.of(tx, project_id).check(texts, repeats, stored.dismissals(tx, project_id))
    for text, warnings in checked:
        yield text, [each for each in warnings if each.dismissed == dismissed]
