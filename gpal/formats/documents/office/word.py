"""WordprocessingML: a paragraph to runs, and runs to a paragraph."""

import re
from functools import cache, partial
from itertools import count, product
from typing import NamedTuple
from xml.sax.saxutils import escape

from gpal.formats import limits
from gpal.formats.documents.model import Inline, InlineKind, Run, Style, markup_of
from gpal.formats.documents.office.elements import (
    Element,
    attribute,
    children,
    element_at,
    replaced,
    unescaped,
    with_attributes,
    with_child,
)
from gpal.formats.tables.table import LanguagePair
from gpal.languages import is_east_asian, is_right_to_left

#: Nearly every run is of this form. The marks of the spelling checker are passed over.
_TEXT_RUN = re.compile(
    r"(?:<w:proofErr [^>]*/>){0,4}+<w:r(?: [^>/]*)?>(?:<w:rPr>((?:<(?!/w:rPr>)[^<]*+)*+)</w:rPr>)?+"
    r"(?:<w:lastRenderedPageBreak/>)?<w:t(?: [^>/]*)?>([^<\n\r\t]*+)</w:t></w:r>"
)
_PROPERTIES = re.compile(r"\s*<w:pPr\b(?:[^>]*/>|[^>]*>(.*?)</w:pPr>)", re.DOTALL)
_DROPPED = ("w:proofErr", "w:lastRenderedPageBreak", "w:softHyphen", "w:smartTagPr", "w:rPr")
_SPANS = {
    "w:hyperlink": "link",
    "w:customXml": "element",
    "w:dir": "direction",
    "w:bdo": "direction",
}
_INLINES = {
    "w:br": (InlineKind.BREAK, "line break"),
    "w:cr": (InlineKind.BREAK, "line break"),
    "w:tab": (InlineKind.WALL, "tab"),
    "w:ptab": (InlineKind.WALL, "tab"),
    "w:fldChar": (InlineKind.WALL, "field"),
    "w:instrText": (InlineKind.WALL, "field"),
    "m:oMathPara": (InlineKind.WALL, "equation"),
    "m:oMath": (InlineKind.WORD, "equation"),
    "w:object": (InlineKind.WORD, "object"),
    "w:pgNum": (InlineKind.WORD, "page number"),
    "w:sym": (InlineKind.MARK, "symbol"),
    "w:footnoteReference": (InlineKind.MARK, "footnote"),
    "w:endnoteReference": (InlineKind.MARK, "endnote"),
    "w:commentReference": (InlineKind.RANGE_END, "comment"),
}
#: Fields whose result is the author's own text. Any other is Word's to fill in.
_TEXT_FIELD = re.compile(r"\s*(?:HYPERLINK|FORMTEXT|TOC|REF(?!.*\\[nprw]\b))\b", re.I | re.DOTALL)
_EMPTY_FIELDS = {
    **dict.fromkeys(("XE", "TC", "TA"), InlineKind.RANGE_END),  # entries for an index
    "FORMCHECKBOX": InlineKind.MARK,
}
_CONTROL_OF_DATA = re.compile(r"<w:(?:date|citation|equation)\b")
_LETTERS = re.compile(r"[^\W\d_]")
_RTL = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff"
_RIGHT_TO_LEFT, _EAST_ASIAN = re.compile(f"[{_RTL}]"), re.compile("[\u2e80-\ud7ff]")
_LEFT_TO_RIGHT = re.compile(rf"([^\W\d_{_RTL}](?:[^{_RTL}]*[^\W{_RTL}])?)")

#: A run's properties, in the order that the schema demands.
_ORDER = (
    "rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof "
    "snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd "
    "fitText vertAlign rtl cs em lang eastAsianLayout specVanish oMath"
)
_RANK = {f"w:{name}": rank for rank, name in enumerate(_ORDER.split())}
_AFTER_BIDI = re.findall(
    r"\S+",
    "w:adjustRightInd w:snapToGrid w:spacing w:ind w:contextualSpacing w:mirrorIndents "
    "w:suppressOverlap w:jc w:textDirection w:textAlignment w:textboxTightWrap w:outlineLvl "
    "w:divId w:cnfStyle w:rPr w:sectPr",
)
_AFTER_BIDI_VISUAL = re.findall(
    r"\S+",
    "w:tblStyleRowBandSize w:tblStyleColBandSize w:tblW w:jc w:tblCellSpacing w:tblInd "
    "w:tblBorders w:shd w:tblLayout w:tblCellMar w:tblLook w:tblCaption w:tblDescription",
)
#: Right-to-left text takes these in place of the ordinary properties.
_COMPLEX = {"w:b": "w:bCs", "w:i": "w:iCs", "w:sz": "w:szCs"}
_EMPHASES = {"w:b", "w:i", "w:u", "w:strike", "w:highlight", "w:vertAlign", "w:rStyle"}
_NAMES = {
    **{"w:b": "bold", "w:i": "italic", "w:u": "underlined", "w:strike": "struck out"},
    **{"w:color": "colour", "w:highlight": "highlighted", "w:sz": "size", "w:rFonts": "font"},
    **{"w:caps": "capitals", "w:smallCaps": "small capitals", "w:rStyle": "", "w:vertAlign": ""},
}


class _Look(NamedTuple):
    style: Style
    #: Equal for runs that a reader cannot tell apart.
    likeness: str
    is_hidden: bool


class WordMarkup:
    """Reads and writes the paragraphs of one document."""

    def __init__(self, name: str, languages: LanguagePair) -> None:
        self._name = name
        self._source, self._target = languages
        self._was_rtl, self._is_rtl = map(is_right_to_left, languages)
        self._turns = bool(self._target) and self._is_rtl != self._was_rtl
        self._opening = cache(self._new_opening)
        #: By whether a paragraph has right-to-left and East Asian text: a run's look.
        self._looks = {
            (rtl, east): cache(partial(_look, rtl, east))
            for rtl, east in product((False, True), repeat=2)
        }
        self._look = self._looks[False, False]
        self._places = count(1)
        #: The ids of the bookmarks that cross-references quote.
        self._quoted: set[str] = set()
        # Of the paragraph that is being read: its runs, its first look of each likeness, and for
        # each open field the places of its beginning and of its result.
        self._runs: list[Run] = []
        self._alike: dict[str, Style] = {}
        self._fields: list[list[int]] = []

    def read(self, paragraph: Element) -> list[Run]:
        self._runs, self._alike, self._fields = [], {}, []
        others = "" if paragraph.inner.isascii() else paragraph.inner
        self._look = self._looks[
            bool(_RIGHT_TO_LEFT.search(others)), bool(_EAST_ASIAN.search(others))
        ]
        properties = _PROPERTIES.match(paragraph.inner)
        self._read_content(paragraph.inner, (), properties.end() if properties else 0)
        return self._runs

    def write(self, paragraph: Element, runs: list[Run]) -> str:
        found = _PROPERTIES.match(paragraph.inner)
        properties = found[0] if found else ""
        if self._turns or self._is_rtl:
            bidi = "<w:bidi/>" if self._is_rtl else '<w:bidi w:val="0"/>'
            inner = with_child((found and found[1]) or "", "w:bidi", bidi, _AFTER_BIDI)
            properties = f"<w:pPr>{inner}</w:pPr>"
        content = markup_of(runs, self._run)
        if "<w:noBreakHyphen" in paragraph.inner:
            content = re.sub("\u2011(?=[^<>]*</w:t>)", _within_text("w:noBreakHyphen"), content)
        return paragraph.holding(properties + content)

    def in_target_language(self, xml: str) -> str:
        """Return a part with its default language set, and its tables and sections turned."""
        if not self._target:
            return xml
        if "<w:styles" in xml[:200]:
            return replaced(_with_defaults(xml), "w:rPrDefault", self._default_language)
        if "<w:settings" in xml[:200]:  # chooses the theme's fonts
            return replaced(
                xml, "w:themeFontLang", lambda old: self._language(old.xml, self._target)
            )
        if not self._turns:
            return xml

        def turned(element: Element) -> str:
            name, followers = "w:bidiVisual", _AFTER_BIDI_VISUAL
            if element.name == "w:sectPr":
                name, followers = "w:bidi", ["w:rtlGutter", "w:docGrid", "w:printerSettings"]
            new = f"<{name}/>" * self._is_rtl
            return element.holding(with_child(element.inner, name, new, followers))

        return replaced(xml, "w:(?:tblPr|sectPr)", turned)

    def _read_content(self, xml: str, spans: tuple[Style, ...], at: int = 0) -> None:
        limits.DEPTH.check(len(spans) + len(self._fields), self._name)
        runs, alike, match = self._runs, self._alike, _TEXT_RUN.match
        while at < len(xml):
            if (plain := match(xml, at)) and not (look := self._look(plain[1] or "")).is_hidden:
                style = alike.setdefault(look.likeness, look.style)
                runs.append(Run(unescaped(plain[2]), spans, style))
                at = plain.end()
            elif found := element_at(xml, at):
                element, at = found
                self._read_element(element, spans)
            else:
                break

    def _read_element(self, element: Element, spans: tuple[Style, ...]) -> None:
        name, opening, inner, closing = element
        has_text = "</w:t>" in inner
        if name == "w:r":
            self._read_run(element, spans)
        elif name == "w:smartTag":
            self._read_content(re.sub(r"</?w:smartTag(?=[\s/>])[^>]*>", "", inner), spans)
        elif name == "w:sdt":
            self._read_control(element, spans)
        elif name == "w:fldSimple":
            code = attribute(opening, "w:instr")
            if has_text and _TEXT_FIELD.match(code):
                self._read_content(inner, (*spans, self._span(_field(code), opening, closing)))
            else:
                self._add(InlineKind.WORD, _field(code), element.xml, spans)
        elif name in _SPANS and has_text:
            if name == "w:customXml" and (own := re.match(r"(?s)\s*<w:customXmlPr>.*?Pr>", inner)):
                opening, inner = opening + own[0], inner[own.end() :]
            self._read_content(inner, (*spans, self._span(_SPANS[name], opening, closing)))
        elif name.endswith(("Start", "End")):
            self._read_range(element, spans)
        elif name not in _DROPPED:
            self._add(*_INLINES.get(name, (InlineKind.MARK, "picture")), element.xml, spans)

    def _read_range(self, element: Element, spans: tuple[Style, ...]) -> None:
        id = attribute(element.opening, "w:id")
        if attribute(element.opening, "w:name").startswith("_Ref"):
            self._quoted.add(id)
        is_start = element.name.endswith("Start")
        if "bookmark" in element.name and id in self._quoted:
            label = f"{'start' if is_start else 'end'} of what a cross-reference quotes"
            self._runs.append(
                Run("", spans, inline=Inline(InlineKind.MARK, label, element.xml, True))
            )
        else:
            kind = InlineKind.RANGE_START if is_start else InlineKind.RANGE_END
            self._add(kind, "", element.xml, spans)

    def _read_control(self, control: Element, spans: tuple[Style, ...]) -> None:
        parts = {each.name: each for each in children(control.inner)}
        content = parts.pop("w:sdtContent", None)
        opening = control.opening + "".join(each.xml for each in parts.values())
        if content and '"goog_rdk_' in opening:  # what Google Docs leaves of a suggestion
            self._read_content(content.inner, spans)
        elif not content or "</w:t>" not in content.inner or ":checkbox" in opening:
            self._add(InlineKind.MARK, "content control", control.xml, spans)
        elif _CONTROL_OF_DATA.search(opening) and "<w:showingPlcHdr" not in opening:
            self._add(InlineKind.WORD, "content control", control.xml, spans)
        else:
            ends = opening + content.opening, content.closing + control.closing
            self._read_content(content.inner, (*spans, self._span("content control", *ends)))

    def _read_run(self, run: Element, spans: tuple[Style, ...]) -> None:
        parts = list(children(run.inner))
        own = next((each for each in parts if each.name == "w:rPr"), Element("", "", "", ""))
        look = self._look(own.inner)
        for part in parts:
            alone = f"<w:r>{own.xml}{part.xml}</w:r>"
            if part.name == "w:t" and look.is_hidden:
                self._add(InlineKind.MARK, "hidden text", alone, spans)
            elif part.name in ("w:t", "w:noBreakHyphen"):
                text = re.sub("\r?\n|\r", " ", unescaped(part.inner)) if part.name == "w:t" else "‑"
                style = self._alike.setdefault(look.likeness, look.style)
                self._runs.append(Run(text, spans, style))
            elif part.name == "w:ruby":  # a guide to the source's pronunciation
                base = (each.inner for each in children(part.inner) if each.name == "w:rubyBase")
                self._read_content("".join(base), spans)
            elif part.name not in _DROPPED:
                kind, label = _INLINES.get(part.name, (InlineKind.MARK, "picture"))
                if part.name == "w:br" and attribute(part.opening, "w:type") in ("page", "column"):
                    kind = InlineKind.WALL
                elif re.search(":anchor |position:absolute", part.inner):  # it floats
                    kind = InlineKind.RANGE_END
                self._add(kind, label, alone, spans)
                if part.name == "w:fldChar":
                    self._follow_field(attribute(part.opening, "w:fldCharType"))

    def _follow_field(self, step: str) -> None:
        """Make one inline or span of a field that ends. One that crosses paragraphs stays apart."""
        runs, last = self._runs, len(self._runs) - 1
        if step == "begin":
            self._fields.append([last])
            limits.DEPTH.check(len(self._fields), self._name)
        elif self._fields and step == "separate":
            self._fields[-1].append(last)
        elif self._fields:
            begin, separate, *_ = *self._fields.pop(), last
            spans, depth = runs[begin].spans, len(runs[begin].spans)
            if not spans == runs[separate].spans == runs[last].spans:
                return
            inside = [run._replace(spans=run.spans[depth:]) for run in runs[begin:]]
            head, result = inside[: separate - begin + 1], inside[separate - begin + 1 : -1]
            opening, shown = markup_of(head, self._run), "".join(run.text for run in result)
            code = unescaped("".join(re.findall("<w:instrText[^>]*>([^<]*)", opening)))
            del runs[begin:]
            if _TEXT_FIELD.match(code) and _LETTERS.search(shown):
                span = self._span(_field(code), opening, self._run(inside[-1]))
                runs += [run._replace(spans=(*spans, span, *run.spans)) for run in result]
            elif result:
                self._add(InlineKind.WORD, _field(code, shown), markup_of(inside, self._run), spans)
            else:
                kind = _EMPTY_FIELDS.get("".join(code.split()[:1]), InlineKind.WORD)
                self._add(kind, _field(code), markup_of(inside, self._run), spans)

    def _add(self, kind: InlineKind, label: str, xml: str, spans: tuple[Style, ...]) -> None:
        self._runs.append(Run("", spans, inline=Inline(kind, label, xml)))

    def _span(self, label: str, opening: str, closing: str) -> Style:
        return Style(label, opening, closing, next(self._places))

    def _run(self, run: Run) -> str:
        text, _, look, inline, is_translated = run
        if inline and inline.markup:
            return inline.markup
        language = self._target if is_translated else self._source
        if not (self._is_rtl if is_translated else self._was_rtl):
            return f"{self._opening(look.opening, language, False)}{_text(text)}</w:t></w:r>"
        # Word would reverse the order of Latin words in a right-to-left run.
        return "".join(
            f"{self._opening(look.opening, language, at % 2 == 0)}{_text(piece)}</w:t></w:r>"
            for at, piece in enumerate(_LEFT_TO_RIGHT.split(text))
            if piece
        )

    def _new_opening(self, properties: str, language: str | None, is_rtl: bool) -> str:
        own = {each.name: each.xml for each in children(properties)}
        if language:
            own["w:lang"] = self._language("<w:lang/>", language)
        if is_rtl:
            own["w:rtl"] = "<w:rtl/>"
        if self._turns and language == self._target:
            for pair in _COMPLEX.items():
                old, new = pair if self._is_rtl else pair[::-1]
                if old in own:
                    own[new] = own[old].replace(old, new)
        inner = "".join(own[name] for name in sorted(own, key=lambda n: _RANK.get(n, len(_RANK))))
        return "<w:r>" + f"<w:rPr>{inner}</w:rPr>" * bool(inner) + '<w:t xml:space="preserve">'

    def _default_language(self, default: Element) -> str:
        inner = "".join(each.inner for each in children(default.inner))
        old = next((each.opening for each in children(inner) if each.name == "w:lang"), "<w:lang/>")
        new = self._language(re.sub("/?>$", "/>", old), self._target)
        inner = with_child(inner, "w:lang", new, list(_RANK)[_RANK["w:lang"] :])
        return default.holding(f"<w:rPr>{inner}</w:rPr>")

    @staticmethod
    def _language(tag: str, language: str | None) -> str:
        """Return a `w:lang` with the language set. Word keeps one for each kind of script."""
        names = ["w:val"] + ["w:eastAsia"] * is_east_asian(language)
        names += ["w:bidi"] * is_right_to_left(language)
        return with_attributes(tag, dict.fromkeys(names, language))


def _look(has_rtl: bool, has_east_asian: bool, properties: str) -> _Look:
    """Return a run's look. What is set for a script that its paragraph lacks is not seen."""
    kept = {each.name: each.xml for each in children(properties)}
    for name in ("w:lang", "w:noProof", "w:rtl", "w:cs"):
        kept.pop(name, None)
    seen = {name: re.sub(r"\s*(/>|></[^>]*>)$", "/>", xml) for name, xml in kept.items()}
    unseen, fonts = ["w:kern", "w:snapToGrid", "w:webHidden"], ["w:hint"]
    if not has_rtl:
        unseen, fonts = [*unseen, *_COMPLEX.values()], [*fonts, "w:cs", "w:cstheme"]
    if not has_east_asian:
        fonts += ["w:eastAsia", "w:eastAsiaTheme"]
    # Files converted from PDF space each word a little differently.
    if re.fullmatch(r"-?1?\d", attribute(seen.get("w:spacing", ""), "w:val")):
        unseen.append("w:spacing")
    if "w:rFonts" in seen:
        kept["w:rFonts"] = with_attributes(seen["w:rFonts"], {"w:hint": None})
        seen["w:rFonts"] = with_attributes(seen["w:rFonts"], dict.fromkeys(fonts))
    seen = {n: xml for n, xml in seen.items() if n not in unseen and xml != "<w:rFonts/>"}
    values = {name: attribute(xml, "w:val") for name, xml in seen.items()}
    on = [name for name in seen if values[name] not in ("0", "false", "off", "none")]
    label = ", ".join(_NAMES[name] or values[name] for name in on if name in _NAMES)
    likeness = re.sub(' w:val="(?:1|true|on)"', "", "".join(sorted(seen.values())))
    opening = "".join(xml for xml in kept.values() if xml != "<w:rFonts/>")
    style = Style(label or "other formatting", opening, stands_out=not _EMPHASES.isdisjoint(on))
    return _Look(style, likeness, "w:vanish" in on)


def _with_defaults(styles: str) -> str:
    if "<w:rPrDefault" in styles:
        return styles
    if "<w:docDefaults" in styles:
        return replaced(styles, "w:docDefaults", lambda e: e.holding(f"<w:rPrDefault/>{e.inner}"))
    new = "<w:docDefaults><w:rPrDefault/></w:docDefaults>"
    return replaced(styles, "w:styles", lambda root: root.holding(new + root.inner))


def _field(code: str, result: str = "") -> str:
    name = "".join(code.split()[:1]).upper()
    return "link" if name == "HYPERLINK" else f"{name} field" + f": {result}" * bool(result)


def _text(text: str) -> str:
    text = escape(text)
    if "\n" in text or "\t" in text or "\r" in text:
        text = re.sub("\r?\n|\r", _within_text("w:br"), text).replace("\t", _within_text("w:tab"))
    return text


def _within_text(name: str) -> str:
    return f'</w:t><{name}/><w:t xml:space="preserve">'
