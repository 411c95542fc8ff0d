from playwright.sync_api import expect

from gpal.paths import APP_DIR
from gpal.service import people
from gpal.web.screens import PAGES
from tests.browser.manager_steps import button, choose, expect_notice, go_to, settle, sign_in
from tests.projects import make_project


def expect_welcome(page):
    expect(page.get_by_role("heading", name="Welcome to gpal")).to_be_visible()
    settle(page)
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".st-key-pages")).to_have_count(0)


def revoke(db, token):
    people.revoke(db, people.identify(db, [token]).own_links()[0].id)


def test_a_visitor_is_told_where_to_find_a_link_even_by_a_cold_server(own_server, new_context):
    make_project(own_server.db, name="Secret job")
    page = new_context().new_page()
    scripts = [script.stem for script in (APP_DIR / "pages").glob("*.py")]
    for path in dict.fromkeys(["people", "", "import", *scripts, "signin?token=wrong"]):
        page.goto(f"{own_server.url}/{path}")
        expect_welcome(page)
        assert "Secret job" not in page.content()
    expect_notice(page, "That link does not work")


def test_a_translator_reaches_only_their_own_editors(server, new_context):
    first, second = make_project(server.db), make_project(server.db)
    page = new_context().new_page()
    page.goto(server.invite("Ana", first).link)
    expect(page.get_by_test_id("source")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_have_count(0)

    page.goto(server.invite("Ana", second).link)
    expect(page.get_by_label("Post-edit")).to_be_focused()
    choose(page, "Project", first.name)
    expect(page.get_by_role("heading", name=first.name)).to_be_visible()
    page.get_by_role("link", name="Sign out").click()
    expect_welcome(page)


def test_a_revoked_manager_can_do_nothing_with_the_pages_left_open(server, new_context):
    project, context = make_project(server.db), new_context()
    invitation = server.invite("Max", role="manager")
    dashboard, form = (sign_in(context, invitation.link) for _ in range(2))
    go_to(form, "People")
    form.get_by_label("Translator's name").fill("Eve")
    expect(dashboard.get_by_role("heading", name=project.name)).to_be_visible()

    revoke(server.db, invitation.token)
    button(form, "Invite translator").click()
    expect_welcome(form)
    assert people.list_links(server.db, project) == []
    expect_welcome(dashboard)


def test_a_laptop_shows_every_page_and_the_project_in_the_sidebar(server, new_context):
    make_project(server.db)
    laptop = new_context(viewport={"width": 1280, "height": 720})
    sidebar = sign_in(laptop, server.manager_link).get_by_test_id("stSidebar")
    for name in (*(title for title, _ in PAGES.values()), "Sign out"):
        expect(sidebar.get_by_role("link", name=name)).to_be_in_viewport(ratio=1)
    expect(sidebar.get_by_role("combobox")).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_sidebar_closes_once_a_page_is_chosen(server, new_context):
    make_project(server.db)
    page = new_context(viewport={"width": 390, "height": 800}).new_page()
    page.goto(server.manager_link)
    expect(page.get_by_role("link", name="New project")).to_be_in_viewport()
    page.get_by_test_id("stExpandSidebarButton").click()
    go_to(page, "Settings")
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    expect(button(page, "Save")).to_be_in_viewport(ratio=1)
