"""The text that a reader sees in HTML, as paragraphs, and the changes that translate it."""

import html
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, groupby, pairwise

from gpal.formats.cat.markup import Patch
from gpal.formats.documents.model import Inline, InlineKind, Paragraph, Run, markup_of
from gpal.formats.documents.text.document import spliced
from gpal.formats.documents.text.elements import ElementTag, runs_of
from gpal.formats.documents.text.html_tokens import INLINE, VOID, Token, tokens_of
from gpal.formats.documents.text.templates import Template, is_value

_ATTRIBUTE = re.compile(r"""[\s/]*([^\s/>=]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")
_SEEN_ATTRIBUTES = re.compile(
    r"abbr|alt|label|placeholder|summary|title"
    r"|aria-(?:label|(?:role)?description|placeholder|valuetext)"
)
_SEEN_METADATA = re.compile(r"(?i)(?:og:|twitter:)?(?:title|description|image:alt)|keywords")
#: Words of a sentence, or texts of their own. Custom elements have a hyphen, and Word's a colon.
_ITEM = re.compile(r"a|button|label|output|.*[-:].*")
_UNSEEN = ("script", "style")
_SPACE = re.compile(r"[ \t\r\n\f]+")
#: Where white space is kept, a line ends a sentence.
_LINE_BREAK = re.compile(r"(?P<wall>[\r\n]\s*)")
#: Also WordPress's shortcodes: [/row], [vc_row], [caption id="7"], but not [sic].
_POST_CODE = re.compile(
    rf"{_LINE_BREAK.pattern}|\[(?:/[a-z][\w-]*+|[a-z]++[_-][\w-]++(?:\s[^\[\]]*+)?"
    r"|[a-z]++\s[\w-]++=[^\[\]]*+)\]"
)


class HtmlText:
    """A page or a part of one. A paragraph's key is where it starts: "line:column".

    In a WordPress post, `is_post`, a line is a paragraph and shortcodes are not text.
    """

    def __init__(self, text: str, *, is_post: bool = False) -> None:
        self._text, self._is_post = text, is_post
        self._template = Template(text)
        self.tokens = tokens_of(self._template.masked)
        #: The changes within tags, in order. The paragraphs round them are written with them.
        self._in_tags: list[Patch] = []

    def paragraphs(self) -> Iterator[Paragraph]:
        for is_inline, tokens in self._stretches():
            if is_inline and any(map(self._is_work, tokens)):
                yield Paragraph(_key(tokens[0]), list(runs_of(list(self._pieces(tokens)))))
            for token in tokens:
                for name in _seen_attributes(token):
                    note = f"The {name} of <{token.name}>"
                    yield Paragraph(f"{_key(token)}:{name}", self._value(token, name), note)

    def translated(self, runs: Mapping[str, Sequence[Run]], in_tags: Sequence[Patch] = ()) -> str:
        """Return the HTML with these paragraphs' runs, and with further changes within tags."""
        self._in_tags = sorted([*in_tags, *self._attribute_patches(runs)])
        parts = [self._text[: self.tokens[0].start if self.tokens else None]]
        for is_inline, tokens in self._stretches():
            if is_inline and (own := runs.get(_key(tokens[0]))) is not None:
                parts.append(markup_of(map(self._with_new_tags, own), self._written))
            else:
                parts.append(self._markup(tokens[0].start, tokens[-1].end))
        return "".join(parts)

    def set_attribute(self, tag: Token, name: str, value: str) -> Iterator[Patch]:
        """Yield the change that gives a start tag's attribute this value, unless code sets it."""
        if not (old := self._attribute(tag, name)):
            at = tag.start + 1 + len(tag.name)
            yield at, at, f' {name}="{html.escape(value)}"'
        elif not self._template.code_in(*old.span()):
            yield _with_value(old, [Run(value)])

    def _attribute(self, tag: Token, name: str) -> re.Match[str] | None:
        found = _ATTRIBUTE.finditer(self._template.masked, tag.start + 1 + len(tag.name), tag.end)
        return next((each for each in found if each[1].lower() == name), None)

    def _value(self, tag: Token, name: str) -> list[Run]:
        found = self._attribute(tag, name)
        if not (found and self._template.code_in(*found.span(2))):
            return [Run(_SPACE.sub(" ", tag.attributes[name] or ""))]
        is_quoted = found[2][0] in "'\""
        start, end = found.start(2) + is_quoted, found.end(2) - is_quoted
        return list(self._with_code(start, end, self._collapsed))

    def _stretches(self) -> Iterator[tuple[bool, list[Token]]]:
        """Yield the tokens in groups, and whether each is a paragraph or stands between two."""
        for is_inline, group in groupby(self.tokens, _is_inline):
            tokens = list(group)
            yield from self._items(tokens) if is_inline else [(False, tokens)]

    def _items(self, tokens: list[Token], levels: int = 5) -> Iterator[tuple[bool, list[Token]]]:
        """Part links, buttons and the like that no sentence holds, as in a menu."""
        edges, depth = list[int](), 0
        for at, token in enumerate(tokens if levels else ()):
            if _ITEM.fullmatch(token.name):
                before, depth = depth, max(0, depth + (1 if token.kind == "start" else -1))
                edges += [at] * (0 in (before, depth))
            elif not depth and self._has_words(token):
                edges = []
                break
        if not edges:
            yield from [(True, tokens)] * bool(tokens)
            return
        for last, edge in pairwise([-1, *edges]):
            yield from self._items(tokens[last + 1 : edge], levels - 1)
            yield False, [tokens[edge]]
        yield from self._items(tokens[edges[-1] + 1 :], levels - 1)

    def _is_work(self, token: Token) -> bool:
        return token.kind == "text" and token.is_translated and bool(self._prose(token).strip())

    def _has_words(self, token: Token) -> bool:
        return self._is_work(token) and any(map(str.isalpha, html.unescape(self._prose(token))))

    def _prose(self, token: Token) -> str:
        edges = [token.start, *chain(*self._template.code_in(token.start, token.end)), token.end]
        return "".join(self._text[start:end] for start, end in list(pairwise(edges))[::2])

    def _pieces(self, tokens: list[Token]) -> Iterator[ElementTag | Run]:
        def is_kept_whole(token: Token) -> bool:
            return not token.is_translated or (token.is_foreign and not self._is_work(token))

        for is_kept, group in groupby(tokens, is_kept_whole):
            some = list(group)
            if is_kept:
                is_word = any(each.kind == "text" and not each.is_translated for each in some)
                is_seen = is_word and some[0].name not in _UNSEEN
                kind = InlineKind.WORD if is_seen else InlineKind.MARK
                # One with translate="yes" inside is in parts, which must stay in order.
                names = [each.name for each in some if each.kind == "end"]
                is_part = some[0].name not in names and some[0].name not in VOID
                yield self._inline(kind, some[0].start, some[-1].end, is_ordered=is_part)
            else:
                yield from self._tokens(some)

    def _tokens(self, tokens: list[Token]) -> Iterator[ElementTag | Run]:
        for token in tokens:
            written, extent = self._text[token.start : token.end], (token.start, token.end)
            if token.kind == "text":
                is_spaced = self._is_post or token.is_preformatted
                yield from self._with_code(*extent, self._lines if is_spaced else self._collapsed)
            elif token.kind == "remark":
                yield self._inline(InlineKind.MARK, *extent, is_ordered=True)
            elif token.name in ("br", "wbr"):
                yield self._inline(InlineKind.BREAK, *extent)
            elif token.kind == "other":
                yield self._inline(InlineKind.WORD, *extent, is_ordered=True)
            elif token.name in VOID:
                yield self._inline(InlineKind.MARK, *extent)
            else:
                yield ElementTag(token.name, token.kind == "end", written, token.start)

    def _with_code(
        self, at: int, end: int, texts: Callable[[int, int], Iterator[Run]]
    ) -> Iterator[Run]:
        """Yield an inline for each piece of code in a stretch, and `texts` of what is round it."""
        for first, last in self._template.code_in(at, end):
            yield from texts(at, first)
            is_ordered = not is_value(self._text[first:last])
            yield self._inline(InlineKind.WORD, first, last, is_ordered=is_ordered)
            at = last
        yield from texts(at, end)

    def _collapsed(self, start: int, end: int) -> Iterator[Run]:
        yield Run(html.unescape(_SPACE.sub(" ", self._text[start:end])))

    def _lines(self, at: int, end: int) -> Iterator[Run]:
        for code in (_POST_CODE if self._is_post else _LINE_BREAK).finditer(self._text, at, end):
            yield Run(html.unescape(self._text[at : code.start()]))
            kind = InlineKind.WALL if code["wall"] else InlineKind.MARK
            yield self._inline(kind, *code.span(), is_ordered=not code["wall"])
            at = code.end()
        yield Run(html.unescape(self._text[at:end]))

    def _inline(self, kind: InlineKind, start: int, end: int, *, is_ordered: bool = False) -> Run:
        written = self._text[start:end]
        return Run("", inline=Inline(kind, written, written, is_ordered, start))

    def _attribute_patches(self, runs: Mapping[str, Sequence[Run]]) -> Iterator[Patch]:
        for token in self.tokens:
            for name in _seen_attributes(token):
                own = runs.get(f"{_key(token)}:{name}")
                if own is not None and (old := self._attribute(token, name)):
                    yield _with_value(old, own)

    def _markup(self, start: int, end: int) -> str:
        """Return a stretch of the HTML with the changes within its tags."""
        first, last = (bisect_left(self._in_tags, (at,)) for at in (start, end))
        return spliced(self._text, self._in_tags[first:last], start, end)

    def _with_new_tags(self, run: Run) -> Run:
        spans = (
            each._replace(opening=self._markup(each.place, each.place + len(each.opening)))
            for each in run.spans
        )
        return run._replace(spans=tuple(spans))

    def _written(self, run: Run) -> str:
        if run.inline and run.inline.markup:
            return self._markup(run.inline.place, run.inline.place + len(run.inline.markup))
        return _escaped(run.text)


def _key(token: Token) -> str:
    return "{}:{}".format(*token.place)


def _is_inline(token: Token) -> bool:
    if token.kind in ("start", "end"):
        is_kept = token.is_foreign or (not token.is_translated and token.name in _UNSEEN)
        return token.name in INLINE or is_kept or bool(_ITEM.fullmatch(token.name))
    return token.name != "!"


def _seen_attributes(token: Token) -> list[str]:
    if not token.attributes or not token.is_translated or token.name == "link":
        return []
    get = token.attributes.get
    names = [name for name in reversed(token.attributes) if _SEEN_ATTRIBUTES.fullmatch(name)]
    if token.name == "input" and (get("type") or "").lower() in ("button", "reset", "submit"):
        names.append("value")
    if token.name == "meta" and _SEEN_METADATA.fullmatch(get("name") or get("property") or ""):
        names.append("content")
    return [name for name in names if get(name)]


def _with_value(attribute: re.Match[str], runs: Sequence[Run]) -> Patch:
    mark = "'" if (attribute[2] or "").startswith("'") else '"'
    value = "".join(
        (run.inline and run.inline.markup) or _escaped(run.text).replace(mark, html.escape(mark))
        for run in runs
    )
    return attribute.end(1), attribute.end(), f"={mark}{value}{mark}"


def _escaped(text: str) -> str:
    return html.escape(text, quote=False).replace("\xa0", "&nbsp;")
