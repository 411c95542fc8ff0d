from tests.mt_servers import KEY
from tests.projects import make_project


def test_the_route_takes_no_address_and_carries_on_after_a_stop(mt_server, own_server):
    server = own_server
    project = make_project(server.db, [("One.",), ("Two.",)], target_lang="de")
    route, options = f"/projects/{project.slug}/translate", {"provider": "deepl"}
    mt_server.script = [lambda _: (456, {"message": KEY})]
    with server.client(server.invite("Mo", role="manager").token) as manager:
        assert manager.post(route, params=options | {"url": mt_server.url}).status_code == 400
        preview = manager.post(route, params=options | {"dry_run": True}).json()
        assert (preview["characters"], preview["is_local"], mt_server.sent) == (8, True, [])
        stopped, done = (manager.post(route, params=options, timeout=180) for _ in range(2))
    assert (stopped.status_code, stopped.json()["failed"]) == (502, 2)
    assert "quota" in stopped.json()["error"]
    assert (done.status_code, done.json()["translated"]) == (200, 2)
    assert KEY not in stopped.text + server.log.read_text()
