import pytest

from gpal.formats import read_file
from gpal.service import importing
from gpal.service.estimating import quotes
from tests.projects import make_project, make_record, sentence_pairs


def test_the_reply_is_the_saved_quote_of_a_file_in_the_named_encoding(server):
    pairs = enumerate(sentence_pairs(30))
    timed = [make_record(str(n), s, mt, seconds=len(mt) * (1 + n % 3 / 5)) for n, (s, mt) in pairs]
    project = make_project(server.db, timed, source_lang="en", target_lang="en")
    with server.client(server.invite("Mo", role="manager").token) as manager:
        reply = manager.post(
            f"/projects/{project.slug}/quote",
            params={"encoding": "cp737", "scratch_rate": 100_000, "rate": "36,00"},
            files={"file": ("job.csv", "id,source,mt\nΩ1,Yes,Ναι\n".encode("cp737"))},
            timeout=180,
        ).json()
    assert [row["id"] for row in reply["triage"]["rows"]] == ["Ω1"]
    assert reply["cost"] == pytest.approx(reply["seconds"] / 100)
    (job,) = quotes.QUOTE.saved(server.db, project.id)
    saved = quotes.QUOTE.get(server.db, job.id).result.model_dump(exclude={"quantiles"})
    assert saved.items() <= reply.items()


def test_a_project_with_no_labels_is_quoted_at_the_usual_pace(server):
    project = make_project(server.db, 30, source_lang="en", target_lang="en")
    route = f"/projects/{project.slug}/quote"
    with server.client(server.invite("Mo", role="manager").token) as manager:
        assert manager.post(route, params={"words_per_hour": 0}).status_code == 400
        refused = manager.post(route, params={"rate": "1,250"}).json()["error"]
        assert refused == "Hourly rate: “1,250” has two readings. Write 1250 or 1.250."
        reply = manager.post(route, params={"words_per_hour": 500}, timeout=180).json()
    assert reply["words"] == sum(len(source.split()) for source, _ in sentence_pairs(30))
    assert reply["seconds"] == pytest.approx(3600 * reply["words"] / 500, rel=0.1)
    assert "500 words an hour" in reply["rests_on"]


@pytest.mark.slow
def test_a_comparison_gives_a_quote_its_condition_and_triage_its_pace(server):
    """Synthetic times: the MT takes twice as long as no MT."""
    rows = ["source,mt,seconds,condition"]
    for n, (source, mt) in enumerate(sentence_pairs(60)):
        seconds = len(source.split()) * (2 + n % 3 / 10)
        rows.append(f"{source},{mt},{2 * seconds},bad" if n % 2 else f"{source},,{seconds},scratch")
    job = ["source,mt", *2 * [",".join(pair) for pair in sentence_pairs(10, seed=1)]]
    project = importing.import_file(
        server.db, "Compared", read_file("times.csv", "\n".join(rows).encode())
    ).project
    with server.client(server.invite("Mo", role="manager").token) as manager:

        def quote(**params):
            files = {"file": ("job.csv", "\n".join(job).encode())}
            route = f"/projects/{project.slug}/quote"
            return manager.post(route, params=params, files=files, timeout=180).json()

        edited = quote(band_share="repeats=0.5", rate=40, save_terms=True)
        unaided = quote(condition="scratch")
    (repeats, mt), (_, scratch) = (
        [band for band in each["bands"] if band["words"]] for each in (edited, unaided)
    )
    assert repeats["seconds"] == pytest.approx(0.5 * mt["seconds"], rel=0.02)
    assert scratch["seconds"] == pytest.approx(0.5 * mt["seconds"], rel=0.1)
    assert edited["scratch_rate"] == pytest.approx(3600 / 2.1, rel=0.03)
    assert edited["triage"]["count"] >= 10 and unaided["triage"] is None
    assert unaided["price"] == pytest.approx(40 * unaided["hours"], abs=0.005)


def test_a_quote_can_be_told_which_column_has_the_mt_or_that_none_has(server):
    project = make_project(server.db, 3, source_lang="en", target_lang="de")
    files = {"file": ("job.csv", b"source,Vendor\nOil the hinge.,Das Scharnier fetten.\n")}
    with server.client(server.invite("Mo", role="manager").token) as manager:

        def quote(**params):
            route = f"/projects/{project.slug}/quote"
            return manager.post(route, params=params, files=files, timeout=180)

        assert "may hold the MT" in quote().text
        for column, bare in ("mt=Vendor", 0), ("mt=", 3):
            reply = quote(column=column).json()
            assert reply["words"] == 3
            assert sum(x["words"] for x in reply["bands"] if x["name"] == "no MT") == bare
