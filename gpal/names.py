"""People's names."""

from gpal.normal_forms import folded


def name_key(name: str) -> str:
    """Return what is the same in spellings of a name that differ by case, spacing or form."""
    return "".join(folded(name).split())
