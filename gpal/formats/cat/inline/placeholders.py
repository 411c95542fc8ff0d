"""Native inline codes to the numbered placeholders that a translator sees, and back."""

import html
import re
from collections.abc import Callable, Hashable, Iterable

from gpal.formats.cat.inline.codes import Annotation, Code, CodeRole
from gpal.formats.cat.inline.content import InlineContent
from gpal.tags import FIXED_ORDER, PLACEHOLDER, PROTECTED

_LONGEST_DESCRIPTION = 80
_MEMOQ_CODE = re.compile(r'</?mq:[\w-]+ (?:displaytext|val)="([^"]+)"')
# From the surest sign that two codes are the same to the weakest. Some tools number the target's
# codes afresh, and some translate what is inside a code.
_LIKENESSES: tuple[Callable[[Code], Hashable], ...] = (
    lambda code: (code.id, code.native),
    lambda code: code.native,
    lambda code: code.id,
)


class Placeholders:
    """The numbering of one segment's codes: the source's first, then those of each translation."""

    __slots__ = ("_codes", "_count", "_names")

    def __init__(self) -> None:
        #: The first code to get each placeholder.
        self._codes: dict[str, Code] = {}
        self._names: dict[Code, str] = {}
        self._count = 0

    def show(self, content: InlineContent) -> str:
        """Return the text with placeholders, giving numbers to the codes that have none yet."""
        if any(code not in self._names for code in content.codes):
            first = not self._codes
            new = content.codes if first else self._recognise(content.codes)
            overlapping = _overlapping(content.codes)
            # A translation's own codes keep their numbers when the translator moves them.
            for code in new if first else sorted(new, key=lambda each: (each.id, each.native)):
                if code not in self._names:
                    self._number(code, paired=code.wraps or code not in overlapping)
        return "".join(
            each if isinstance(each, str) else self._names[each] for each in content.pieces
        )

    def tags(self, source: InlineContent) -> dict[str, str]:
        """Return what each placeholder stands for, and the rules that the source's codes set."""
        tags = {name: _describe(code) for name, code in self._codes.items()}
        if source.codes:
            sequences = [*_fixed_sequences(source.codes), self._isolated(source.codes)]
            rules = {
                FIXED_ORDER: [each for each in sequences if len({*map(_span, each)}) > 1],
                PROTECTED: [[c, c.partner] for c in source.codes if c.protects and c.partner],
            }
            for rule, groups in rules.items():
                if groups:
                    tags[rule] = " ".join("".join(map(self._names.__getitem__, g)) for g in groups)
        return tags

    def with_own_locked_content(
        self, post_edit: str, source: InlineContent, target: InlineContent
    ) -> str:
        """Return a post-edit of a literal reading with the target's copies alone."""
        if not target.literal:
            return post_edit
        locked = ([self._names[c] for c in each.codes if c.locked] for each in (source, target))
        copies, owns = locked
        spare = [name for name in owns if name not in copies and name not in post_edit]
        extra = [name for name in copies if name not in owns and name in post_edit]
        too_many = len(extra) - len(spare) - max(len(copies) - len(owns), 0)
        # With both of its placeholders left in, the content would be delivered twice.
        for name in extra[::-1][: max(too_many, 0)]:
            post_edit = re.sub(f" ?{name}", "", post_edit)
        return post_edit

    def needed(self, source: InlineContent) -> list[Code]:
        """Return the source's elements that the file needs in the target, whatever the MT has."""
        undeletable = [code for code in source.codes if code.needed]
        return [code for code in undeletable + self._isolated(source.codes) if code.element]

    def mend(self, post_edit: str, target: InlineContent, owed: Iterable[Code] = ()) -> list[str]:
        """Return the post-edit's text and placeholders in turn, such that they make a valid target.

        `owed` are codes of the source to treat as if the target had them.
        """
        pieces = split(post_edit, known=self._codes.__contains__)
        held = {self._names[code] for code in (*target.codes, *owed)}
        given = set(pieces)
        lost = [
            name for name in self._codes if name not in given and self._is_due(name, held, given)
        ]
        first = [name for name in lost if self._is_loose(name, CodeRole.OPENS)]
        pieces = nest([*first, *pieces, *(name for name in lost if name not in first)])
        # The ends of spans that cross segments stay in order, or the spans would not nest.
        present = set(pieces)
        codes = self._isolated(self._codes[name] for name in self._codes if name in present)
        isolated = dict.fromkeys(self._names[code] for code in codes)
        in_order = iter(isolated)
        pieces = [next(in_order) if piece in isolated else piece for piece in pieces]
        # Overlapping pairs are shown as standalone codes, but must still open before they close.
        places = {name: place for place, name in enumerate(pieces) if name in self._codes}
        for name, place in places.items():
            if self._is_loose(name, CodeRole.OPENS) and (partner := self._codes[name].partner):
                other = places.get(self._names[partner], place)
                if other < place:
                    pieces[other], pieces[place] = pieces[place], pieces[other]
        return pieces

    def restore(
        self, pieces: list[str], target: InlineContent, escape: Callable[[str], str]
    ) -> str:
        """Return XML, with the target's own form of a code if it has one: it may be localised."""
        own = {self._names[code]: code for code in target.codes}
        codes = self._codes | {
            name: code for name, code in own.items() if (other_half(name) or name) in own
        }
        parts = [(codes[each].xml, "") if each in codes else ("", each) for each in pieces]
        for annotation in reversed(target.annotations):
            _annotate(parts, annotation)
        return "".join(xml + escape(text) for xml, text in parts)

    def _isolated(self, codes: Iterable[Code]) -> list[Code]:
        """Return the halves of pairs whose other halves are in other segments."""
        halves = (
            c for c in codes if c.isolated or (c.role is not CodeRole.ALONE and not c.partner)
        )
        return [code for code in halves if not other_half(self._names[code])]

    def _is_loose(self, name: str, role: CodeRole) -> bool:
        code = self._codes[name]
        return not other_half(name) and (code.isolated or code.role) is role

    def _is_due(self, name: str, held: set[str], given: set[str]) -> bool:
        """Whether a code that the post-edit lacks has to be put back."""
        code = self._codes[name]
        if (code.needed or code.isolated) and name in held:
            return True
        if code.role is CodeRole.ALONE or other_half(name):
            return False
        # Half of a pair, which cannot go while the other half stays, here or in another segment.
        return self._names[code.partner] in given if code.partner else name in held

    def _number(self, code: Code, *, paired: bool) -> None:
        self._count += 1
        names = {code: f"⟦{self._count}/⟧"}
        if paired and code.partner:
            opens, closes = (code, code.partner)[:: 1 if code.role is CodeRole.OPENS else -1]
            names = {opens: f"⟦{self._count}⟧", closes: f"⟦/{self._count}⟧"}
        self._names |= names
        self._codes |= {name: each for each, name in names.items()}

    def _recognise(self, codes: list[Code]) -> list[Code]:
        """Give known codes their placeholders, and return the rest."""
        free = dict(self._codes)
        # A closing code follows its partner, as closing codes tend to look alike.
        for followers in (False, True):
            for likeness in _LIKENESSES:
                alike: dict[Hashable, list[str]] = {}
                for name, known in reversed(free.items()):
                    if key := likeness(known):
                        alike.setdefault((known.role, key), []).append(name)
                for code in codes:
                    follows = code.role is CodeRole.CLOSES and code.partner is not None
                    if code in self._names or (follows and (code.wraps or not followers)):
                        continue
                    names = alike.get((code.role, likeness(code)))
                    if names and names[-1] in free and (other_half(names[-1]) or not code.wraps):
                        self._adopt(code, names.pop(), free)
                if all(code in self._names for code in codes):
                    return []
        return [code for code in codes if code not in self._names]

    def _adopt(self, code: Code, name: str, free: dict[str, Code]) -> None:
        known = free[name]
        if code.partner and code.partner not in self._names:
            if not known.partner or (partner := self._names[known.partner]) not in free:
                return
            self._names[code.partner] = partner
            del free[partner]
        self._names[code] = name
        del free[name]


def other_half(placeholder: str) -> str | None:
    """Return ⟦/1⟧ for ⟦1⟧ and the reverse; nothing for a standalone code."""
    if placeholder.endswith("/⟧"):
        return None
    return f"⟦{placeholder[2:]}" if placeholder.startswith("⟦/") else f"⟦/{placeholder[1:]}"


def split(text: str, known: Callable[[str], bool]) -> list[str]:
    """Return text and placeholders in turn, without unknown or repeated placeholders."""
    pieces, seen, position = [], set(), 0
    for match in PLACEHOLDER.finditer(text):
        pieces.append(text[position : match.start()])
        if known(match[0]) and match[0] not in seen:
            pieces.append(match[0])
            seen.add(match[0])
        position = match.end()
    return [*pieces, text[position:]]


def nest(pieces: list[str]) -> list[str]:
    """Close each pair no later than the one around it, and drop an end that has no start."""
    nested: list[str] = []
    ends: list[str] = []
    for piece in pieces:
        if not PLACEHOLDER.fullmatch(piece) or not (other := other_half(piece)):
            nested.append(piece)
        elif other.startswith("⟦/"):
            nested.append(piece)
            ends.append(other)
        elif piece in ends:
            depth = ends.index(piece)
            nested += reversed(ends[depth:])
            del ends[depth:]
    return nested + ends[::-1]


def _annotate(parts: list[tuple[str, str]], annotation: Annotation) -> None:
    """Mark the same words again, in parts of XML and text. Failing that, mark the whole segment.

    A term is dropped instead, since it would be wrong.
    """
    opening, words, closing = annotation.opening, annotation.text, annotation.closing
    for place, (_, text) in enumerate(parts if words else ()):
        before, found, after = text.partition(words)
        if found:
            marked = [("", before), (opening, ""), ("", words), (closing, ""), ("", after)]
            parts[place : place + 1] = marked
            return
    if opening and closing and not words:
        parts.insert(0, (opening + closing, ""))
    elif not (annotation.is_term and opening and closing):
        parts[:] = [(opening, ""), *parts, (closing, "")]


def _fixed_sequences(codes: list[Code]) -> list[list[Code]]:
    """Return XLIFF 2's non-reorderable sequences. Each starts at `canReorder="firstNo"`."""
    sequences: list[list[Code]] = []
    for code in codes:
        if code.role is CodeRole.CLOSES and code.partner:
            next((each for each in sequences if code.partner in each), []).append(code)
        elif code.reorder == "no" and sequences:
            sequences[-1].append(code)
        elif code.reorder in ("firstNo", "no"):
            sequences.append([code])
    return sequences


def _span(code: Code) -> Code:
    return code.partner if code.partner and code.role is CodeRole.CLOSES else code


def _overlapping(codes: list[Code]) -> set[Code]:
    """Return both halves of each pair that crosses another."""
    inside: list[Code] = []
    crossing: list[Code] = []
    for code in codes:
        if code.partner and code.role is CodeRole.OPENS:
            inside.append(code)
        elif code.partner:
            depth = inside.index(code.partner)
            if depth < len(inside) - 1:
                crossing += inside[depth:]
            del inside[depth]
    return {each for code in crossing for each in (code, code.partner) if each}


def _describe(code: Code) -> str:
    # memoQ wraps a code in markup of its own, and writes "{}" for bold and the like.
    wrapped = _MEMOQ_CODE.match(code.native)
    native = html.unescape(wrapped[1]) if wrapped else code.native
    return shortened(native if native.strip() not in ("", "{}") else code.kind)


def shortened(description: str) -> str:
    """Return what a placeholder stands for, on one short line."""
    text = " ".join(description.split())
    return text if len(text) <= _LONGEST_DESCRIPTION else text[: _LONGEST_DESCRIPTION - 1] + "…"
