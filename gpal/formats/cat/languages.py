"""Language codes as files declare them."""

from collections.abc import Iterable


def tidy(code: str | None) -> str | None:
    """In the usual letter case: zh-Hant-TW."""
    if not code or not code.strip():
        return None
    language, *rest = code.strip().lower().replace("_", "-").split("-")
    cased = (
        part.upper() if len(part) == 2 else part.title() if len(part) == 4 else part
        for part in rest
    )
    return "-".join([language, *cased])


def agree(one: str | None, other: str | None) -> bool:
    """`pt` agrees with `pt-BR`, and `pt-PT` does not. An unknown language agrees with any."""
    if not one or not other:
        return True
    return f"{one}-".startswith(f"{other}-") or f"{other}-".startswith(f"{one}-")


def all_agree(codes: Iterable[str | None]) -> bool:
    known = {code for code in codes if code}
    longest = max(known, key=len, default=None)
    return all(agree(code, longest) for code in known)
