from playwright.sync_api import expect

from gpal.learning.models.choice import ModelChoice
from gpal.service import lab, projects
from gpal.service.estimating import quotes
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from gpal.service.pricing.saved import start_quote
from tests import texts
from tests.browser.lab_steps import MARKUP
from tests.browser.manager_steps import sign_in
from tests.projects import make_project, make_record, sentence_pairs


def test_a_manager_sees_the_words_with_no_counterpart(server, new_context, tmp_path):
    """Synthetic times: an MT that leaves out the source's "winter" takes four times as long."""
    records = []
    for n, (source, mt) in enumerate(
        pair for pair in sentence_pairs(90) if "winter" not in pair[1]
    ):
        seconds = len(mt.split()) * (1 + 3 * (n % 2)) * (1 + n % 3 / 10)
        records.append(make_record(str(n), f"{'retniw ' * (n % 2)}{source}", mt, seconds=seconds))
    records[0] = make_record("0", f"der {MARKUP} retniw", f"red {MARKUP}", seconds=60)
    project = make_project(server.db, records, source_lang="en", target_lang="en")
    model = ModelChoice("aligned", encoder=texts.aligner_folder(tmp_path, window=64))
    projects.set_model(server.db, project, model)
    page = sign_in(new_context(), server.manager_link)

    job = lab.start_evaluation(server.db, lab.PoolRequest.of_project(project), model)
    lab.EVALUATION.wait(server.db, job)
    page.goto(f"{server.url}/model?project={project.slug}&run={job}")
    table = page.get_by_role("table", name="The sentence")
    expect(table.get_by_role("cell")).to_have_text(["0", records[0].source, records[0].mt])
    expect(table.locator("mark")).to_have_text(["retniw"])

    rows = ["source\tmt", *["retniw der taob 7.\tred boat 7."] * 2]
    rows += [f"{colour[::-1]} taob 7.\t{colour} boat 7." for colour in ("red", "green", "slow")]
    files = FileRequest(files=[Upload("job.tsv", "\n".join(rows).encode())])
    job = start_quote(server.db, project, files, [])
    slowest = quotes.QUOTE.wait(server.db, job).slowest
    assert [each.source.startswith("retniw") for each in slowest] == [True]
    assert slowest[0].median > 1.5 * slowest[0].usual
    page.goto(f"{server.url}/quote?project={project.slug}&run={job}")
    page.get_by_text("Where the time goes").click()
    table = page.get_by_role("table", name="Slowest for their length")
    expect(table.locator("mark")).to_have_text(["retniw"])
