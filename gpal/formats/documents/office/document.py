"""Which parts of a Word or PowerPoint file hold text, and in what order it is read.

Each text is lifted out of its part, and leaves a numbered hole. A paragraph may have holes itself,
for a text box or a picture's description. Writing fills the holes again.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.documents.model import Document, Inline, InlineKind, Paragraph, Run
from gpal.formats.documents.office import revisions
from gpal.formats.documents.office.drawing import DrawingMarkup
from gpal.formats.documents.office.elements import Element, attribute, quoted, replaced, unescaped
from gpal.formats.documents.office.package import OfficePackage, Relation
from gpal.formats.documents.office.word import WordMarkup

#: The parts that are read after the one that refers to them, in order, and what to call their text.
_FOLLOWED = {
    **{"chart": "Chart", "chartEx": "Chart", "chartUserShapes": "Chart"},
    **{"diagramData": "SmartArt", "diagramDrawing": "SmartArt", "notesSlide": "Speaker notes"},
    **{"footnotes": "Footnote", "endnotes": "Endnote", "header": "Header", "footer": "Footer"},
    **{"comments": "Comment", "numbering": "Numbering of a list"},
}
#: These are read last. Slides show their text, but not that of their placeholders.
_TEMPLATES = ("slideLayout", "slideMaster", "notesMaster", "handoutMaster")

# XML cannot hold a NUL.
_HOLE = re.compile("\0([0-9]+)\0")
_STRUCTURE = re.compile(r"(</?(?:[wa]:p|\w{1,9}:(?:Choice|Fallback))(?=[\s/>])[^>]*>)")
#: By an element's name without its prefix: its attributes that hold text, and what to call it.
_ATTRIBUTES = {
    **dict.fromkeys(("docPr", "cNvPr"), ("descr|title", "Alternative text")),
    **dict.fromkeys(("shape", "rect", "roundrect", "oval", "group"), ("alt", "Alternative text")),
    **dict.fromkeys(("tblCaption", "tblDescription"), ("w:val", "Alternative text")),
    **dict.fromkeys(("hyperlink", "hlinkClick"), ("w:tooltip|tooltip", "A link's tip")),
    "textpath": ("string", "Watermark or WordArt"),
    "listItem": ("w:displayText", "A choice in a list"),
    "listEntry": ("w:val", "A choice in a list"),
    "lvlText": ("w:val", None),
}
_WITH_ATTRIBUTES = re.compile(rf"<\w++:({'|'.join(_ATTRIBUTES)})\s[^>]*>")
_WITH_VALUES = "c:(?:strCache|strLit|multiLvlStrCache|tx)|cx:(?:strDim|txData)|p:cm"
_CHART = re.compile(r"<(?:c|cx):chart\s[^>]*>|<dgm:relIds\s[^>]*>")
_BINDING = re.compile(r"<w\d*:dataBinding\s[^>]*/>")
_LEVEL = re.compile(r"(%[1-9])")
#: What a part that has this is told of, at the import.
_WARNINGS = {
    "<w:altChunk": "has text in an embedded file, which is not translated. Saving it in Word "
    "makes that ordinary text",
    "<(?:o:OLEObject|p:oleObj) ": "has embedded objects, whose text is not translated",
    r'instr(?:Text[^>]*>|=")\s*(?:IF|MACROBUTTON)\b': "has IF or MACROBUTTON fields, whose text is "
    "in their code and is not translated",
    "<c:externalData": "has charts. Their labels are translated, but not the workbooks behind them",
}


class _Role(Enum):
    ORDINARY = auto()
    #: It is stored again, for programs that cannot draw it.
    COPIED = auto()
    #: It takes the translation of an earlier text that reads the same, if there is one.
    COPY = auto()


@dataclass(slots=True)
class _Hole:
    #: A paragraph. One with no name is a bare text (`inner`), or XML that is written back as it is
    #: (`opening`): a template's prompt, or the tag that places a chart.
    element: Element
    role: _Role = _Role.COPY
    note: str | None = None
    key: str = ""


class OfficeDocument(Document):
    """A DOCX or a PPTX. Either may hold charts and SmartArt, so one class reads both."""

    def paragraphs(self) -> Iterator[Paragraph]:
        self._package = package = OfficePackage(self.name, self.original)
        self._word, self._drawing = (
            WordMarkup(self.name, self.languages),
            DrawingMarkup(self.languages),
        )
        self._holes: list[_Hole] = []
        #: By its name, each part that has been read, with holes.
        self._parts: dict[str, str] = {}
        self._templates: deque[Relation] = deque()
        self._settings: list[str] = []
        self._count = 0
        #: By a text, the key of the last paragraph that had it, and of those that await a copy.
        self._latest: dict[str, str] = {}
        self._copied: defaultdict[str, deque[str]] = defaultdict(deque)
        main = [each for each in package.relations("").values() if each.kind == "officeDocument"]
        if not main:
            raise package.damaged()
        try:
            yield from self._read(main[0], None, 0)
        except RecursionError:
            raise InputError(limits.DEPTH.message(self.name)) from None
        while self._templates:
            yield from self._read(self._templates.popleft(), "Slide master", 0)
        package.check_the_rest()

    def write(self, translated: Mapping[str, Sequence[Run]]) -> bytes:
        def filled(xml: str) -> str:
            return _HOLE.sub(fill, xml) if "\0" in xml else xml

        def fill(number: re.Match[str]) -> str:
            hole = self._holes[int(number[1])]
            if (runs := translated.get(hole.key)) is None:
                return filled(hole.element.xml)
            if not hole.element.name:
                return quoted("".join(run.text for run in runs))
            markup = self._word if hole.element.name == "w:p" else self._drawing
            return filled(markup.write(hole.element, list(runs)))

        parts = {name: filled(xml) for name, xml in self._parts.items()}
        parts |= {name: self._package.xml(name) for name in self._settings}
        for name, xml in parts.items():
            if translated and ":dataBinding " in xml:
                xml = replaced(xml, "w:sdtPr", self._unbound)
            parts[name] = self._drawing.in_target_language(self._word.in_target_language(xml))
        if not self.languages[1]:
            self.warn("is not marked with a language, since the project has no target language")
        return self._package.with_parts(parts)

    def _read(self, relation: Relation, note: str | None, depth: int) -> Iterator[Paragraph]:
        """Yield the paragraphs of a part, and of those that it refers to."""
        kind, part = relation
        if part in self._parts:
            return
        limits.DEPTH.check(depth, self.name)
        xml, relations = self._package.xml(part), self._package.relations(part)
        if kind == "officeDocument" and not re.search(r"<(w:document|p:presentation)\s", xml):
            raise InputError(
                f"{self.name} is not a Word or PowerPoint file. If it is a workbook, call it .xlsx."
            )
        for sign, warning in _WARNINGS.items():
            if re.search(sign, xml):
                self.warn(warning)
        if revisions.has_changes(xml):
            self.warn("has tracked changes. They are all accepted, in the text and in the export")
            xml = revisions.accepted(xml)
        self._parts[part] = self._with_holes(xml, kind)
        yield from self._in_holes(self._parts[part], relations, note, depth)
        for tag in re.findall(r"<p:sldId\s[^>]*>", xml):
            if slide := relations.get(attribute(tag, "r:id")):
                yield from self._read(slide, None, depth + 1)
        if kind != "slideMaster":  # its other layouts are not in use
            self._templates += [each for each in relations.values() if each.kind in _TEMPLATES]
        self._settings += [e.part for e in relations.values() if e.kind in ("styles", "settings")]
        for followed, name in _FOLLOWED.items():
            for each in sorted({each for each in relations.values() if each.kind == followed}):
                yield from self._read(each, name, depth + 1)

    def _with_holes(self, xml: str, kind: str) -> str:
        if kind in _TEMPLATES:
            xml = replaced(xml, "p:sp", self._unless_prompt)
        xml = _WITH_ATTRIBUTES.sub(self._lift_attributes, xml)
        if ":chart " in xml or "<dgm:relIds" in xml:
            xml = _CHART.sub(lambda tag: self._hole(Element("", tag[0], "", "")), xml)
        if kind in ("chart", "chartEx", "comments"):
            xml = replaced(xml, _WITH_VALUES, self._lift_values)
        usual = {"diagramData": _Role.COPIED, "diagramDrawing": _Role.COPY}.get(
            kind, _Role.ORDINARY
        )
        roles = [_Role.COPY if kind in _TEMPLATES else usual]
        pieces = _STRUCTURE.split(xml)
        # The part, and then each paragraph that is open, as its pieces so far.
        opened = [[pieces[0]]]
        for tag, after in zip(pieces[1::2], pieces[2::2], strict=True):
            if tag.endswith("/>"):
                opened[-1].append(tag)
            elif tag.startswith(("</w:p", "</a:p")):
                opening, *inner = opened.pop()
                paragraph = Element(tag[2:5], opening, "".join(inner), tag)
                opened[-1].append(self._hole(paragraph, roles[-1]))
            elif tag.startswith(("<w:p", "<a:p")):
                opened.append([tag])
                limits.DEPTH.check(len(opened), self.name)
            else:
                opened[-1].append(tag)
                if tag.startswith("</"):
                    roles.pop()
                else:
                    is_copy = ":Fallback" in tag or roles[-1] is _Role.COPY
                    roles.append(_Role.COPY if is_copy else _Role.COPIED)
            opened[-1].append(after)
        return "".join(opened[0])

    def _unless_prompt(self, shape: Element) -> str:
        """Hide a template's placeholder from the reading, unless it is a footer that is in use."""
        placeholder = re.search(r"<p:ph\b[^>]*>", shape.inner)
        text = unescaped("".join(re.findall("<a:t>([^<]*)", shape.inner))).strip()
        if not placeholder or (re.search('"(ftr|hdr)"', placeholder[0]) and text in self._latest):
            return shape.xml
        return self._hole(Element("", shape.xml, "", ""))

    def _lift_attributes(self, tag: re.Match[str]) -> str:
        names, note = _ATTRIBUTES[tag[1]]
        # A list's numbering has words only if it has several letters in a row.
        wanted = r'(?=[^"]*?[^\W\d_]{2}|[^"]*?[一-鿿])' if tag[1] == "lvlText" else ""
        return re.sub(
            rf'(\s(?:{names})="){wanted}([^"]+)',
            lambda it: it[1] + self._hole(Element("", "", it[2], ""), note=note),
            tag[0],
        )

    def _lift_values(self, holder: Element) -> str:
        return re.sub(
            r"(<(?:c:v|cx:v|cx:pt|p:text)(?:\s[^>/]*)?>)([^<]+)",
            lambda it: it[1] + self._hole(Element("", "", it[2], "")),
            holder.xml,
        )

    def _hole(self, element: Element, role: _Role = _Role.COPY, note: str | None = None) -> str:
        self._holes.append(_Hole(element, role, note))
        return f"\0{len(self._holes) - 1}\0"

    def _in_holes(
        self, xml: str, relations: Mapping[str, Relation], note: str | None, depth: int
    ) -> Iterator[Paragraph]:
        for number in _HOLE.findall(xml):
            hole = self._holes[int(number)]
            name, opening, inner, _ = hole.element
            if not name and opening:
                placed = relations.get(attribute(opening, "r:(?:id|dm)"))
                if placed and placed.kind in _FOLLOWED:
                    yield from self._read(placed, _FOLLOWED[placed.kind], depth + 1)
                continue
            if not name:
                runs = _bare(unescaped(inner), is_numbering=note == _FOLLOWED["numbering"])
            else:
                runs = (self._word if name == "w:p" else self._drawing).read(hole.element)
            if any(run.text for run in runs):
                text = "".join([run.text or "\0" for run in runs if run.text or run.inline]).strip()
                yield self._paragraph(hole, runs, text, hole.note or note)
            if "\0" in inner:
                yield from self._in_holes(inner, relations, note, depth)

    def _paragraph(self, hole: _Hole, runs: list[Run], text: str, note: str | None) -> Paragraph:
        if hole.role is _Role.COPY and text in self._latest:
            waiting = self._copied.get(text)
            original = waiting.popleft() if waiting else self._latest[text]
            hole.key = f"copy {id(hole)}"
            return Paragraph(hole.key, runs, copy_of=original)
        self._count += 1
        hole.key = self._latest[text] = str(self._count)
        if hole.role is _Role.COPIED:
            self._copied[text].append(hole.key)
        return Paragraph(hole.key, runs, note)

    def _unbound(self, control: Element) -> str:
        """Word fills a bound control from its data on opening, which would undo the translation."""
        if re.search(r"<w\d*:(?:date|checkbox|picture)\b", control.inner):
            return control.xml
        if (unbound := _BINDING.sub("", control.xml)) != control.xml:
            self.warn("had text bound to the document's properties. It is now ordinary text")
        return unbound


def _bare(text: str, *, is_numbering: bool) -> list[Run]:
    """Return the runs of an attribute or a chart's label. A list's "%1" stands for its number."""
    pieces = _LEVEL.split(text) if is_numbering else [text]
    number = Inline(InlineKind.WORD, "number")
    return [Run(piece, inline=number if at % 2 else None) for at, piece in enumerate(pieces)]
