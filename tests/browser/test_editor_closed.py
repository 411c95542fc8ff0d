"""An open editor whose project is archived or deleted, or whose link is revoked."""

from playwright.sync_api import expect

from gpal.service.projects import lifecycle

pytest_plugins = ["tests.browser.editor_job"]


def test_an_archived_project_closes_the_editor_and_keeps_its_work_until_it_is_restored(new_job):
    job = new_job()
    tab = job.open()
    tab.sentence()
    tab.prefetched()
    job.context.set_offline(True)
    first = tab.finish("Submitted.")
    second = tab.sentence()
    tab.text.fill("A draft.")
    lifecycle.set_archived(job.server.db, job.project, True)
    job.context.set_offline(False)
    expect(tab.curtain).to_contain_text("is archived")
    expect(tab.curtain).to_contain_text("unsent work on 2 sentences is kept")
    expect(tab.text).to_be_hidden()
    with tab.page.expect_download() as saved:
        tab.button("Save it as a file").click()
    assert saved.value.path().read_text() == f"{first}\nSubmitted.\n\n{second}\nA draft.\n"
    tab.spend(100)
    job.edits(0)

    lifecycle.set_archived(job.server.db, job.project, False)
    assert tab.start() == second
    expect(tab.text).to_have_value("A draft.")
    tab.finish("A draft, finished.")
    edits = job.edits(2)
    assert [edit["post_edit"] for edit in edits] == ["Submitted.", "A draft, finished."]
    assert edits[1]["raw"] < 100


def test_a_revoked_link_or_a_deleted_project_ends_an_idle_editor(new_job):
    job = new_job()
    tab = job.open()
    tab.sentence()
    tab.text.fill("A draft.")
    job.sql("UPDATE links SET revoked_at = 1 WHERE project_id = :project")
    expect(tab.curtain).to_contain_text("This project is not open to you")
    expect(tab.text).to_be_hidden()

    job.context.request.get(job.server.invite(" ANA", job.project).link)
    tab.start()
    expect(tab.text).to_have_value("A draft.")

    lifecycle.delete(job.server.db, job.project, job.project.name)
    expect(tab.curtain).to_contain_text("its project was deleted")
    sent = []
    tab.page.on("request", lambda request: sent.append(request.url))
    for _ in range(5):
        tab.spend(30)
    assert [url for url in sent if "/api/" in url] == []
