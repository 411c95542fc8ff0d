from tests.projects import make_project


def test_a_program_sets_the_brief_and_answers_a_reviewers_question(server):
    project = make_project(server.db, [("Press the red button.", "Rot.")])
    at = f"/projects/{project.slug}"
    table = {"file": ("old.csv", b"Theirs,Ours\nPress the blue button.,Blau.\n")}
    columns = {"column": ["source=Theirs", "target=Ours"]}
    with (
        server.client(server.invite("Mo", role="manager").token) as mo,
        server.client(server.invite("Rita", project, role="reviewer").token) as rita,
    ):
        mo.put(f"{at}/instructions", json={"instructions": "Be brief."})
        assert rita.get(f"{at}/desk").json()["instructions"] == "Be brief."
        imported = mo.post(f"{at}/memories", files=table, params=columns).json()
        assert imported == mo.get(f"{at}/memories").json() | {"warnings": []}
        edit = {"id": "1", "post_edit": "Rot!", "seconds": 3}
        mo.post(f"/claims/{mo.post(f'{at}/claims').json()['claim']}/edits", json=edit)
        claim = rita.post(f"{at}/claims").json()
        (match,) = rita.get(f"/claims/{claim['claim']}/matches").json()["matches"]
        assert (match["percent"], match["target"], match["memory"]) == (75, "Blau.", "old.csv")
        assert mo.delete(f"{at}/memories?name=old.csv").json() == {}
        (found,) = rita.get(f"{at}/concordance?q=BUTTON").json()["results"]
        assert (found["target"], found["by"], found["source_spans"]) == ("Rot!", "Mo", [[14, 20]])

        rita.post(f"/claims/{claim['claim']}/questions", json={"id": 1, "text": "Why?"})
        (asked,) = mo.get(f"{at}/questions").json()["questions"]
        question = f"{at}/questions/{asked['question']}"
        assert mo.post(f"{question}/answer", json={"answer": " "}).status_code == 400
        mo.post(f"{question}/answer", json={"answer": "Because."})
        answers = rita.get(f"{at}/answers").json()
        assert [each["answer"] for each in answers["questions"]] == ["Because."]
        assert answers == rita.get(f"{at}/segments/{claim['segment']}/questions").json()
        rita.post(f"{question}/read")
        assert rita.get(f"{at}/answers").json() == {"questions": []}
