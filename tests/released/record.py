"""Compares what gpal offers now with the record of what a release offered.

`surface.json` is what the `observe` functions in `commands`, `routes` and `python_api` returned for
commit 62d8a69, less the names and keys that no released manual shows. These tests import only
gpal's public names, so that they hold however its modules are arranged.
"""

import json
from collections import defaultdict
from pathlib import Path

RECORD = json.loads(Path(__file__).with_name("surface.json").read_text(encoding="utf-8"))
_TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


def types_in(value):
    """The JSON types at each path in a value, such as `{"$.rows[].mean": "null|number"}`.

    Strings and nulls in arrays are left out: warnings, and gaps in a curve, depend on the model.
    """
    found = defaultdict(set)

    def visit(path, value):
        found[path].add(_TYPES[type(value)])
        if isinstance(value, dict):
            for key, item in value.items():
                visit(f"{path}.{key}", item)
        elif isinstance(value, list):
            for item in value:
                if not isinstance(item, str | None):
                    visit(f"{path}[]", item)

    visit("$", value)
    return {path: "|".join(sorted(types)) for path, types in found.items()}


def breaks(then, now, path=()):
    """A line for each thing in `then` that has gone from `now`, or changed incompatibly."""
    place = " > ".join(path)
    if isinstance(then, dict) and isinstance(now, dict):
        lines = [f"{place} > {key} is gone" for key in then if key not in now]
        for key in then:
            if key in now:
                lines += breaks(then[key], now[key], (*path, key))
        return lines
    return [] if _is_compatible(path[-1], then, now) else [f"{place} was {then!r}, and is {now!r}"]


def _is_compatible(key, then, now):
    if key == "required":
        return set(now) <= set(then)
    if key.startswith("$"):  # a null in the record shows only that the key was there
        return then == "null" or set(now.split("|")) <= _with_integers(then)
    if key == "accepts":
        return _with_integers(then) <= _with_integers(now)
    if key != "default" and isinstance(then, list) and isinstance(now, list):
        return [item for item in now if item in then] == then
    return then == now


def _with_integers(types):
    names = set(types.split("|"))
    return names | {"integer"} if "number" in names else names
