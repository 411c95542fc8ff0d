"""DeepL, by its official client, which retries when it is throttled or gets no answer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import deepl
from langcodes import Language

from gpal.engines.base import Engine, SourceText, UnusableAnswerError
from gpal.engines.endpoints import Endpoint
from gpal.errors import GpalError
from gpal.glossary import GlossaryEntry
from gpal.languages import primary

_LONGEST_CONTEXT = 5000
_GARBLED = TypeError, ValueError, AttributeError, KeyError


class DeepL(Engine):
    most_texts = 50
    #: With the context, a request stays under 128 KiB even at 12 bytes of JSON a character.
    most_characters = 5000
    shares_context = True

    def __init__(self, endpoint: Endpoint, source_lang: str | None, target_lang: str) -> None:
        super().__init__(endpoint, source_lang and _bare(source_lang), target_code(target_lang))
        self._client = deepl.DeepLClient(
            endpoint.key, server_url=endpoint.url, send_platform_info=False
        )
        self._glossary_id: str | None = None

    def prepare(self, terms: Sequence[GlossaryEntry], owner: str) -> None:
        """Upload the terms as a glossary, in place of any that an interrupted run left.

        DeepL takes one translation of a term, so it gets the first, and none that is forbidden.
        """
        entries = {term.source: term.target for term in reversed(terms) if not term.forbidden}
        if not entries:
            return
        if not self.source_lang:
            self.warnings.append("DeepL uses a glossary only if the source language is set.")
            return
        name = f"gpal {owner}"
        with suppress(UnusableAnswerError), self._explained(of_glossary=True):
            for old in self._client.list_glossaries():
                if old.name == name:
                    self._client.delete_glossary(old)
        try:
            with self._explained(of_glossary=True):
                made = self._client.create_glossary(
                    name, self.source_lang, self.target_lang, entries
                )
            self._glossary_id = made.glossary_id
        except UnusableAnswerError as error:
            self.warnings.append(f"DeepL translated without the glossary: {error}.")

    def close(self) -> None:
        with suppress(GpalError), self._explained():
            if self._glossary_id:  # an account holds only 1,000
                self._client.delete_glossary(self._glossary_id)
        self._client.close()  # type: ignore[no-untyped-call]

    def _request(self, texts: Sequence[SourceText]) -> list[str]:
        # The texts of a request do not see each other, so the context holds them too.
        lines = (line for t in texts for line in (t.before, t.note, t.plain, t.after) if line)
        with self._explained():
            results = self._client.translate_text(
                [text.xml for text in texts],
                source_lang=self.source_lang,
                target_lang=self.target_lang,
                context="\n".join(dict.fromkeys(lines))[:_LONGEST_CONTEXT],
                glossary=self._glossary_id,
                tag_handling="xml",
                tag_handling_version="v2",
            )
        assert isinstance(results, list), "a list was sent"
        return [result.text for result in results if isinstance(result.text, str)]

    @contextmanager
    def _explained(self, *, of_glossary: bool = False) -> Iterator[None]:
        """Replace the client's errors, which may hold the key, with gpal's."""
        try:
            yield
        except deepl.DeepLException as error:
            status = error.http_status_code
            if of_glossary and status in (404, 405, 456, 501):  # translating may still work
                raise UnusableAnswerError(self.endpoint.redacted(error)) from None
            raise self._failure(status, error, is_quota=status == 456) from None
        except _GARBLED:
            raise UnusableAnswerError("the answer could not be read") from None


def target_code(tag: str) -> str:
    """Return DeepL's code for a target language. Only four languages have variants."""
    language, likely = _bare(tag), Language.get(tag).maximize()
    match language:
        case "EN":
            return "EN-US" if likely.territory in ("US", "CA", "PH") else "EN-GB"
        case "PT":
            return "PT-BR" if likely.territory == "BR" else "PT-PT"
        case "ZH":
            return "ZH-HANT" if likely.script == "Hant" else "ZH-HANS"
        case "ES" if likely.territory != "ES":
            return "ES-419"
    return language


def _bare(tag: str) -> str:
    language = primary(tag)
    return {"no": "nb", "iw": "he", "in": "id", "fil": "tl"}.get(language, language).upper()
