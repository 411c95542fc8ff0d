"""DrawingML, the text of slides, charts and SmartArt: a paragraph to runs, and back."""

import re
from functools import cache
from xml.sax.saxutils import escape

from gpal.formats.documents.model import Inline, InlineKind, Run, Style, markup_of
from gpal.formats.documents.office.elements import (
    Element,
    attribute,
    children,
    replaced,
    unescaped,
    with_attributes,
)
from gpal.formats.tables.table import LanguagePair
from gpal.languages import is_right_to_left

_UNSEEN = dict[str, str | None].fromkeys(
    ("lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId", "bmk")
)
_NAMES = {
    ' b="(?:1|true)"': "bold",
    ' i="(?:1|true)"': "italic",
    ' u="(?!none)': "underlined",
    ' baseline="[1-9]': "superscript",
    ' baseline="-': "subscript",
    "<a:hlinkClick": "link",
    "<a:solidFill": "colour",
}
_ALIGNED = re.compile(r'(<a:(?:lvl\d)?pPr\s[^>]*?\balgn=")([lr])"')
_TAB = Inline(InlineKind.WALL, "tab")


class DrawingMarkup:
    """Reads and writes the paragraphs of one document."""

    def __init__(self, languages: LanguagePair) -> None:
        self._source, self._target = languages
        self._is_rtl = is_right_to_left(self._target)
        self._turns = bool(self._target) and self._is_rtl != is_right_to_left(self._source)
        self._look, self._properties = cache(_look), cache(_properties)
        self._has_defaults = True

    def read(self, paragraph: Element) -> list[Run]:
        runs: list[Run] = []
        alike: dict[str, Style] = {}
        for child in children(paragraph.inner):
            if child.name == "a:r":
                parts = {each.name: each for each in children(child.inner)}
                likeness, look = self._look(
                    parts.get("a:rPr", Element("a:rPr", "<a:rPr/>", "", ""))
                )
                look = alike.setdefault(likeness, look)
                text = unescaped(parts["a:t"].inner) if "a:t" in parts else ""
                for piece in re.split("(\t)", re.sub("\r?\n|\r", " ", text)):
                    runs.append(Run(piece, (), look, _TAB if piece == "\t" else None))
            elif child.name == "a:br":
                runs.append(Run("", inline=Inline(InlineKind.BREAK, "line break", child.xml)))
            elif child.name not in ("a:pPr", "a:endParaRPr"):
                label = f"{attribute(child.opening, 'type')} field"
                label = label if child.name == "a:fld" else "equation"
                runs.append(Run("", inline=Inline(InlineKind.WORD, label, child.xml)))
        return runs

    def write(self, paragraph: Element, runs: list[Run]) -> str:
        parts = {each.name: each for each in children(paragraph.inner)}
        first, last = parts.get("a:pPr"), parts.get("a:endParaRPr")
        if self._turns or self._is_rtl:
            first = first or Element("a:pPr", "<a:pPr/>", "", "")
            first = _with(first, {"rtl": str(int(self._is_rtl))})
        if last and self._target:
            last = _with(last, {"lang": self._target})
        head, tail = (each.xml if each else "" for each in (first, last))
        return paragraph.holding(head + markup_of(runs, self._run) + tail)

    def in_target_language(self, xml: str) -> str:
        """Return a part with its default language set, and its alignment and tables turned.

        The presentation's own part must come before its slides.
        """
        if "<p:presentation " in xml[:200]:
            self._has_defaults = "<p:defaultTextStyle" in xml
        elif self._turns and not self._has_defaults and "<p:sld " in xml[:200]:
            # As LibreOffice saves it: what states no alignment inherits none, and is on the left.
            xml = re.sub(r"<a:pPr\b(?![^>]*algn=)", '<a:pPr algn="l"', xml)
        if self._target and "<p:defaultTextStyle" in xml:
            language: dict[str, str | None] = {"lang": self._target}
            xml = replaced(
                xml, "a:defRPr", lambda e: _with(e, language).xml if "lang=" in e.opening else e.xml
            )
        if self._turns:
            xml = _ALIGNED.sub(lambda it: f'{it[1]}{"r" if it[2] == "l" else "l"}"', xml)
            direction: dict[str, str | None] = {"rtl": "1" * self._is_rtl}
            xml = replaced(xml, "a:tblPr", lambda table: _with(table, direction).xml)
        return xml

    def _run(self, run: Run) -> str:
        if run.inline and run.inline.markup:
            return run.inline.markup
        language = self._target if run.is_translated else self._source
        properties = self._properties(run.look.opening, language)
        lines = (
            f"<a:r>{properties}<a:t>{escape(s)}</a:t></a:r>" for s in re.split("\r?\n", run.text)
        )
        return f"<a:br>{properties}</a:br>".join(lines)


def _look(properties: Element) -> tuple[str, Style]:
    """Return what is equal for runs that a reader cannot tell apart, and the run's style."""
    kept = [each for each in children(properties.inner) if each.name != "a:rtl"]
    opening = with_attributes(properties.opening, _UNSEEN)
    xml = properties._replace(opening=opening).holding("".join(each.xml for each in kept))
    seen = sorted(re.findall(r'(?!kern=)\b\w+="[^"]*"', opening))
    seen += [each.xml for each in kept if each.name not in ("a:ea", "a:cs", "a:sym")]
    label = ", ".join(name for pattern, name in _NAMES.items() if re.search(pattern, xml))
    return "".join(seen), Style(
        label or "other formatting", xml, stands_out=label not in ("", "colour")
    )


def _properties(look: str, language: str | None) -> str:
    return _with(next(children(look or "<a:rPr/>")), {"lang": language}).xml


def _with(element: Element, values: dict[str, str | None]) -> Element:
    return element._replace(opening=with_attributes(element.opening, values))
