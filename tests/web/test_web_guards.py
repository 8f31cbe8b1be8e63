"""Each guard, tried on the app's own server."""

import json
import re
import socket

import psutil
import pytest
from served import TURN, Refused, served

import regretless as rl
from regretless.web import fields, solutions

guards = pytest.importorskip("regretless.web.guards")
ROUTES = [("GET", "/"), ("POST", "/call/state"), ("GET", "/download/report"), ("GET", "/nothing")]


@pytest.fixture(scope="module")
def app():
    with served(rl.postflop(**TURN, iterations=2)) as client:
        client.finished()
        yield client


def test_it_listens_on_loopback_alone(app):
    listening = [one for one in psutil.Process().net_connections("inet") if one.status == psutil.CONN_LISTEN]
    assert [one.laddr.ip for one in listening if one.laddr.port == app.port] == ["127.0.0.1"]


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_every_route_needs_the_whole_token(app, method, path):
    for query in ("", "token=", app.query[:-1], app.query + "x", "token=%C3%A9%FF"):
        response = app.request(method, path, "{}", query=query)
        assert (response.status, b"token" in response.body) == (403, True)
    assert app.request(method, path, "{}").status != 403


def test_each_run_has_a_long_token_of_its_own(app):
    with served() as other:
        assert len(other.query) > 32
        assert other.request("GET", "/", query=app.query).status == 403


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_host_and_origin_must_be_the_apps_own(app, method, path):
    def status(**headers):
        return app.request(method, path, "{}", headers).status

    for host in ("example.test", f"example.test:{app.port}", f"127.0.0.1.example.test:{app.port}", "127.0.0.1:1", ""):
        assert status(Host=host) == 403
    for origin in ("http://example.test", "null", "http://127.0.0.1:1", f"https://127.0.0.1:{app.port}", ""):
        assert status(Origin=origin) == 403
    assert status(Origin=f"http://127.0.0.1:{app.port}") != 403
    assert status(Host=f"localhost:{app.port}", Origin=f"http://localhost:{app.port}") != 403


def test_the_page_runs_only_its_own_scripts_and_keeps_its_address_to_itself(app):
    response = app.request("GET", "/")
    policy = response.headers["Content-Security-Policy"]
    (nonce,) = set(re.findall(r"'nonce-(.+?)'", policy))
    assert set(re.findall(r'nonce="(.*?)"', response.body.decode())) == {nonce}
    assert nonce not in app.request("GET", "/").body.decode()
    assert {"default-src 'none'", "frame-ancestors 'none'", "connect-src 'self'"} <= set(policy.split("; "))
    assert (response.headers["Referrer-Policy"], response.headers["Cache-Control"]) == ("same-origin", "no-store")


def test_no_route_serves_a_file(app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.txt").write_text("AA")
    for path in (
        "/secret.txt",
        "/download/secret.txt",
        "/download/..%2Fsecret.txt",
        "/page/app.js",
        "/call/../secret.txt",
    ):
        assert app.request("GET", path).status == 404


@pytest.mark.parametrize("name", ["range.txt", "spot.toml", "code.py:Game", "code.py"])
def test_no_field_is_taken_for_a_file(app, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "range.txt").write_text("AA")
    (tmp_path / "spot.toml").write_text("pot = 1")
    (tmp_path / "code.py").write_text("open('ran', 'w')")
    calls = [("size", TURN | {field: name}) for field in ("oop", "ip", "board", "bets", "add_lines", "sizing")]
    calls += [("solve", TURN | {"oop": name}), ("range", {"text": name}), ("solve-tournament", {"stacks": name})]
    calls += [(call, {"solution": 1, "hands": name, "mix": "check"}) for call in ("lock", "drill-spot")]
    for call, values in calls:
        with pytest.raises(Refused):
            app(call, **values)
    app.done("solve", **TURN, target_pct=50, algorithm="code.py:Game", strategy=name, out="made.rgl", spot=name)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["code.py", "range.txt", "spot.toml"]


def test_sizes_are_limited(app):
    with socket.create_connection(("127.0.0.1", app.port)) as link:  # it is refused before any of it is sent
        head = f"POST /call/state?{app.query} HTTP/1.1\r\nHost: 127.0.0.1:{app.port}\r\n"
        link.sendall(f"{head}Content-Length: {guards.LARGEST_REQUEST + 1}\r\n\r\n".encode())
        assert link.recv(100).startswith(b"HTTP/1.1 413")
    assert app.request("POST", "/call/state", "0\r\n\r\n", {"Transfer-Encoding": "chunked"}).status == 411
    with pytest.raises(Refused, match="at most 40,000 characters"):
        app("range", text="AA," * fields.LONGEST_TEXT)
    with pytest.raises(Refused, match="at most 200 steps"):
        app("node", solution=1, steps=["check"] * 201)
    with pytest.raises(Refused, match="2 to 9"):
        app("solve-tournament", stacks="10@5")


def test_the_solutions_that_it_holds_are_limited(app, monkeypatch):
    monkeypatch.setenv("REGRETLESS_MEMORY", "1GB")
    monkeypatch.setattr(solutions.page_data, "bytes_held", lambda solution: 10**9)
    with pytest.raises(Refused, match="already take .* of the 1 GB .* Remove one first"):
        app("solve", **TURN)
    monkeypatch.setattr(solutions, "MOST_SOLUTIONS", 1)
    with pytest.raises(Refused, match="at most 1 solutions"):
        app("solve", **TURN)


@pytest.mark.parametrize("body", ["", "[]", "{", "[" * 100_000, b"\xff\xfe{"], ids=range(5))
def test_a_call_takes_a_json_object(app, body):
    assert app.request("POST", "/call/state", body).status == 400


@pytest.mark.parametrize("value", [None, [], {"a": 1}, 1e999, -1, "1e999", "nan", "\ud800", "9" * 5000], ids=range(9))
def test_a_field_of_the_wrong_kind_gets_a_message(app, value, capsys):
    calls = [("size", TURN | {name: value}) for name in ("oop", "pot", "bets", "target_pct", "max_raises")]
    calls += [
        ("node", {"solution": value}),
        ("node", {"solution": 1, "steps": [value]}),
        ("chart", {"tournament": value}),
    ]
    calls += [("lock", {"solution": 1, "mix": value}), ("solve-tournament", {"stacks": "5 5", "ante": value})]
    for call, values in calls:
        answer = json.loads(app.request("POST", f"/call/{call}", json.dumps(values)).body)
        assert answer["error"], (call, values)
    assert capsys.readouterr().err == ""  # where a fault of ours would be printed
