"""The names of conditions. A condition is an MT engine, or working from scratch."""

from gpal.errors import InputError
from gpal.names import name_key
from gpal.normal_forms import single_spaced

#: Translating with no MT.
SCRATCH = "scratch"
#: What an MT is called in a comparison if its file named no engine.
UNNAMED = "mt"
#: In characters.
LONGEST_NAME = 60

_SCRATCH_KEYS = {
    *(SCRATCH, "fromscratch", "translationfromscratch", "translatedfromscratch"),
    *("translatefromscratch", "nomt", "withoutmt", "unaided"),
}


def condition_name(text: str) -> str:
    """Return the name with its spacing tidied, or `SCRATCH` for any plain spelling of that."""
    is_scratch = name_key(text).replace("-", "").replace("_", "") in _SCRATCH_KEYS
    return SCRATCH if is_scratch else single_spaced(text)


def condition_key(text: str) -> str:
    """Return what is the same in all spellings of a condition: "DeepL", "deepl", "Deep L"."""
    return name_key(condition_name(text))


def checked_engine(text: str) -> str:
    """Return an engine's name, as someone typed it."""
    name = condition_name(text)
    if name == SCRATCH:
        raise InputError(
            "“scratch” is not an engine. To import times from scratch, write “scratch” in their "
            "rows, under “condition”."
        )
    if not condition_key(name) or len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(f"An engine needs a name of 1 to {LONGEST_NAME} printable characters.")
    return name
