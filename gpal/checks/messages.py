"""A software message's variables and choices, in the forms that are compared."""

import re
from dataclasses import dataclass, field

from gpal.text.markup import CHOICE, PRINTF, Markup, variables

#: The branches that a place is in: the selector of each choice around it, by argument.
Selectors = dict[str, str]

#: What only ICU and Java write: a choice, a typed argument or a doubled apostrophe.
_ICU = re.compile(r"\{\s*+\w++\s*+,\s*+(?:plural|select|number|date|time)|\w''\w")


@dataclass
class Choice:
    """An ICU argument that chooses among branches of text."""

    argument: str
    kind: str
    selectors: list[str] = field(default_factory=list)
    #: The branches that it is in.
    within: Selectors = field(default_factory=dict)


@dataclass
class Message:
    #: Each variable as it is written, under a form that is the same however it is written.
    variables: dict[str, str] = field(default_factory=dict)
    #: The form and place of each use of a variable.
    uses: list[tuple[str, Selectors]] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    #: The variables and braces that an apostrophe turns into plain text.
    escaped: list[Markup] = field(default_factory=list)
    #: It has printf's syntax, and it has a % that is part of no variable.
    is_printf: bool = False
    has_lone_percent: bool = False
    #: A choice is malformed or never closed.
    broken: bool = False


def is_icu(text: str) -> bool:
    """Whether a text is surely in ICU's syntax, where an apostrophe escapes a brace."""
    return "{" in text and bool(_ICU.search(text))


def parse(text: str, language: str | None, *, icu: bool) -> Message:
    """Return the variables and choices of a text. Any text can be parsed."""
    message, unnumbered, at, escaping = Message(), 0, 0, False
    inside: list[Choice] = []
    for piece in variables(text, language):
        written, before, at = piece.written, text[at : piece.start], piece.end
        message.has_lone_percent |= "%" in before
        if escaping and "'" in before:
            before = before.partition("'")[2]
        escaping = icu and written[0] in "{}#" and (len(before) - len(before.rstrip("'"))) % 2 == 1
        if escaping:
            message.escaped.append(piece)
        if head := CHOICE.match(written):
            inside.append(Choice(head["argument"], head["type"], within=_place(inside)))
            message.choices.append(inside[-1])
        elif piece.kind == "branch":
            inside[-1].selectors.append(written.strip("{}").strip())
        elif piece.kind == "end":
            message.broken |= not inside.pop().selectors
        elif piece.kind == "literal":
            message.is_printf |= written == "%%"
        elif not escaping:
            if printf := PRINTF.fullmatch(written):
                message.is_printf = True
                unnumbered += not (printf["position"] or printf["name"])
                form = f"%{printf['position'] or printf['name'] or unnumbered}${printf[3]}"
            elif written == "{}":
                form, unnumbered = f"{{{unnumbered}}}", unnumbered + 1
            elif written == "#":
                form = next(f"{{{c.argument}}}" for c in reversed(inside) if c.kind != "select")
            else:  # Laravel's :Name is :name with a capital
                form = written.lower() if written[0] == ":" else "".join(written.split())
            message.variables.setdefault(form, written)
            message.uses.append((form, _place(inside)))
    message.has_lone_percent |= "%" in text[at:]
    message.broken |= bool(inside)
    return message


def _place(inside: list[Choice]) -> Selectors:
    if not inside or not inside[-1].selectors:
        return {}
    return inside[-1].within | {inside[-1].argument: inside[-1].selectors[-1]}
