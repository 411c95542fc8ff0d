"""gettext's catalogues and templates. A message is one segment, or one for each plural form."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from gpal.formats.cat.markup import Patch
from gpal.formats.cat.segments import note_of
from gpal.formats.decoding import codec_for, storable
from gpal.formats.documents.model import Paragraph, Run
from gpal.formats.documents.text.document import TextDocument, known_encoding, spliced
from gpal.formats.documents.text.plurals import ENGLISH, PluralForms
from gpal.formats.tables.table import LanguagePair, excerpt
from gpal.languages import agree, primary, standard
from gpal.normal_forms import CONTEXT, PLURAL_FORM

_STRING = re.compile(
    r'\s*(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\[\d\])?)?\s*"(?P<text>(?:[^"\\]|\\.)*+)"\s*'
)
_CHARSET = re.compile(rb'(?im)^\s*(?:msgstr\s*)?"[^\r\n]*Content-Type:[^\r\n]*?charset=([\w.:-]+)')
_ESCAPES = re.compile(r"(?:\\(?:[0-7]{1,3}|x[0-9A-Fa-f]{2}|[abfnrtv\"\\]))+")
_ESCAPED = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


@dataclass(slots=True)
class _Entry:
    comments: list[re.Match[str]] = field(default_factory=list)
    #: By keyword, in the file's order.
    texts: dict[str, str] = field(default_factory=dict)
    #: The offsets of its first keyword, of its first `msgstr`, and of the end of its last.
    start: int = 0
    target: int = 0
    end: int = 0

    @property
    def translations(self) -> list[str]:
        return [text for keyword, text in self.texts.items() if keyword.startswith("msgstr")]

    @property
    def is_fuzzy(self) -> bool:
        return any("fuzzy" in _flags(line) for line in self.comments)

    @property
    def is_header(self) -> bool:
        return not self.texts["msgid"] and "msgctxt" not in self.texts


class PoDocument(TextDocument):
    def __init__(
        self, name: str, data: bytes, languages: LanguagePair, encoding: str | None = None
    ) -> None:
        super().__init__(name, data, languages, encoding)
        self._header = next((entry for entry in self._entries() if entry.is_header), None)
        self._fields = self._header.translations[0] if self._header else ""
        stated = standard(self._field("Language").partition("@")[0])
        stated = stated if len(primary(stated or "")) in (2, 3) else None
        self._has_translations = agree(stated, languages[1])
        #: Its msgids may be mere keys, so the source is what it has for them.
        self._is_in_source = not self._has_translations and agree(stated, languages[0] or "und")
        self.stated_languages = None, stated if self._has_translations else None
        own = PluralForms.parse(self._field("Plural-Forms")) if self._has_translations else None
        usual = PluralForms.of_language(target) if (target := languages[1] or stated) else None
        self._forms = ((own or usual) if stated else (usual or own)) or ENGLISH
        if not (self._has_translations or self._is_in_source):
            self.warn(f"is a catalogue for {stated}, so its translations are not used")

    @staticmethod
    def declared_encoding(data: bytes) -> str | None:
        return known_encoding(found[1]) if (found := _CHARSET.search(data)) else None

    def paragraphs(self) -> Iterator[Paragraph]:
        for entry, keys in self._messages():
            texts = entry.texts
            drafts = entry.translations if self._has_translations else []
            is_settled = len(drafts) == len(keys) and all(drafts) and not entry.is_fuzzy
            remarks = [x[1].strip()[2:] for x in entry.comments if x[1].strip()[1:2] in ". "]
            remarks[:0] = [f"{CONTEXT} {texts['msgctxt']}"] if "msgctxt" in texts else []
            one, many = texts["msgid"], texts.get("msgid_plural", "")
            if self._is_in_source and all(own := entry.translations):
                one, many = own[0], own[-1]
            for form, key in enumerate(keys):
                source, about = one, ""
                if "msgid_plural" in texts:
                    source = one if self._forms.is_singular(form) else many
                    about = self._about_form(form)
                yield Paragraph(
                    key,
                    [Run(source)],
                    note_of([about, *remarks]),
                    is_whole=True,
                    draft=[Run(text) for text in drafts[form : form + 1]],
                    is_settled=is_settled,
                )

    def write(self, translated: Mapping[str, Sequence[Run]]) -> bytes:
        patches = list[Patch]()
        for entry, keys in self._messages():
            given = {
                key: "".join(r.text for r in translated[key]) for key in keys if key in translated
            }
            old = entry.translations if self._has_translations else []
            kept = dict(zip(keys, old, strict=False))
            texts = [given.get(key, kept.get(key, "")) for key in keys]
            # A message with a form that nobody has confirmed must not be shown to users.
            is_fuzzy = entry.is_fuzzy
            if len(given) == len(keys):
                is_fuzzy = False
            elif texts != entry.translations:
                is_fuzzy = any(texts) and (is_fuzzy or len(old) != len(keys) or not all(texts))
            if is_fuzzy and texts != entry.translations:
                self.warn(
                    "has messages with an unfinished plural form, which are marked as fuzzy. If "
                    "the language was set after the import, import the file again for its forms"
                )
            if texts != entry.translations:
                patches.append(self._with_texts(entry, texts))
            if is_fuzzy != entry.is_fuzzy:
                patches += self._marked(entry, is_fuzzy)
        codec, warnings = codec_for(self.name, self.codec, (text for _, _, text in patches))
        self.warnings += warnings
        codec = "utf-8" if codec.startswith("utf") else codec  # msgfmt reads no byte order mark
        return spliced(self.text, [*self._header_patches(codec), *patches]).encode(codec)

    def _about_form(self, form: int) -> str:
        if self._forms is ENGLISH:
            self.warn(
                "has plurals but no rule for them, so English's is used. Give a target language"
            )
        numbers = self._forms.examples[form]
        return f"{PLURAL_FORM} {', '.join(map(str, numbers))}{'…' * (len(numbers) > 3)}"

    def _messages(self) -> Iterator[tuple[_Entry, list[str]]]:
        """Yield each message, with the keys of its segments."""
        forms = range(len(self._forms.examples))
        for number, entry in enumerate((e for e in self._entries() if not e.is_header), 1):
            is_plural = "msgid_plural" in entry.texts
            yield entry, [f"{number}[{form}]" for form in forms] if is_plural else [str(number)]

    def _entries(self) -> Iterator[_Entry]:
        """Yield the entries. Obsolete ones are comments to gettext, and so here."""
        entry, keyword = _Entry(), ""
        for line in self.lines():
            if not (bare := line[1].strip()):
                continue
            string = None if bare.startswith("#") else _STRING.fullmatch(line[1])
            if not bare.startswith("#") and not (string and (string["keyword"] or keyword)):
                problem = f"{excerpt(bare)} is not a line of a PO file. Check its quotation marks"
                raise self.damaged(line.start(), problem)
            if entry.target and (not string or string["keyword"] in ("msgctxt", "msgid")):
                yield self._checked(entry)
                entry, keyword = _Entry(), ""
            if not string:
                is_obsolete = bare.startswith("#~")  # the comments before it are its own
                entry.comments.clear() if is_obsolete else entry.comments.append(line)
                continue
            if string["keyword"] in entry.texts:
                self._checked(entry)
                raise self.damaged(line.start(), f"a second {string['keyword']}. Remove one")
            keyword = string["keyword"] or keyword
            entry.start, entry.end = entry.start if entry.texts else line.start(), line.end(1)
            entry.target = entry.target or line.start() * keyword.startswith("msgstr")
            entry.texts[keyword] = entry.texts.get(keyword, "") + self._unescaped(string["text"])
        if entry.texts:
            yield self._checked(entry)

    def _checked(self, entry: _Entry) -> _Entry:
        if "msgid" not in entry.texts or not entry.target:
            raise self.damaged(entry.start, "an entry needs a msgid and a msgstr. Add the other")
        return entry

    def _unescaped(self, text: str) -> str:
        def character(escapes: re.Match[str]) -> str:
            data = codecs.decode(escapes[0], "unicode_escape").encode("latin-1", "replace")
            return data.decode("utf-8" if self.codec.startswith("utf") else self.codec, "replace")

        return storable(_ESCAPES.sub(character, text)) if "\\" in text else text

    def _field(self, name: str) -> str:
        return found[1].strip() if (found := _field(name).search(self._fields)) else ""

    def _header_patches(self, codec: str) -> Iterator[Patch]:
        """Yield the changes that state the language, its plural forms and the encoding."""
        fields, target = self._fields, self.languages[1]
        values = {"Plural-Forms": self._forms.rule} if target else {}
        if target and standard(self.stated_languages[1]) != target:
            values["Language"] = target.replace("-", "_")
        charset = self._field("Content-Type").partition("charset=")[2]
        if known_encoding(charset.encode()) != codec:
            values["Content-Type"] = f"text/plain; charset={codec.upper()}"
        for name, value in values.items():
            line = f"{name}: {value}\n"
            if old := _field(name).search(fields):
                fields = fields[: old.start()] + line + fields[old.end() :]
            else:
                fields = fields.removesuffix("\n") + "\n" * bool(fields) + line
        if not self._header:
            yield 0, 0, self.line_end.join(['msgid ""', *_quoted("msgstr", fields), "", ""])
        elif fields != self._fields:
            yield self._with_texts(self._header, [fields])
            yield from self._marked(self._header, False)

    def _with_texts(self, entry: _Entry, texts: Sequence[str]) -> Patch:
        keyword = "msgstr[{}]" if "msgid_plural" in entry.texts else "msgstr"
        lines = (x for form, text in enumerate(texts) for x in _quoted(keyword.format(form), text))
        return entry.target, entry.end, self.line_end.join(lines)

    def _marked(self, entry: _Entry, is_fuzzy: bool) -> Iterator[Patch]:
        """Yield the changes that flag an entry as fuzzy, or drop the flag and the old source."""
        lines = [line for line in entry.comments if _flags(line)]
        if is_fuzzy and not lines:
            yield entry.start, entry.start, f"#, fuzzy{self.line_end}"
        for line in lines[-1:] if is_fuzzy else lines:
            flags = ["fuzzy"] * is_fuzzy + [flag for flag in _flags(line) if flag != "fuzzy"]
            yield *line.span(), f"#, {', '.join(flags)}{self.line_end}" * bool(flags)
        for line in () if is_fuzzy else entry.comments:
            if line[1].lstrip().startswith("#|"):
                yield *line.span(), ""


def _field(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?im)^{name}:(.*)\n?")


def _flags(comment: re.Match[str]) -> list[str]:
    line = comment[1].strip()
    return re.findall(r"[^\s,][^,]*", line[2:]) if line.startswith("#,") else []


def _quoted(keyword: str, text: str) -> list[str]:
    """Return a keyword and its text as gettext writes them: a line for each of the text's."""
    lines = [f'"{line.translate(_ESCAPED)}"' for line in re.findall(r".*\n|.+", text)]
    return [f"{keyword} {lines[0]}"] if len(lines) == 1 else [f'{keyword} ""', *lines]
