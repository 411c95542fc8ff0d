"""Write the manual's pages of commands and routes from the code: `make docs`."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from typer.main import get_command

from gpal.cli import COMMANDS, app
from gpal.learning.models.catalogue import TEXT_KERNELS
from gpal.web.api.app import api

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
NOTE = "`make docs` writes this page from the code."
KERNELS = "see [the list](../research/text-kernels.md)"
CALLERS = {"translators": "For the whole team", "managers": "For managers", None: "For anyone"}


def commands():
    group = get_command(app)
    return {name: group.get_command(None, name) for name in COMMANDS}


def commands_page():
    """Return each command with its own options, and then the options that several share."""
    found, users = commands(), defaultdict(list)
    for name, command in found.items():
        for parameter in command.params:
            users[_parameter(command, parameter)].append(name)
    shared = defaultdict(list)
    for line, names in users.items():
        if len(names) > 1 and line.startswith("- `--"):
            shared[tuple(names)].append(line)
    elsewhere = {line for lines in shared.values() for line in lines}

    blocks = [
        "# Commands",
        f"{NOTE} Most commands also take [shared options](#shared-options). "
        "[For programs](programs.md#commands) gives their output.",
    ]
    for name, command in found.items():
        own = [_parameter(command, each) for each in command.params]
        lines = "\n".join(line for line in own if line not in elsewhere)
        blocks += [f"## gpal {name}", command.help, lines]
    blocks.append("## Shared options")
    for names, lines in sorted(shared.items(), key=lambda item: -len(item[0])):
        others = [name for name in found if name not in names]
        who = f"all but {_code(others)}" if len(others) < len(names) / 2 else _code(names)
        blocks += [f"For {who if others else 'every command'}:", "\n".join(lines)]
    return _page(blocks)


def _parameter(command, parameter):
    context = command.context_class(command)
    if parameter.param_type_name == "argument":
        usage = parameter.metavar
    else:
        usage = parameter.get_help_record(context)[0].replace("<str>", "TEXT")
        usage = re.sub(r"<(int|float)( range)?>", "N", usage).replace("<", "").replace(">", "")
    notes = ["required"] if parameter.required and usage.startswith("--") else []
    if parameter.default is not None and parameter.default is not False:
        notes.append(f"default `{parameter.default}`")
    remark = f" ({', '.join(notes)})" if notes else ""
    meaning = (parameter.help or "").replace("*", r"\*").replace(", ".join(TEXT_KERNELS), KERNELS)
    return f"- `{usage}`{remark}" + (meaning and f": {meaning}")


def routes_page():
    """Return each route with its fields. An object that occurs in several places is listed once."""
    description = api.openapi()
    objects = _Objects(description)
    sections = {tag: [] for tag in CALLERS}
    for path, methods in description["paths"].items():
        for method, route in methods.items():
            sections[route.get("tags", [None])[0]].append(_route(method, path, route, objects))
    blocks = [
        "# Routes",
        f"{NOTE} Paths are under `/api/v1`. [For programs](programs.md#http) explains signing in, "
        "claims and errors, and `GET /api/v1/openapi.json` gives every type and bound. Fields in "
        "brackets belong to the object, or list of objects, before them.",
    ]
    for tag, lines in sections.items():
        blocks += [f"## {CALLERS[tag]}", "\n".join(lines)]
    return _page([*blocks, "## Shared objects", "\n".join(objects.shared())])


def _route(method, path, route, objects):
    line = f"- **`{method.upper()} {path}`** {route['description']}"
    query = [each["name"] for each in route.get("parameters", []) if each["in"] == "query"]
    body = route.get("requestBody", {}).get("content", {})
    replies = {code: reply for code, reply in route["responses"].items() if code != "default"}
    parts = {
        "Query": _code(query),
        "Body": "files" if "multipart/form-data" in body else objects.within(body),
        "Reply": objects.within(replies),
    }
    return line + "".join(f" {name}: {text}." for name, text in parts.items() if text)


class _Objects:
    """The named objects of an OpenAPI description."""

    def __init__(self, description):
        self.schemas = description["components"]["schemas"]
        self.uses = Counter(_references(description))

    def within(self, node):
        """Return the objects in a part of the description: each one's fields, or its name."""
        texts = (
            f"*{name}*" if self._is_shared(name) else self._fields(name)
            for name in _references(node)
        )
        return ", or ".join(filter(None, texts))

    def shared(self):
        names = [name for name in self.schemas if self._is_shared(name) and name != "Error"]
        return [f"- *{name}*: {self._fields(name)}" for name in names]

    def _is_shared(self, name):
        return self.uses[name] > 1 and len(self.schemas[name].get("properties", ())) > 1

    def _fields(self, name):
        fields = self.schemas[name].get("properties", {})
        return ", ".join(
            f"`{field}` ({inner})" if (inner := self.within(schema)) else f"`{field}`"
            for field, schema in fields.items()
        )


def _references(node):
    if isinstance(node, dict) and "$ref" in node:
        yield node["$ref"].rpartition("/")[2]
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _references(child)


def _code(names):
    return ", ".join(f"`{name}`" for name in names)


def _page(blocks):
    return "\n\n".join(filter(None, blocks)) + "\n"


PAGES = {"commands.md": commands_page, "routes.md": routes_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (FOLDER / name).write_text(page(), encoding="utf-8")
