"""Pages that are open while their sign-in, their project or its people change."""

from playwright.sync_api import expect

from gpal.service import people, projects
from gpal.service.people import merging
from gpal.service.projects import lifecycle
from gpal.store.schema import Person
from tests.browser import manager_steps as steps
from tests.browser.editor_tab import Tab
from tests.browser.manager_steps import button
from tests.browser.test_page_access import expect_welcome
from tests.projects import exported, make_project, post_edit

NAME = "<b>Ana</b> *$1*"


def heading(page, name):
    return page.get_by_role("heading", name=name)


def test_inviting_taking_a_translators_link_merging_and_signing_out(server, new_context):
    project, context = make_project(server.db), new_context()
    with server.db.write() as tx:
        tx.add_all(Person(project_id=project.id, name=name) for name in ("Ben", "BEN"))
    post_edit(server.db, project, "BEN")
    manager = server.invite("Max", role="manager")
    page = steps.sign_in(context, manager.link)
    steps.go_to(page, "People")
    page.get_by_label("Translator's name").fill(NAME)
    button(page, "Invite translator").dblclick(delay=40)
    shown = page.locator(".st-key-invitation")
    link = shown.locator("code").inner_text()
    steps.settle(page)
    expect(page.get_by_label("Translator's name")).to_have_value("")
    page.get_by_label("Translator's name").fill(NAME.upper())
    button(page, "Invite translator").click()
    expect(shown).to_contain_text("is already invited")
    expect(shown.locator("code")).to_have_text(link)
    assert len(people.list_links(server.db, project)) == 1

    tab = Tab(context.new_page())
    tab.page.goto(link)
    expect(heading(tab.page, f"This is the link of {NAME}")).to_be_visible()
    tab.button("Continue as").click()
    expect(tab.page.get_by_text(f"In this project you post-edit as {NAME}.")).to_be_visible()
    tab.sentence()

    button(page, "Merge the twins").click()
    expect(page.get_by_text("Merged 1 name.")).to_be_in_viewport()
    steps.unfold(page, "One person, two names")
    steps.choose(page, "Merge this person", NAME)
    steps.choose(page, "Into this person", "Ben")
    expect(page.get_by_text("will go to Ben")).to_be_visible()
    button(page, "Merge").click()
    expect(page.get_by_text(f"{NAME} is merged into Ben.")).to_be_in_viewport()
    tab.finish("After the merge.")
    tab.saved()
    assert merging.label_counts(server.db, project) == {"Ben": 2}

    tab.page.get_by_role("link", name="Use your own name").click()
    expect(tab.page.locator(".who")).to_contain_text("Max")
    tab.finish("By the manager.")
    tab.saved()
    assert "Max" in {row["translator"] for row in exported(server.db, project, labelled=True)}

    page.get_by_label("Translator's name").fill("Eve")
    page.route("**/watch/page*", lambda route: route.abort())  # so that the server must refuse
    third = steps.sign_in(context, server.url)
    third.get_by_role("link", name="Sign out").click()
    expect_welcome(third)
    expect_welcome(tab.page)
    button(page, "Invite translator").click()
    expect_welcome(page)
    assert len(people.list_links(server.db, project)) == 1
    steps.sign_in(context, manager.link)


def redraw_needlessly(page):
    """As when the watcher hears of the page's own change just before the page shows it."""
    steps.settle(page)
    page.evaluate(
        """async () => {
          const app = document.querySelector("[data-testid=stApp]"), real = fetch;
          const started = new Promise((resolve) => new MutationObserver(resolve).observe(
            app, { attributeFilter: ["data-test-script-state"] }));
          window.fetch = async (url, options) => {
            if (!String(url).startsWith("/watch/page")) return real(url, options);
            window.fetch = real;
            return Response.json({ ...await (await real(url, options)).json(), project: "other" });
          };
          await started;
        }"""
    )
    steps.settle(page)


def test_an_archived_or_deleted_project_shows_as_such_in_every_tab(server, new_context):
    other, project, context = make_project(server.db), make_project(server.db), new_context()
    link = server.invite("Max", role="manager").link
    page, second = (steps.sign_in(context, link) for _ in range(2))
    steps.go_to(second, "Team")
    steps.go_to(page, "Settings")
    steps.unfold(page, "Archive or delete")
    button(page, "Archive the project").click()
    expect(page.get_by_text("The project is archived.")).to_be_in_viewport()
    redraw_needlessly(page)
    expect(page.get_by_text("The project is archived.")).to_be_in_viewport()
    expect(second.get_by_text("Archived", exact=True)).to_be_visible()

    page.get_by_label("Type the project's name to confirm").fill(project.name)
    button(page, "Delete the project").click()
    expect(page.get_by_text(f"“{project.name}” is deleted.")).to_be_in_viewport()
    expect(heading(second, "This project is gone")).to_be_visible()
    steps.settle(page)
    page.go_back()
    expect(heading(page, "This project is gone")).to_be_visible()
    page.reload()
    steps.choose(page, "Open another project", other.name)
    expect(heading(page, other.name)).to_be_visible()

    lifecycle.delete(server.db, other, other.name)
    assert projects.create(server.db, other.name, None, None).slug == other.slug
    expect(heading(page, "This project is gone")).to_be_visible()
    page.get_by_role("link", name="See all projects").click()
    expect(page.get_by_role("link", name="New project")).to_be_visible()
