from dataclasses import replace

from gpal.formats import write_table
from gpal.learning.models.choice import ModelChoice
from gpal.service.estimating.quotes.computing import prepare
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.estimating.quotes.spellings import Spellings
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from tests.projects import make_project, timed_records


def test_twins_among_the_labels_stay_apart_and_merged_names_follow():
    known = Spellings(["Ana", "ana"], {"Annie": "Ana"})
    asked = ["ana", "ANA", "annie", "New Comer", "newcomer", ""]
    assert list(map(known.of, asked)) == ["ana", "Ana", "Ana", "New Comer", "New Comer", ""]


def test_any_spelling_gets_the_persons_own_pace(db):
    project = make_project(db, timed_records(24, {"Zoë": 0.2, "Ben": 0.8}))
    rows = [
        [str(n), " der taob ", "red boat", who] for n, who in enumerate(["Zoë", "ZOE\u0308", "ben"])
    ]
    data = write_table(".csv", ["id", "source", "mt", "translator"], rows)
    request = QuoteRequest.of(FileRequest(files=[Upload("job.csv", data)]), None)
    own, respelled, other = prepare(request, ModelChoice(), (db, project)).predict().frame["median"]
    assert abs(own / respelled - 1) < 0.05 and other > 2 * own


def test_a_pace_from_past_projects_is_announced_under_any_spelling():
    prior = replace(ModelChoice().prior_in_force, paces={"Zoë": -0.5})
    job = FileRequest(files=[Upload("job.csv", b"source,mt\nder taob,red boat\n")])
    request = QuoteRequest.of(job, ["ZOË", "Ben"])
    assert prepare(request, ModelChoice(prior=prior), None).quick_quote().notes[1:] == [
        "These start from their pace in past projects: ZOË.",
        "Not timed on MT yet, so these are quoted as newcomers: Ben.",
    ]
