"""A program's strings in JSON. Each string that is a value is one segment, known by its path."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from gpal.formats.cat.segments import UniqueIds
from gpal.formats.decoding import storable
from gpal.formats.documents.model import Paragraph, Run
from gpal.formats.documents.text.document import TextDocument

_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?|[][{},]')
_ADDRESS = re.compile(r"(?:https?://|mailto:)\S+")
_LONGEST_PATH = 200


class JsonDocument(TextDocument):
    def paragraphs(self) -> Iterator[Paragraph]:
        self._check()
        for path, string in self._strings():
            text = _value(string)
            if not _ADDRESS.fullmatch(text):
                note = None if path == text[:_LONGEST_PATH] else f"Key: {path}"
                yield Paragraph(path, [Run(text)], note, is_whole=True)

    def write(self, translated: Mapping[str, Sequence[Run]]) -> bytes:
        escapes = self.text.isascii() and bool(re.search(r"\\u(?!00[0-7])", self.text))
        escapes |= not self.codec.startswith("utf")
        patches = []
        for path, string in self._strings():
            text = "".join(run.text for run in translated.get(path, ()))
            if path in translated and text != _value(string):
                patches.append((*string.span(), json.dumps(text, ensure_ascii=escapes)))
        return self.encoded(patches)

    def _check(self) -> None:
        try:
            json.loads(self.text, strict=False, parse_int=str)
        except json.JSONDecodeError as error:
            advice = "Look for a missing quotation mark, a comma too many or a comment"
            if error.msg == "Extra data":
                advice = "If it is a table with an object on each line, name it .jsonl"
            problem = f"not valid JSON at character {error.colno}. {advice}"
            raise self.damaged(error.pos, problem) from None
        except RecursionError:
            raise self.damaged(0, "the JSON is nested too deeply. Flatten it") from None

    def _strings(self) -> Iterator[tuple[str, re.Match[str]]]:
        """Yield each value that is a string, with its path. Keys with @ first hold metadata."""
        steps, unique = list[str | int](), UniqueIds()
        for token in _TOKEN.finditer(self.text):
            if token["colon"]:
                steps[-1] = _value(token)
            elif token["string"]:
                path = "".join(f".{s}" if isinstance(s, str) else f"[{s}]" for s in steps)
                if not any(isinstance(step, str) and step.startswith("@") for step in steps):
                    yield unique(path.removeprefix(".")[:_LONGEST_PATH]), token
            elif token[0] in "[{":
                steps.append(0 if token[0] == "[" else "")
            elif token[0] in "]}":
                steps.pop()
            elif isinstance(steps[-1], int):
                steps[-1] += 1


def _value(token: re.Match[str]) -> str:
    return storable(json.loads(token["string"], strict=False))
