from playwright.sync_api import expect

from gpal.service.lab.replay import REPLAY
from gpal.service.people.team import team_report
from gpal.service.projects.status import project_status
from gpal.store.schema import Training
from tests.browser.manager_steps import (
    button,
    chart,
    choose,
    curve,
    expect_notice,
    go_to,
    sign_in,
    unfold,
)
from tests.projects import make_project, post_edit, timed_records
from tests.server import trainers, wait_for

CUTTABLE_SOCKET = """window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    super(window.cut ? `${url}-nowhere` : url, protocols);
    window.socket = this;
  }
}"""


def x_range(page):
    return chart(page).evaluate("(plot) => plot.layout.xaxis.range")


def ink(page):
    return page.get_by_test_id("stApp").evaluate("(app) => getComputedStyle(app).color")


def expect_current_curves(page, db, project):
    def drawn():
        curves = project_status(db, project).curves
        return curves and curve(page)["y"] == curves["model"]["nlpd"]["value"]

    wait_for(drawn, every=0.2)


def test_curves_follow_the_work_and_keep_their_zoom(server, new_context):
    db, name = server.db, "<b>Ana</b> **A**"
    project, context, asked = make_project(db, 200), new_context(), []
    context.on("request", lambda request: asked.append(request.url))
    page = sign_in(context, server.manager_link)
    expect(page.get_by_role("link", name="Try the editor yourself")).to_be_visible()
    expect(chart(page)).to_have_count(0)
    tiles = page.locator(".gpal-tiles dl")
    expect(tiles.filter(has_text="Time left")).to_contain_text("90%:")  # from the prior
    assert len({tile.bounding_box()["y"] for tile in tiles.all()}) == 1
    for done in range(30):
        post_edit(db, project, name, seconds=5 + done % 7)
    expect_current_curves(page, db, project)
    expect(page.get_by_text("Too early to judge")).to_be_visible()
    expect(chart(page)).to_be_in_viewport(ratio=1)
    unfold(page, "Who is working")
    unfold(page, "next picks")
    expect(page.get_by_role("cell", name=name)).to_be_visible()
    expect(page.get_by_role("table", name="Next picks")).to_be_visible()

    area = chart(page).locator(".nsewdrag").first
    area.scroll_into_view_if_needed()
    box, whole = area.bounding_box(), x_range(page)
    page.mouse.move(box["x"] + 30, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + 100, box["y"] + 100, steps=4)
    page.mouse.up()
    wait_for(lambda: x_range(page) != whole)
    zoomed, last = x_range(page), curve(page)["x"][-1]
    for _ in range(8):
        post_edit(db, project, name)
    wait_for(lambda: curve(page)["x"][-1] >= last + 4, every=0.2)

    def warned():
        with db.write() as tx:  # again each time: the trainer clears it after a good update
            tx.get_one(Training, project.id).error = "a <b>failed</b> fit"
        return page.get_by_role("alert").filter(has_text="a <b>failed</b> fit").count()

    wait_for(warned, every=0.2)
    assert x_range(page) == zoomed

    tick = chart(page).locator(".xtick text").first
    light = ink(page)
    expect(tick).to_have_css("fill", light)
    page.emulate_media(color_scheme="dark")
    wait_for(lambda: ink(page) != light)
    expect(tick).to_have_css("fill", ink(page))
    page.get_by_text("Translator hours").click()
    wait_for(lambda: x_range(page)[1] < 1)
    assert page.locator("a[href^='http']").evaluate_all(
        "(links) => links.every((link) => link.origin === location.origin)"
    )
    assert [url for url in asked if not url.removeprefix("blob:").startswith(server.url)] == []


def test_an_empty_install_replays_the_sample_and_opens_it(own_server, new_context):
    page = sign_in(new_context(), own_server.manager_link)
    expect(page.get_by_role("link", name="Upload a file")).to_be_visible()
    button(page, "Watch it learn").click()
    expect(page.locator(".gpal-mark")).to_have_text(["Simulated", "Synthetic times"])
    wait_for(lambda: curve(page)["x"], every=0.2)
    button(page, "Stop the replay").click()
    expect(page.get_by_text("The replay was stopped.")).to_be_visible()
    assert REPLAY.saved(own_server.db)[0].state == "cancelled"

    (trainer,) = wait_for(lambda: trainers(own_server.process))
    trainer.suspend()
    try:
        expect_notice(page, "The trainer is not running")
    finally:
        trainer.resume()

    go_to(page, "Projects")
    unfold(page, "Try a sample")
    button(page, "Post-edit the sample").click()
    expect(page.get_by_test_id("source")).to_be_visible()
    choose(page, "Project", "Sample replay (synthetic times)")
    expect(page.get_by_text("This project is a simulation")).to_be_visible()


def test_an_outage_is_announced_and_the_page_recovers(own_server, new_context):
    project = make_project(own_server.db, 4)
    context = new_context()
    context.add_init_script(CUTTABLE_SOCKET)
    page = sign_in(context, own_server.manager_link)
    banner, done = page.locator(".gpal-outage"), page.locator(".gpal-tiles dl").first
    expect(done).to_contain_text("0 of 4")

    page.route("**/api/v1/health", lambda route: route.fulfill(status=503, json={}))
    expect(banner).to_contain_text("cannot use its database")
    page.unroute("**/api/v1/health")
    expect(banner).to_have_count(0)
    expect(done).to_contain_text("0 of 4")

    own_server.kill()
    expect(banner).to_contain_text("The server is not answering")
    expect(banner).to_be_in_viewport()
    post_edit(own_server.db, project)
    own_server.start()
    expect(done).to_contain_text("1 of 4")
    expect(banner).to_have_count(0)

    page.evaluate("() => { window.cut = true; socket.close(); }")
    expect(banner).to_contain_text("lost its connection")


def test_charts_have_room_on_a_small_laptop(server, new_context):
    project = make_project(server.db, timed_records(40, {"Ana": 0.2, "Benedikt Oberhauser": 0.3}))
    wait_for(lambda: team_report(server.db, project).similarity, timeout=120, every=0.2)
    page = sign_in(new_context(viewport={"width": 1024, "height": 768}), server.manager_link)
    for screen, names in (("Dashboard", ("nlpd", "mae", "r")), ("Team", ("speed", "similarity"))):
        go_to(page, screen)
        for name in names:
            expect(chart(page, name).locator(".xtick").first).to_be_attached()
        boxes = [chart(page, name).locator(".nsewdrag").first.bounding_box() for name in names]
        assert min(box["width"] for box in boxes) > 170
        if screen == "Dashboard":  # all three curves are in sight at once
            assert max(box["y"] + box["height"] for box in boxes) < 768
