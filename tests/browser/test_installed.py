"""gpal as its users get it: installed in a new environment, far from the checkout."""

import json
import os
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from gpal.paths import APP_DIR
from gpal.service import Database
from gpal.web.screens import SCREENS
from tests.browser import manager_steps as steps
from tests.browser.editor_tab import Tab
from tests.projects import sentence_pairs
from tests.server import Server, wait_for

MARKUP = "<img src=x onerror=window.hacked=1><b>**B**</b> [a](b) :red[c] $d$"
#: What that would turn into, were it taken for HTML or Markdown.
RENDERED = "img[src=x], a[href=b], .katex, b:text-is('**B**'), strong:text-is('B')"


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


class Installed(Server):
    def command(self):
        return [self.options[0], "serve", "--no-browser", "--port", str(self.port)]


@pytest.fixture(params=os.environ.get("GPAL_INSTALL", "").split() or [None])
def program(request, tmp_path, monkeypatch):
    """`gpal` in an environment with no extras, whose data folder is the test's own."""
    if request.param is None:
        pytest.skip("set GPAL_INSTALL to wheel, git or both; it downloads the dependencies")
    source = f"git+{APP_DIR.as_uri()}"
    if request.param == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, APP_DIR)
        (source,) = tmp_path.glob("*.whl")
        tops = {name.partition("/")[0] for name in zipfile.ZipFile(source).namelist()}
        assert {top for top in tops if not top.endswith(".dist-info")} == {"gpal"}
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--python", tmp_path / "env", source)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    for name in ("PYTHONPATH", "GPAL_DB"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "env" / "bin" / "gpal"


def test_the_whole_loop_runs_offline_and_markup_stays_text(program, tmp_path, new_context):
    db, asked = Database(str(tmp_path / "data" / "gpal" / "gpal.sqlite")), set()
    rows = (f"{MARKUP} {source}\t{MARKUP} {mt}\t{MARKUP}" for source, mt in sentence_pairs(60))
    table = "\n".join(["source\tmt\tdocument", *rows]).encode()

    def context():
        made = new_context()
        made.on("request", lambda request: asked.add(request.url))
        return made

    def assert_only_text(page):
        steps.settle(page)
        expect(page.locator(RENDERED)).to_have_count(0)
        expect(page.get_by_test_id("stException")).to_have_count(0)
        assert not page.evaluate("window.hacked")

    with Installed(tmp_path, db, program) as server:
        manager = steps.sign_in(context(), server.manager_link)
        steps.upload(manager, ("<img src=x>**B**.tsv", table), MARKUP, "en", "de")
        for name in (MARKUP, "Ben"):
            tab = Tab(context().new_page())
            tab.page.goto(steps.invite(manager, name))
            for turn in range(9):
                tab.finish(f"{MARKUP} {turn}")
            tab.saved()
            assert_only_text(tab.page)
        steps.go_to(manager, "Dashboard")
        wait_for(lambda: steps.curve(manager)["x"])
        for screen in SCREENS:
            steps.go_to(manager, screen.title)
            assert_only_text(manager)
        status = [program, "status", "--project", MARKUP, "--json"]
        assert json.loads(subprocess.check_output(status))["labelled"] == 18
    assert {url for url in asked if not url.startswith((server.url, "data:", "blob:"))} == set()

    refusal = subprocess.run(
        [program, "configure", "--project", MARKUP, "--model", "embeddings"], capture_output=True
    )
    assert b"pip install 'gpal[embeddings]'" in refusal.stderr
