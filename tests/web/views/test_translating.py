from tests.projects import make_project


def test_the_card_first_says_where_the_text_goes(db, visit, mt_server):
    make_project(db, [("One.",), ("Two.",), ("Three.", "Drei.")], target_lang="de")
    tab = visit(db, "upload")
    host = mt_server.url.removeprefix("http://")
    assert f"This sends 8 characters of 2 segments to {host}, on gpal's own computer" in tab.text
    assert mt_server.sent == []
    mt_server.script = [lambda _: (456, {})]
    assert "quota" in tab.click("Translate").errors[0]
    assert "Translated 2 segments." in tab.click("Translate").text
    tab.click("Add a second engine's MT to the segments that have one, to compare engines")
    assert "14 characters of 3 segments" in tab.fill("Engine", "openai").run().text
    assert "Translated 3 segments." in tab.click("Translate").text


def test_with_no_engine_the_card_says_how_to_get_one(db, visit):
    make_project(db, [("One.",)], target_lang="de")
    assert "1 segment has no MT. They are translated from scratch" in visit(db, "upload").text
