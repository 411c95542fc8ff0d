"""A translation has the variables of its source, and the branches that its language needs."""

import re
from itertools import islice

from gpal.checks.locales import plural_categories
from gpal.checks.messages import Choice, Message, Selectors, is_icu, parse
from gpal.checks.translation import Findings, Translation, quoted

_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
#: The selectors that stand for a target's in a source that lacks it, best first.
_COUNTERPARTS = {"=1": ("one", "other"), "one": ("=1", "other"), "zero": ("=0",), "=0": ()}
#: The most branches of one message whose variables are compared.
_MOST_BRANCHES = 100


def check_variables(translation: Translation) -> Findings:
    icu, language = is_icu(translation.source), translation.target_lang
    source = parse(translation.source, translation.source_lang, icu=icu)
    target = parse(translation.target, language, icu=icu or is_icu(translation.target))
    if source.broken:
        return
    if slips := dict(_apostrophes(source, target)):
        yield from slips.items()
    elif target.broken:
        yield "syntax", "A plural or select is malformed: check its braces and keywords."
    else:
        changed = list(_compare_variables(source, target, translation.target))
        yield from changed or _compare_branches(source, target, language)
        yield from _compare_choices(source, target, language)
        if not changed and source.is_printf and target.has_lone_percent > source.has_lone_percent:
            yield "%", "A per cent sign must be doubled here: %%."


def _apostrophes(source: Message, target: Message) -> Findings:
    """Find what an apostrophe escapes by mistake, as in d'{name}."""
    for piece in target.escaped:
        syntax = piece.written if piece.kind == "variable" else piece.written[0]
        if not source.escaped or piece.kind != "variable" or syntax in source.variables.values():
            advice = "Write ’ or two apostrophes."
            yield f"'{syntax}", f"The apostrophe before {quoted(syntax)} makes it text. {advice}"


def _compare_variables(source: Message, target: Message, text: str) -> Findings:
    # With no space before it, as in Japanese, :name or @name is not found as a variable.
    missing = [
        form
        for form, written in source.variables.items()
        if form not in target.variables
        and not (form[0] in ":@" and re.search(f"{written}(?![A-Za-z0-9_])", text))
    ]
    added = [form for form in target.variables if form not in source.variables]
    lost, new = [source.variables[f] for f in missing], [target.variables[f] for f in added]
    # One unnumbered variable that is lost renumbers the rest, which are not at fault.
    if moved := set(lost) & set(new):
        if sorted(lost) == sorted(new):
            yield "order", "The variables have changed places. Number them to reorder: %2$s, %1$d."
            return
        for written in moved:
            for _ in range(min(lost.count(written), new.count(written))):
                lost.remove(written)
                new.remove(written)
    if len(lost) == len(new) == 1:
        yield f"{lost[0]} {new[0]}", f"The variable {quoted(lost[0])} has become {quoted(new[0])}."
        return
    for written in lost:
        yield written, f"The variable {quoted(written)} is missing."
    signs = {written[0] for written in source.variables.values()}
    for written in new:
        # Prose can have these signs too, so they count only in a message that uses them.
        if written[0] not in "%:@$" or "{" in written or written[0] in signs:
            yield written, f"The variable {quoted(written)} is not in the source."


def _compare_branches(source: Message, target: Message, language: str | None) -> Findings:
    """Find the variables that the target has, but not in a branch where the source shows them."""
    known = {(choice.argument, each) for choice in source.choices for each in choice.selectors}
    branches = ((choice, each) for choice in target.choices for each in choice.selectors)
    for choice, selector in islice(branches, _MOST_BRANCHES):
        place = choice.within | {choice.argument: selector}
        original = _counterpart(place, known)
        if original is None:
            continue
        present = {
            form for form, at in target.uses if all(place.get(a, at[a]) == at[a] for a in at)
        }
        # A branch for one or two numbers can spell them out.
        present |= {f"{{{a}}}" for a in place if _is_specific(place[a], choice.kind, language)}
        for form, at in source.uses:
            if form[0] == "{" and form not in present and at.items() <= original.items():
                name = quoted(source.variables[form])
                message = f"The variable {name} is missing from the branch {quoted(selector)}."
                yield f"{form} {selector}", message


def _counterpart(place: Selectors, known: set[tuple[str, str]]) -> Selectors | None:
    """Return the source's branches for a place in the target, or None if it has no such case."""
    found = {}
    for argument, selector in place.items():
        options = selector, *_COUNTERPARTS.get(selector, ["other"])
        if not (fitting := [each for each in options if (argument, each) in known]):
            return None
        found[argument] = fitting[0]
    return found


def _is_specific(selector: str, kind: str, language: str | None) -> bool:
    numbers = _categories(kind, language).get(selector, ())
    return selector != "other" and len(numbers) <= 2


def _compare_choices(source: Message, target: Message, language: str | None) -> Findings:
    wanted = {(choice.argument, choice.kind): choice for choice in source.choices}
    found = {(choice.argument, choice.kind) for choice in target.choices}
    for argument, kind in (each for each in wanted if each not in found):
        # A language with one form, such as Japanese, needs no plural.
        if kind == "select" or len(_categories(kind, language)) != 1:
            yield f"{argument} {kind}", f"The {kind} on {quoted(argument)} is missing."
    known = {choice.argument for choice in source.choices}
    known |= {form.strip("{}").partition(",")[0] for form in source.variables}
    for choice in target.choices:
        name = f"The {choice.kind} on {quoted(choice.argument)}"
        if choice.argument not in known:
            yield f"{choice.argument} {choice.kind}", f"{name} is not in the source."
            continue
        lacking, unknown = _branches(choice, wanted.get((choice.argument, choice.kind)), language)
        if lacking:
            yield f"{choice.argument} lacks", f"{name} needs a branch for: {', '.join(lacking)}."
        if unknown:
            yield f"{choice.argument} has", f"{name} has an unknown keyword: {', '.join(unknown)}."


def _branches(
    choice: Choice, original: Choice | None, language: str | None
) -> tuple[list[str], list[str]]:
    """Return the selectors that a choice lacks, and those that it must not have."""
    present = dict.fromkeys(choice.selectors)
    if choice.kind == "select":
        needed = dict.fromkeys(original.selectors if original else ["other"])
        unknown = [each for each in present if original and each not in needed]
    else:
        categories = _categories(choice.kind, language).items()
        uncovered = (name for name, ns in categories if any(f"={n}" not in present for n in ns))
        needed = dict.fromkeys([*uncovered, "other"])
        unknown = [each for each in present if each not in _CATEGORIES and each[0] != "="]
    return [each for each in needed if each not in present], unknown


def _categories(kind: str, language: str | None) -> dict[str, set[int]]:
    return plural_categories(language, ordinal=kind == "selectordinal")
