"""The page, its workbooks, the command and the route give one result."""

import io
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from openpyxl import load_workbook
from playwright.sync_api import expect

from gpal.service import projects
from gpal.service.pricing.terms import terms_of
from tests.browser import manager_steps as steps
from tests.projects import make_project, make_record, sentence_pairs
from tests.released.commands import run_json

DEADLINE = date.today() + timedelta(7)


def job_of_two():
    """Ana and Ben have timed 60 segments. Of the 300 left, in three documents, 60 are repeats."""
    pairs = list(sentence_pairs(300))
    for n, (source, mt) in enumerate([*pairs, *pairs[-60:]]):
        timed = {"seconds": len(mt) * (1 + n % 2 + n % 3 / 5), "translator": ("Ana", "Ben")[n % 2]}
        yield make_record(str(n), source, mt, document=f"Part {n % 3}", **timed if n < 60 else {})


def number(value):
    return Decimal(str(value).split()[0].replace(",", ""))


def tile(page, label):
    return page.locator("dl").filter(has=page.get_by_text(label, exact=True)).locator(".value")


def enter(page, label, value):
    steps.settle(page)
    page.get_by_label(label, exact=True).fill(value)
    page.keyboard.press("Enter")


def download(page, label):
    with page.expect_download() as started:
        steps.button(page, label).click()
    return load_workbook(io.BytesIO(started.value.path().read_bytes()))


def internal(page):
    return download(page, "Download the internal workbook")


def on_page(page):
    """The hours, the price, the price per word that pays, and the prices of each table's rows."""
    steps.settle(page)
    labels = "Hours to quote", "Price to quote", "Price per word that pays the rate"
    figures = [number(tile(page, label).inner_text()) for label in labels]
    for name in ("By band", "By document", "By translator"):
        rows = page.get_by_role("table", name=name).locator("tr").all_inner_texts()
        headers, *rows = (row.split("\t") for row in rows)
        *prices, total = (number(row[headers.index("Price")]) for row in rows)
        assert sum(prices) == total == figures[1]
        figures.append(sorted(prices))
    return figures


def in_workbook(book):
    summary = dict(book["Summary"].values)
    names = "Hours to quote", "Price", "Price per word that pays"
    figures = [number(summary[name]) for name in names]
    assert clients_price(book) == figures[1]
    for name in ("Bands", "Documents", "Translators"):
        headers, *rows = book[name].values
        figures.append(sorted(number(row[headers.index("Price")]) for row in rows))
    return figures


def clients_price(book):
    return next(number(row[-1]) for row in book.worksheets[0].values if row[0] == "Total")


def in_json(reply):
    figures = reply["hours"], reply["price"], reply["paying_word_price"]["value"]
    lines = (sorted(number(line["price"]) for line in each) for each in reply["lines"].values())
    return [*map(number, figures), *lines]


def test_page_workbook_command_and_route_agree_to_the_cent(server, new_context, tmp_path):
    project = make_project(server.db, list(job_of_two()), source_lang="en", target_lang="en")
    token = server.invite("Mo", role="manager").token

    def by_command(*options):
        return run_json("quote", "--project", project.slug, "--db", server.db.url, *options)

    def by_route(**params):
        with server.client(token) as manager:
            return manager.post(
                f"/projects/{project.slug}/quote", params=params, timeout=180
            ).json()

    run_json("status", "--project", project.slug, "--db", server.db.url)  # the model is now fitted
    slowest = max(line["hours"] for line in by_command("--rate", 1)["lines"]["translators"])
    first = by_route(rate=40, risk=3, currency="EUR", deadline=DEADLINE, hours_a_day=slowest / 5)
    page = steps.sign_in(new_context(), server.manager_link)
    address = f"{server.url}/quote?project={project.slug}&run={first['id']}"
    page.goto(address)
    steps.unfold(page, "Where the time goes")
    expect(page.get_by_role("table", name="By document")).to_be_visible()
    assert on_page(page) == in_workbook(internal(page)) == in_json(first)
    assert 0.01 < first["deadline_chance"] < 0.99
    expect(tile(page, "Meeting the deadline")).to_have_text(f"{first['deadline_chance']:.0%}")
    assert terms_of(projects.get_project(server.db, project.slug)).hourly_rate is None

    # A second tab changes one term, and the first, which has not seen that, another.
    other = page.context.new_page()
    other.goto(address)
    steps.unfold(other, "Discounts, risk and working hours")
    enter(other, "Allowance for review and breaks, %", "15")
    expect(other.get_by_text("with 15% for review and breaks")).to_be_visible()
    other.close()
    page.get_by_label("Hourly rate").fill("47,35")  # and straight to the button
    book = download(page, "Download the client's page")
    expect(page.get_by_text("h × 47.35")).to_be_visible()
    changed = hours, price, *_ = on_page(page)
    assert price == (hours * Decimal("47.35")).quantize(Decimal("0.01"), ROUND_HALF_UP)
    assert (book.sheetnames, clients_price(book)) == (["Quote"], price)
    assert abs(hours - Decimal("1.15") * number(first["hours"])) < 0.011

    # The rate and the allowance are now the project's, so they need no options.
    out = tmp_path / "quote.xlsx"
    assert in_json(by_command("--risk", 3)) == in_json(by_route(risk=3)) == changed
    by_word = by_command("--risk", 3, "--word-price", 0.085, "--out", out)
    assert by_word["price"] != by_word["quoted_cost"] == float(price)

    page = steps.sign_in(new_context(), server.manager_link)
    page.goto(address)
    expect(page.get_by_label("Hourly rate")).to_have_value("47.35")
    expect(page.get_by_text(f"by {DEADLINE}, in 5 working days")).to_be_visible()
    steps.unfold(page, "Where the time goes")
    expect(page.get_by_role("table", name="By document")).to_be_visible()
    assert on_page(page) == in_workbook(internal(page)) == changed

    enter(page, "Price per word", "0.085")
    expect(page.get_by_text("by band, at 0.085")).to_be_visible()
    expect(page.get_by_role("table", name="By translator")).to_contain_text("Earns an hour")
    assert on_page(page) == in_workbook(load_workbook(out)) == in_json(by_word)

    # What is printed has the term that was typed last, and nothing of the page around it.
    steps.unfold(page, "Names, tax and minimum fee")
    page.get_by_label("Client", exact=True).fill("Acme Pumps")
    steps.button(page, "Print the client's page").click()
    printed = page.frame_locator("#gpal-print").locator("body")
    expect(printed).to_contain_text("Acme Pumps")
    expect(printed).to_contain_text(f"{by_word['price']:,.2f}")
    expect(printed).not_to_contain_text("47.35")

    # It is no longer the newest quote, so the project's terms are not its to change.
    assert terms_of(projects.get_project(server.db, project.slug)).word_price is None
