"""What the tests of the Simulate and Model pages share."""

from urllib.parse import parse_qs, urlsplit

from gpal.service import jobs
from tests.browser.manager_steps import settle
from tests.projects import sentence_pairs

MARKUP = "<b>bold **A** :red[x] &amp;"
PATIENCE = 240  # seconds: a job gives way to everything else on a busy machine


def labelled_rows(count=40):
    """Source, MT and whole seconds."""
    pairs = enumerate(sentence_pairs(count))
    return [(source, mt, 2 * len(mt.split()) + row % 7) for row, (source, mt) in pairs]


def labelled_table(time_header="seconds"):
    rows = [("source", "mt", time_header), *labelled_rows()]
    return "\n".join("\t".join(map(str, row)) for row in rows).encode()


def tick(page, label):
    """Clicks a checkbox, a radio button or an expander."""
    page.get_by_text(label, exact=True).first.click()
    settle(page)


def open_run(page, db):
    """The job that the address names."""
    return jobs.get_job(db, int(parse_qs(urlsplit(page.url).query)["run"][0]))
