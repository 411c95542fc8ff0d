"""What a manager does in the browser, step by step. Each step takes a Playwright page."""

from playwright.sync_api import expect

from gpal import languages
from gpal.web.screens import PAGES, SCREENS

# Ten frames in which nothing unfolds or scrolls. Spinners and toasts are not waited for.
_STILL = """async () => {
  let calm = 0;
  const stir = () => (calm = 0);
  const ends = (animation) => animation.effect.getComputedTiming().endTime < 5000;
  addEventListener("scroll", stir, true);
  while (calm++ < 10) {
    await new Promise(requestAnimationFrame);
    if (document.getAnimations().some((one) => one.playState === "running" && ends(one))) stir();
  }
  removeEventListener("scroll", stir, true);
}"""


def pages(page):
    """The sidebar's list of pages."""
    return page.locator(".st-key-pages")


def sign_in(context, link):
    """And on to the dashboard of the newest project, if there is one."""
    page = context.new_page()
    page.goto(link)
    expect(pages(page).get_by_role("link", name="Lab")).to_be_visible()  # links load after the list
    settle(page)
    if pages(page).get_by_role("link", name="Dashboard").count():
        go_to(page, "Dashboard")
    return page


def settle(page):
    """Waits for the end of the script's run."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def _stand_still(page):
    page.bring_to_front()  # a tab behind another draws one frame a second
    page.evaluate(_STILL)


def go_to(page, title):
    """By the sidebar and, if the screen is not its page's first, by its tab."""
    script = next((screen.script for screen in SCREENS if screen.title == title), "edit")
    titles = [screen.title for screen in SCREENS if screen.script == script]
    name = PAGES[script][0] if title in titles else title
    pages(page).get_by_role("link", name=name).click()
    if len(titles) > 1:
        expect(page.locator(".st-key-open-page")).to_contain_text(name)
        settle(page)
        tab = page.locator(".st-key-tabs").get_by_role("link", name=title)
        if title != titles[0] and tab.count():
            tab.click()
    expect(page).to_have_title(f"{title} · gpal")
    settle(page)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def expect_notice(within, text, role="alert", timeout=None):
    """Waits until it is the only one: the last run's notices stay up until this run ends."""
    notices = within.get_by_role(role)
    expect(notices).to_contain_text([text], timeout=timeout)
    expect(notices).to_have_count(1)


def choose(page, label, option):
    """In a list of one choice or of several. Any scrolling would close the list again."""
    lists = page.get_by_test_id("stSelectbox").or_(page.get_by_test_id("stMultiSelect"))
    field = lists.filter(has=page.get_by_text(label, exact=True)).get_by_role("combobox")
    expect(field).to_be_visible()
    settle(page)
    _stand_still(page)
    field.evaluate("(field) => field.scrollIntoView({ block: 'center' })")
    _stand_still(page)
    field.click()
    field.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def unfold(page, label):
    """Opens the fold of this title, unless it is open."""
    title = page.locator("summary").filter(has_text=label)
    expect(title).to_be_visible()
    settle(page)
    if not title.evaluate("(title) => title.parentElement.open"):
        title.click()
        _stand_still(page)


def save(page):
    """Presses Settings' one button, once the page has taken in what was typed."""
    button(page, "Save").focus()
    settle(page)
    button(page, "Save").click()


def pick_file(page, file, position=0):
    """`file` is a path, or a name and its bytes."""
    if isinstance(file, tuple):
        file = {"name": file[0], "buffer": file[1], "mimeType": "application/octet-stream"}
    page.locator("input[type=file]").nth(position).set_input_files(file)


def finish_import(page, name=None, source_lang="", target_lang=""):
    """From the preview on. Returns the page's summary of the import."""
    expect(button(page, "Import")).to_be_enabled()
    settle(page)
    for label, tag in (("Source language", source_lang), ("Target language", target_lang)):
        if tag:
            unfold(page, "More options")  # they are there if the file states them
            choose(page, label, languages.name(tag))
    if name:
        page.get_by_label("Project name").fill(name)
    button(page, "Import").click()
    summary = page.get_by_role("status").filter(has_text="Imported ")
    expect(summary).to_be_visible(timeout=90_000)
    expect(page.get_by_role("table", name="Preview")).to_have_count(0)
    return summary.inner_text()


def start_project(page):
    """Opens Import for a new project."""
    go_to(page, "Import")
    # It is a choice if a project is open, and else the subtitle. Either may be drawn late.
    page.get_by_test_id("stMain").get_by_text("A new project", exact=True).last.click()
    expect(page.locator(".gpal-header").first).to_contain_text("A new project")
    settle(page)


def upload(page, file, name, source_lang="", target_lang=""):
    """Imports a table into a new project, which becomes the current one."""
    start_project(page)
    pick_file(page, file)
    return finish_import(page, name, source_lang, target_lang)


def invite(page, name, role="translator"):
    """To the current project. Returns the personal link."""
    go_to(page, "People")
    if role in ("reviewer", "manager"):
        unfold(page, f"{role.capitalize()}s")
    page.get_by_label(f"{role.capitalize()}'s name").fill(name)
    button(page, f"Invite {role}").click()
    shown = page.locator(".st-key-invitation").filter(has_text=f"Send this link to {name}.")
    separate = button(page, "No, make a separate link")  # other projects may have a namesake
    expect(shown.or_(separate)).to_be_visible()
    if separate.count():
        separate.click()
    link = shown.locator("code").inner_text()
    settle(page)
    return link


def chart(page, metric="nlpd"):
    return page.locator(f'[data-chart="{metric}"]')


def curve(page, metric="nlpd", name="Model"):
    """The `x` and `y` that the open chart has drawn: empty lists while it has no such curve."""
    drawn = chart(page, metric).evaluate_all(
        "([plot], name) => plot?.data?.find((trace) => trace.name === name)", name
    )
    return drawn or {"x": [], "y": []}
