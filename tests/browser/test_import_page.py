from playwright.sync_api import expect

from gpal.service import importing, projects
from gpal.service.projects import lifecycle
from gpal.service.projects.status import project_status
from tests.browser.manager_steps import button, choose, finish_import, go_to, pick_file, sign_in
from tests.projects import make_project, post_edit


def table(*numbers):
    return "job.csv", "".join(["source,mt\n", *(f"Line {n},Zeile {n}\n" for n in numbers)]).encode()


def test_a_file_is_updated_and_removed_in_the_open_project(server, new_context):
    db, page = server.db, sign_in(new_context(), server.manager_link)
    go_to(page, "Import")
    pick_file(page, table(1, 2, 3, 4, 5))
    finish_import(page, "Updated job")
    project = projects.get_project(db, "Updated job")
    make_project(db, 2)  # a newer one

    pick_file(page, table(4, 1, 2, 3, 6, 7))
    page.get_by_text("An existing project").click()
    expect(page.get_by_role("combobox", name="Existing project")).to_have_value("Updated job")
    cells = page.get_by_role("table", name="Changes").get_by_role("cell")
    expect(cells).to_have_text(["job.csv", "2", "4", "1", "0", "1"], timeout=90_000)
    assert project_status(db, project).segments == 5
    assert "Imported 2 segments" in finish_import(page)

    choose(page, "Remove a file", "job.csv")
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
    go_to(page, "Import")
    rows = b"source,mt,seconds,comment,price\nOne,Eins,4,Short,9\nTwo,Zwei,,,9\n"
    pick_file(page, ("past.csv", rows))
    expect(page.get_by_role("alert").filter(has_text="“price”")).to_be_visible()
    expect(page.get_by_role("combobox", name="Note to the translator")).to_have_value("comment")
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
    go_to(page, "Import")
    rows = b"source,MT (Google),mt_bing\nOne.,Eins.,Ein.\nTwo.,Zwei.,Zwo.\n"
    pick_file(page, ("job.csv", rows))
    headers = page.get_by_role("table", name="Preview").get_by_role("columnheader")
    expect(headers).to_have_text(["Source", "MT by Google", "MT by bing"])
    assert "MTs: 2 by Google, 2 by bing." in finish_import(page, "Engines")

    pick_file(page, ("deepl.csv", b"source,mt\nTwo.,Zwei!\nSix.,Sechs.\n"))
    page.get_by_text("An existing project").click()
    page.get_by_label("Engine of this MT").fill("DeepL")
    page.keyboard.press("Enter")
    expect(page.get_by_text("MTs: 1 by DeepL.")).to_be_visible(timeout=90_000)
    expect(page.get_by_role("alert").filter(has_text="are left out: line 3")).to_be_visible()
    assert "MTs: 1 by DeepL." in finish_import(page)

    choose(page, "Remove a file", "deepl.csv")
    expect(page.get_by_text("This deletes 1 MT.")).to_be_visible()
    button(page, "Remove the file").click()
    expect(page.get_by_text("Removed deepl.csv, with 1 MT.")).to_be_visible(timeout=90_000)


def test_a_version_under_another_name_is_one_click_and_asks_before_removing(server, new_context):
    page = sign_in(new_context(), server.manager_link)
    go_to(page, "Import")
    rows = "".join(f"Line {n},Zeile {n}\n" for n in range(9))
    pick_file(page, ("job.csv", f"Alt,Neu\n{rows}".encode()))
    choose(page, "Source", "Alt")
    expect(page.get_by_text("There is no MT: translate from scratch")).to_be_visible()
    choose(page, "Machine translation", "Neu")
    expect(page.get_by_text("The first 5 of 9 rows")).to_be_visible()
    finish_import(page, "Versions")

    pick_file(page, ("v2.csv", b"source,mt\nLine 1,Zeile 1\nLine 2,Zeile 2\nNew,\n"))
    page.get_by_text("An existing project").click()
    expect(page.get_by_text("It has 1 row with no MT.")).to_be_visible()
    button(page, "It is a new version of that file").click(timeout=90_000)
    expect(page.get_by_text("would remove 7 of the 9 segments")).to_be_visible(timeout=90_000)
    expect(button(page, "Import")).to_be_disabled()
    page.get_by_text("Yes, remove them").click()
    assert "Imported 1 segment into “Versions”" in finish_import(page)
    assert project_status(server.db, projects.get_project(server.db, "Versions")).segments == 3
