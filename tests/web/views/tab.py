"""An open page, read and used by its labels."""

import json

from lxml import html
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.element_tree import Widget
from streamlit.util import calc_hash

from gpal.web.screens import NAMED


class Tab:
    def __init__(self, page, query):
        program = "from gpal.web.navigation import main; main()"
        self.app = AppTest.from_string(program, default_timeout=300)
        self.app.query_params.update(query)
        # AppTest.switch_page takes a script, and the tabs of a page share theirs.
        self.app._page_hash = calc_hash(NAMED[page].path) if NAMED[page].path else ""
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception, self.app.exception[0].proto
        bodies = "\n".join(each.value for each in self.app.main.get("html"))
        self.html = html.fromstring(f"<main>{bodies}</main>")
        return self

    @property
    def text(self):
        parts = [*self.html.itertext(), *(each.value for each in self.app.header)]
        return " ".join(" ".join(parts).split())

    @property
    def errors(self):
        return [each.text for each in self.html.find_class("error")]

    @property
    def figures(self):
        return {each[0].text: each[1].text for each in self.html.find_class("gpal-figure")}

    @property
    def components(self):
        """The data given to each chart and editor, by its key."""
        found = self.app.main.get("bidi_component")
        return {each.key: json.loads(each.proto.json or "{}") for each in found}

    def table(self, label):
        """The table's columns, by their headers."""
        (table,) = self.html.xpath("//table[@aria-label=$label]", label=label)
        rows = [[cell.text_content() for cell in row] for row in table.iter("tr")]
        return {header: cells for header, *cells in zip(*rows, strict=True)}

    def field(self, label):
        labelled = (each for each in self.app.main if isinstance(each, Widget))
        return next(each for each in labelled if getattr(each, "label", None) == label)

    def fill(self, label, value):
        self.field(label).set_value(value)
        return self

    def click(self, label):
        return self.fill(label, True).run()
