"""What every MT engine is given, and how it can fail."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from gpal.engines.endpoints import KEY_VARIABLES, Endpoint
from gpal.errors import GpalError
from gpal.glossary import GlossaryEntry


class SourceText(NamedTuple):
    """A text to translate, and what helps to translate it."""

    xml: str
    plain: str
    #: The plain texts beside it in its file, and the client's note. Any may be empty.
    before: str = ""
    after: str = ""
    note: str = ""
    terms: Sequence[GlossaryEntry] = ()


class UnusableAnswerError(GpalError):
    """One request gave nothing to store. Other texts, or fewer at a time, may do better."""


class EngineStoppedError(GpalError):
    """The service refuses or cannot be reached, so that no further request would help."""


class Engine(ABC):
    """A connection to an MT service, for one pair of languages."""

    #: The size of one request.
    most_texts: ClassVar[int]
    most_characters: ClassVar[int]
    #: A request has one context for all its texts, so the same text twice gets the same answer.
    shares_context: ClassVar[bool] = False

    def __init__(self, endpoint: Endpoint, source_lang: str | None, target_lang: str) -> None:
        self.endpoint, self.source_lang, self.target_lang = endpoint, source_lang, target_lang
        self.warnings: list[str] = []

    def prepare(self, terms: Sequence[GlossaryEntry], owner: str) -> None:  # noqa: B027
        """Take the terms of all the texts to come. No two runs at once have the same `owner`."""

    def translate(self, texts: Sequence[SourceText]) -> list[str]:
        """Return an XML fragment for each text. Its tags are yet to be checked."""
        answers = self._request(texts)
        if len(answers) != len(texts):
            raise UnusableAnswerError("the answer had the wrong number of segments")
        if any(map(self.endpoint.is_echoed_in, answers)):
            raise UnusableAnswerError("the answer held the key")
        return answers

    def is_echo(self, text: SourceText, answer: str) -> bool:
        """Whether an answer only repeats a text that should have changed."""
        return False

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _request(self, texts: Sequence[SourceText]) -> list[str]: ...

    def _failure(self, status: int | None, message: object, *, is_quota: bool) -> GpalError:
        """Return the error for an HTTP status, or for None if no answer came."""
        host, said = self.endpoint.host, self.endpoint.redacted(message)
        if status is None:
            return EngineStoppedError(f"{host} cannot be reached, or did not answer in time.")
        if status in (400, 413, 422):  # perhaps because of one text
            return UnusableAnswerError(f"the request was rejected ({said})")
        if status in (401, 403):  # such messages quote the key, in forms that nobody can foresee
            variable = KEY_VARIABLES[self.endpoint.provider]
            return EngineStoppedError(f"{host} refused the key. Check {variable}.")
        if is_quota:
            return EngineStoppedError(f"The account's quota at {host} is used up.")
        if status == 429:
            return EngineStoppedError(f"{host} has had too many requests. Wait a little.")
        cause = "is out of order" if status >= 500 else "does not know this address or model"
        return EngineStoppedError(f"{host} {cause} (status {status}: {said}).")
