import csv

import pytest
from openpyxl import load_workbook

from tests.projects import sentence_pairs

ENGLISH = "--source-lang en --target-lang en"


def write(path, headers, rows, encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file).writerows([headers.split(), *rows])


@pytest.fixture(autouse=True)
def files(tmp_path):
    timed = [
        (s, mt, len(mt) * (0.3 + n % 5 / 10), n) for n, (s, mt) in enumerate(sentence_pairs(40))
    ]
    write(tmp_path / "times.csv", "source mt seconds feat_n", timed)
    job = list(sentence_pairs(40, seed=1))
    write(tmp_path / "job.csv", "source mt", job)
    write(tmp_path / "timed-job.csv", "source mt seconds", [(*pair, 200) for pair in job])
    write(tmp_path / "gaps.csv", "id source mt", [(1, *job[0]), (2, "x", ""), (1, *job[0])])


def test_a_quote_has_its_figures_and_never_reads_the_jobs_times(gpal):
    quote = gpal(f"quote job.csv --train times.csv {ENGLISH} --json")
    assert list(quote) == ["seconds", "low", "high", "words", "repeated_words"]
    assert quote["low"] < quote["seconds"] < quote["high"]
    more = "--rate 36 --risk 3 --deadline-hours 9 --out q.xlsx --json"
    fuller = gpal(f"quote timed-job.csv --train times.csv {ENGLISH} {more}")
    assert {key: fuller[key] for key in quote} == pytest.approx(quote)
    assert fuller["cost"] == pytest.approx(quote["seconds"] / 100)
    assert quote["seconds"] < fuller["quoted_seconds"] < quote["high"]
    assert fuller["deadline_chance"] == 1


def test_predictions_keep_the_rows_and_a_repeated_segment_is_quoted_once(gpal, tmp_path):
    gpal(f"predict gaps.csv --train times.csv {ENGLISH} --out out.csv")
    first, gap, again = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert first == again
    assert gap["median"] == gap["mean"] == gap["q10"] == gap["q90"] == ""
    assert float(first["q10"]) < float(first["median"]) < float(first["q90"])
    quote = gpal(f"quote gaps.csv --train times.csv {ENGLISH} --json")
    mt, no_mt = quote["bands"]
    assert mt["seconds"] == pytest.approx(float(first["mean"]), rel=0.01)
    assert (no_mt["name"], no_mt["segments"]) == ("no MT", 1)
    edited = gpal(f"quote gaps.csv --train times.csv {ENGLISH} --as-post-editing --json")
    assert (quote["service"], edited["service"]) == ("Post-editing and translation", "Post-editing")
    assert edited["bands"][1]["seconds"] == pytest.approx(no_mt["seconds"] / 1.3, rel=0.01)


def test_the_rest_of_a_project_in_words(gpal):
    for name in ("times.csv", "job.csv"):
        gpal(f"import {name} --project P {ENGLISH}")
    text = gpal("quote --project P --warp log --translator Ana --translator Ben")
    assert text.startswith("The rest of P, 40 segments: about ")
    assert "quoted as newcomers: Ana, Ben" in text


def test_two_visits_to_each_sentence_are_one_label_by_either_way_in(gpal, tmp_path):
    visits = [
        (n, source, mt, "Ana", share * len(mt) * (0.3 + n % 5 / 10))
        for share in (0.75, 0.25)
        for n, (source, mt) in enumerate(sentence_pairs(40))
    ]
    write(tmp_path / "visits.csv", "id source mt translator seconds", visits)
    gpal(f"import visits.csv --project P {ENGLISH}")
    by_project = gpal("quote job.csv --project P --json")
    by_file = gpal(f"quote job.csv --train visits.csv {ENGLISH} --json")
    assert by_file == pytest.approx(by_project, rel=1e-4)
    whole = gpal(f"quote job.csv --train times.csv {ENGLISH} --json")
    assert by_file["seconds"] == pytest.approx(whole["seconds"], rel=0.01)


def test_the_thesis_computes_its_features_for_a_job_that_lacks_the_labels(
    gpal, tmp_path, monkeypatch
):
    quote = "quote job.csv --train times.csv --model thesis"
    computed = gpal(f"{quote} --features quest --json")
    warnings = []
    monkeypatch.setattr("gpal.cli.quotes.warn", warnings.extend)
    assert gpal(f"{quote} --json")["seconds"] == computed["seconds"]
    assert any("computed from the text instead" in warning for warning in warnings)
    for name, side in zip(
        ("a.txt", "b.txt"), zip(*sentence_pairs(60, seed=2), strict=True), strict=True
    ):
        (tmp_path / name).write_text("\n".join(side))
    other = gpal(f"{quote} --corpus a.txt,b.txt --json")["seconds"]
    assert computed["seconds"] != other == pytest.approx(computed["seconds"], rel=0.2)
    assert "a.txt, line 1: expected a source, a tab" in gpal(f"{quote} --corpus a.txt", fails=True)


def test_the_jobs_encoding_and_columns_can_be_named(gpal, tmp_path):
    write(tmp_path / "greek.csv", "source left right", [("Yes", "x", "Ναι")], "cp737")
    reading = "--encoding cp737 --column mt=right"
    gpal(f"predict greek.csv --train times.csv {ENGLISH} {reading} --out out.csv")
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert row["mt"] == "Ναι"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("quote job.csv --project p --train times.csv", "either --project P or --train FILE"),
        ("quote job.csv --train times.csv --condition scratch", "Nobody has been timed"),
        ("quote job.csv --band-share repeats=30", "must be between 0.01 and 5"),
        ("quote --train times.csv", "Name the FILE"),
        ("quote times.csv --train job.csv", "has no editing times"),
        (
            "quote job.csv --train times.csv --model thesis --features given",
            "needs the feat_* columns",
        ),
        ("quote job.csv --rate fifty", "Hourly rate: write a number"),
        ("quote job.csv --train times.csv --risk 0", "weight of running over"),
        ("predict job.csv --train times.csv --out x.pdf", "must end in"),
    ],
)
def test_refusals(gpal, command, message):
    assert message in gpal(command, fails=True)


def test_a_projects_terms_are_typed_once_and_options_override_them(gpal):
    gpal(f"import times.csv --project P {ENGLISH}")
    quote = "quote job.csv --project P --json"
    first = gpal(f"{quote} --rate 5000 --currency jpy --risk 3 --allowance 0.2 --save-terms")
    assert (first["currency"], first["price"]) == ("JPY", round(5000 * first["hours"]))
    assert gpal(quote) == first
    assert gpal(f"{quote} --rate 10000")["price"] == 2 * first["price"]
    assert "price" not in gpal(f"{quote} --no-saved-terms")


def test_the_clients_page_has_the_price_and_nothing_else(gpal):
    quote = gpal("quote job.csv --translator Ana --rate 45,50 --client-out client.xlsx --json")
    assert quote["hours"] == pytest.approx(quote["seconds"] / 3600, rel=0.005)
    assert quote["price"] == pytest.approx(45.5 * quote["hours"], abs=0.0051)
    (sheet,) = load_workbook("client.xlsx")
    cells = [cell for row in sheet.values for cell in row]
    assert quote["price"] in cells and "Ana" not in str(cells)


def test_the_page_for_the_rest_of_a_project_names_its_files_and_not_the_project(gpal, tmp_path):
    gpal(f"import job.csv --project Tightwad {ENGLISH}")
    gpal("quote --project Tightwad --agency Lingua --rate 1 --minimum-fee 47,6 --save-terms")
    text = gpal("quote --project Tightwad --currency EUR --tax-percent 25 --client-out page.html")
    assert "Price: 47.60 EUR (the minimum fee).\nTotal: 59.50 EUR with 25% tax." in text
    page = (tmp_path / "page.html").read_text()
    assert "Lingua" in page and "job.csv" in page and "tightwad" not in page.lower()


def test_the_people_whom_a_job_names_share_it_before_anyone_is_timed(gpal, tmp_path):
    pairs = sentence_pairs(40, seed=1)
    rows = [(*pair, "Ben" if n % 4 else "Ana") for n, pair in enumerate(pairs)]
    write(tmp_path / "named.csv", "source mt translator", rows)
    terms = "--words-per-hour 100 --word-price 1 --deadline-hours 100 --json"
    quote = gpal(f"quote named.csv {terms}")
    ana, ben = quote["lines"]["translators"]
    tokens = [len(mt.split()) for _, mt, _ in rows]
    assert (ana["name"], ben["name"]) == ("Ana", "Ben")
    assert ana["price"] / quote["price"] == pytest.approx(sum(tokens[::4]) / sum(tokens), abs=0.01)
    assert quote["seconds"] == pytest.approx(gpal(f"quote job.csv {terms}")["seconds"], rel=0.1)


def test_by_the_word_a_document_costs_its_own_words(gpal, tmp_path):
    rows = [("Short MT", "one two three four five six", "eins"), ("Long MT", "電源", "a b c d e f")]
    rows.append(("Repeat", *rows[0][1:]))
    write(tmp_path / "two.csv", "document source mt", rows)
    lines = gpal("quote two.csv --word-price 0.1 --json")["lines"]["documents"]
    assert [line["price"] for line in lines] == [0.6, 0.2, 0.18]


def test_the_command_is_no_surer_than_the_page(gpal):
    text = gpal("quote gaps.csv --rate 1 --word-price 100 --deadline-hours 1000")
    assert text.startswith("gaps.csv, 2 segments, as post-editing and translation: ")
    assert "1000 hours: over 99%." in text and "the chance of a loss is under 1%." in text
