import re
import shlex
from pathlib import Path

import pytest

from gpal.learning.models.catalogue import TEXT_KERNELS
from tools import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(path):
    return path.read_text(encoding="utf-8")


def prose(page):
    return FENCED.sub("", read(page))


def links(page):
    """Yield the file and the anchor of each link within the project."""
    for target in re.findall(r"\]\((?!https?:)(\S+?)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def examples():
    for page in PAGES:
        for language, block in FENCED.findall(read(page)):
            if language in ("sh", "console"):
                for line in block.replace("\\\n", "").splitlines():
                    if found := re.match(r"(?:\$ |\S+/bin/)?gpal (.*)", line):
                        yield found[1]


@pytest.mark.parametrize("name", reference.PAGES)
def test_the_generated_pages_are_current(name):
    assert read(reference.FOLDER / name) == reference.PAGES[name](), "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path), path


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(PAGES[1:]) <= {path for path, _ in links(PAGES[0])}
    assert set((ROOT / "docs/images").iterdir()) <= {p for page in PAGES for p, _ in links(page)}


def test_the_shell_examples_parse():
    commands = reference.commands()
    found = list(examples())
    assert len(found) > 20
    for example in found:
        name, *arguments = shlex.split(example, comments=True)
        commands[name].make_context(f"gpal {example}", arguments)


def test_the_options_and_benchmarks_that_are_named_exist():
    options = {"--version"} | {
        name
        for command in reference.commands().values()
        for parameter in command.params
        for name in parameter.opts
    }
    for page in PAGES:
        if page.parent.name != "research":  # those pages also name the benchmarks' options
            assert set(re.findall(r"`(--[a-z-]+)", prose(page))) <= options, page
        for name in re.findall(r"-m benchmarks\.([a-z_]+)", read(page)):
            assert (ROOT / "benchmarks" / f"{name}.py").exists(), page


def test_every_kernel_on_the_text_is_listed():
    page = read(ROOT / "docs/research/text-kernels.md")
    assert [name for name in TEXT_KERNELS if f"`{name}`" not in page] == []


def test_the_architectures_paths_exist():
    paths = re.findall(r"`(\w+/[\w/.]*)`", prose(ROOT / "docs/reference/architecture.md"))
    assert len(paths) > 40
    assert [p for p in paths if not ((ROOT / p).exists() or (ROOT / "gpal" / p).exists())] == []


def test_the_source_cites_pages_that_exist():
    for folder in ("gpal", "benchmarks"):
        for path in (ROOT / folder).rglob("*.py"):
            for cited in re.findall(r"docs/[\w/-]+\.md", read(path)):
                assert (ROOT / cited).exists(), path
