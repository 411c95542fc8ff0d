from playwright.sync_api import expect

from gpal.service import importing, people, projects
from gpal.service.projects import lifecycle
from gpal.service.projects.status import project_status
from gpal.service.references import memories
from tests.browser.manager_steps import (
    button,
    choose,
    finish_import,
    go_to,
    pick_file,
    sign_in,
    start_project,
    unfold,
)
from tests.projects import make_project, post_edit, tagged_xliff


def table(*numbers):
    return "job.csv", "".join(["source,mt\n", *(f"Line {n},Zeile {n}\n" for n in numbers)]).encode()


def test_a_file_is_updated_and_removed_in_the_open_project(server, new_context):
    db, page = server.db, sign_in(new_context(), server.manager_link)
    start_project(page)
    pick_file(page, table(1, 2, 3, 4, 5))
    finish_import(page, "Updated job")
    project = projects.get_project(db, "Updated job")
    make_project(db, 2)  # a newer one

    pick_file(page, table(4, 1, 2, 3, 6, 7))
    cells = page.get_by_role("table", name="Changes").get_by_role("cell")
    expect(cells).to_have_text(["job.csv", "2", "4", "1", "0", "1"], timeout=90_000)
    assert project_status(db, project).segments == 5
    assert "Imported 2 segments" in finish_import(page)

    unfold(page, "Remove a file")
    choose(page, "File to remove", "job.csv")
    expect(page.get_by_text("This deletes 6 segments")).to_be_visible()
    post_edit(db, project, "Ana")  # after the page was drawn, so that click must not remove it
    button(page, "Remove the file").click()
    expect(page.get_by_role("alert").filter(has_text="1 by Ana")).to_be_visible()
    assert len(importing.list_imports(db, project)) == 1
    button(page, "Remove the file and their work").click()
    expect(page.get_by_text("Removed job.csv, with 6 segments.")).to_be_visible(timeout=90_000)
    expect(page.get_by_text("Imported 2 segments")).to_have_count(0)
    assert importing.list_imports(db, project) == []


def test_history_is_not_called_finished_and_its_project_can_be_deleted(server, new_context):
    db, other = server.db, make_project(server.db, 2)
    page = sign_in(new_context(), server.manager_link)
    start_project(page)
    rows = b"source,mt,seconds,comment,price\nOne,Eins,4,Short,9\nTwo,Zwei,,,9\n"
    pick_file(page, ("past.csv", rows))
    expect(page.get_by_role("alert").filter(has_text="“price”")).to_be_visible()
    unfold(page, "Change how it is read")
    expect(page.get_by_role("combobox", name="Note to the translator")).to_have_value("comment")
    unfold(page, "More options")
    page.get_by_text("Past work").click()
    assert "Imported 1 segment " in finish_import(page, "Past job")

    go_to(page, "Dashboard")
    expect(page.locator(".gpal-tiles dl").first).to_have_text("Post-edited–there is only past work")
    go_to(page, "Export")
    expect(page.get_by_text("nothing to deliver")).to_be_visible()
    expect(page.get_by_text("All finished")).to_have_count(0)

    choose(page, "Project", other.name)
    expect(page.get_by_text("Unfinished: 2 of 2")).to_be_visible()
    lifecycle.delete(db, projects.get_project(db, "Past job"), "Past job")
    go_to(page, "Import")
    expect(page.get_by_role("table", name="Imported files")).to_contain_text("job.tsv")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_engines_come_by_column_and_by_file(server, new_context):
    page = sign_in(new_context(), server.manager_link)
    start_project(page)
    rows = b"source,MT (Google),mt_bing\nOne.,Eins.,Ein.\nTwo.,Zwei.,Zwo.\n"
    pick_file(page, ("job.csv", rows))
    headers = page.get_by_role("table", name="Preview").get_by_role("columnheader")
    expect(headers).to_have_text(["Source", "MT by Google", "MT by bing"])
    assert "MTs: 2 by Google, 2 by bing." in finish_import(page, "Engines")

    pick_file(page, ("deepl.csv", b"source,mt\nTwo.,Zwei!\nSix.,Sechs.\n"))
    unfold(page, "More options")
    page.get_by_label("Engine of this MT").fill("DeepL")
    page.keyboard.press("Enter")
    expect(page.get_by_text("MTs: 1 by DeepL.")).to_be_visible(timeout=90_000)
    expect(page.get_by_role("alert").filter(has_text="are left out: line 3")).to_be_visible()
    assert "MTs: 1 by DeepL." in finish_import(page)

    unfold(page, "Remove a file")
    choose(page, "File to remove", "deepl.csv")
    expect(page.get_by_text("This deletes 1 MT.")).to_be_visible()
    button(page, "Remove the file").click()
    expect(page.get_by_text("Removed deepl.csv, with 1 MT.")).to_be_visible(timeout=90_000)


def test_a_version_under_another_name_is_one_click_and_asks_before_removing(server, new_context):
    page = sign_in(new_context(), server.manager_link)
    start_project(page)
    rows = "".join(f"Line {n},Zeile {n}\n" for n in range(9))
    pick_file(page, ("job.csv", f"Alt,Neu\n{rows}".encode()))
    expect(page.get_by_role("table", name="Preview")).to_contain_text("Zeile 0")
    choose(page, "Source", "Alt")
    expect(page.get_by_text("There is no MT: translate from scratch")).to_be_visible()
    choose(page, "Machine translation", "Neu")
    expect(page.get_by_text("The first 5 of 9 rows")).to_be_visible()
    finish_import(page, "Versions")

    pick_file(page, ("v2.csv", b"source,mt\nLine 1,Zeile 1\nLine 2,Zeile 2\nNew,\n"))
    expect(page.get_by_text("It has 1 row with no MT.")).to_be_visible()
    button(page, "It is a new version of that file").click(timeout=90_000)
    expect(page.get_by_text("would remove 7 of the 9 segments")).to_be_visible(timeout=90_000)
    expect(button(page, "Import")).to_be_disabled()
    page.get_by_text("Yes, remove them").click()
    assert "Imported 1 segment into “Versions”" in finish_import(page)
    assert project_status(server.db, projects.get_project(server.db, "Versions")).segments == 3


def test_a_file_that_tells_all_asks_nothing_and_can_copy_a_project(server, new_context):
    db, old = server.db, make_project(server.db, 2, source_lang="en", target_lang="de")
    post_edit(db, old)
    page = sign_in(new_context(), server.manager_link)
    pickers = page.get_by_test_id("stMain").get_by_role("combobox")
    start_project(page)
    pick_file(page, ("manual.xlf", tagged_xliff(3)))
    expect(page.get_by_role("table", name="Files")).to_contain_text("English to German")
    expect(button(page, "Import")).to_be_enabled()
    expect(pickers).to_have_count(1)
    choose(page, "Copy memory, glossary and prices from", old.name)
    finish_import(page, "Copied")
    expect(page.get_by_role("link", name="See the price")).to_be_visible()
    project = projects.get_project(db, "Copied")
    assert [each.entries for each in memories.list_memories(db, project)] == [1]

    pick_file(page, ("french.xlf", tagged_xliff(1).replace(b'"de"', b'"fr"')))
    expect(page.get_by_role("alert")).to_contain_text("one language pair", timeout=90_000)
    expect(pickers).to_have_count(0)


def test_a_file_is_assigned_and_freed(server, new_context):
    db, project = server.db, make_project(server.db, 2)
    people.invite(db, "Ana", project)
    page = sign_in(new_context(), server.manager_link)
    go_to(page, "Import")
    unfold(page, "Assign a file to a translator")
    for name, said in (("Ana", "is assigned to Ana."), ("Everyone", "is open to everyone.")):
        choose(page, "Translator", name)
        button(page, "Assign").click()
        expect(page.get_by_text(f"job.tsv {said}")).to_be_visible()
        (file,) = importing.list_imports(db, project)
        assert (file.assigned_to or "Everyone") == name
