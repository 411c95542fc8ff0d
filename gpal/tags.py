"""Inline codes, as they travel in plain text: ⟦1⟧a pair⟦/1⟧, and ⟦2/⟧ on its own."""

import re
from collections import Counter

PLACEHOLDER = re.compile(r"⟦(?:/[0-9]+|[0-9]+/?)⟧")


def strip_tags(text: str) -> str:
    """A lone code may be a line break or a variable, so it parts words. A pair's ends do not."""
    if "⟦" not in text:
        return text
    return PLACEHOLDER.sub(lambda tag: " " if tag[0].endswith("/⟧") else "", text)


def tag_problems(source: str, mt: str, post_edit: str) -> list[str]:
    """In words. A post-edit needs every code of the source, and may keep those of the MT."""
    needed, present = Counter(PLACEHOLDER.findall(source)), PLACEHOLDER.findall(post_edit)
    allowed = needed | Counter(PLACEHOLDER.findall(mt))
    problems = [f"{tag} is missing" for tag in needed - Counter(present)]
    for tag in Counter(present) - allowed:
        problems.append(f"{tag} is repeated" if tag in allowed else f"{tag} is not in the source")
    opened: list[str] = []
    for tag in present:
        if tag.startswith("⟦/"):
            if not opened or opened.pop() != tag.replace("/", ""):
                return problems or [f"{tag} is out of order"]
        elif not tag.endswith("/⟧"):
            opened.append(tag)
    return problems or [f"{tag} is never closed" for tag in opened]
