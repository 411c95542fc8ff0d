"""What a translation keeps of its source: its tags and addresses, and its limit on length."""

import re
from collections import Counter

from gpal.checks.translation import Findings, Translation, quoted
from gpal.tags import tag_problems, text_length
from gpal.text.markup import TAG, addresses, tags

_VOID = ("br", "hr", "img")


def check_tags(translation: Translation) -> Findings:
    source, mt, target = translation.source, translation.mt, translation.target
    if "⟦" in source or "⟦" in target:
        for problem in tag_problems(source, mt, target, translation.tags):
            yield problem, f"{problem}."
    if "<" in source:
        yield from _check_html(translation)


def check_length(translation: Translation) -> Findings:
    limit = translation.max_length
    if limit is not None and (length := text_length(translation.target)) > limit:
        yield f"{length}/{limit}", f"The text has {length:,} characters; the limit is {limit:,}."


def check_addresses(translation: Translation) -> Findings:
    wanted, found = _addresses(translation.source), _addresses(translation.target)
    for address in (address for address in wanted if address not in found):
        yield address, f"The address {quoted(address)} is missing or changed."
    if wanted.keys() <= found.keys():
        for address in (address for address in found if address not in wanted):
            yield address, f"The address {quoted(address)} is not in the source."


def _addresses(text: str) -> dict[str, None]:
    return dict.fromkeys(address.written.rstrip("/") for address in addresses(text))


def _check_html(translation: Translation) -> Findings:
    """Tags are compared by name, since an attribute such as `title` is there to be translated."""
    source = tags(translation.source)
    if not (names := {tag["name"].lower() for tag in source}):
        return
    wanted, found = _forms(source, names), _forms(list(TAG.finditer(translation.target)), names)
    missing, added = Counter(wanted) - Counter(found), Counter(found) - Counter(wanted)
    for form in missing:
        yield f"{form} missing", f"The tag {quoted(form)} is missing."
    for form in added:
        yield f"{form} added", f"The tag {quoted(form)} is there more often than in the source."
    if not (missing or added or _stray_end(wanted)) and (end := _stray_end(found)):
        yield f"{end} order", f"The tag {quoted(end)} is out of order."


def _stands_alone(tag: re.Match[str]) -> bool:
    return tag["rest"].endswith("/") or tag["name"].lower() in _VOID


def _forms(found: list[re.Match[str]], names: set[str]) -> list[str]:
    """Return the tags of these names, without their attributes."""
    return [
        f"<{tag['end']}{tag['name'].lower()}{'/' * _stands_alone(tag)}>"
        for tag in found
        if tag["name"].lower() in names
    ]


def _stray_end(forms: list[str]) -> str | None:
    """Return the first end tag that does not close the innermost open one."""
    opened: list[str] = []
    for form in forms:
        if form.startswith("</"):
            if not opened or opened.pop() != form.replace("/", ""):
                return form
        elif not form.endswith("/>"):
            opened.append(form)
    return None
