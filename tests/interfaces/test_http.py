import base64
import http.client
import json
import os
import re
import socket
import subprocess
import sys

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from served import BEARER, TOKEN, client, serving
from support import files

from journal_skill import Journal, JournalError, operations
from journal_skill.interfaces.cli import main
from journal_skill.interfaces.web import guard
from journal_skill.interfaces.web.token import load_token
from journal_skill.interfaces.web.uploads import FILE_ARGUMENTS

SECRET = "Quokka demand"
WRITE = {"path": "journal/theses/new.md", "content": "x"}
MCP = {"accept": "application/json, text/event-stream"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("http") / "journal"
    with serving(root) as address, client(address) as http:
        http.post("/api/write_page", json={"path": "journal/theses/nvda.md", "content": SECRET}).raise_for_status()
        http.root, http.address = root, address
        yield http


def tool(name, **arguments):
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}


def over_mcp(site, name, /, **arguments):
    return json.loads(
        site.post("/mcp", json=tool(name, **arguments), headers=MCP).json()["result"]["content"][0]["text"]
    )


LATER = {"as_of": "2026-04-01"}
SCENARIO = [
    ("journal_init", {"currency": "USD", "timezone": "America/New_York", "starting_equity": 10000}),
    ("write_page", {"path": "journal/theses/nvda.md", "content": "# NVDA\n\nDémand is 强."}),
    ("store_trade_memory", {"symbol": "NVDA", "direction": "buy", "entry_price": 100, "stop_price": 98,
                            "lot_size": 10, "trade_id": "a", "timestamp": "2026-03-02T10:00", "strategy_name": "Gap"}),
    ("remember_trade", {"trade_id": "a", "exit_price": 105.5, "fees": 1.25, "exit_timestamp": "2026-03-03T11:00"}),
    ("remember_trade", {"symbol": "AMD", "direction": "short", "entry_price": 50, "exit_price": 52, "lot_size": 5,
                        "timestamp": "2026-03-04", "trade_id": "b", "properties": {"mood": "tired"}}),
    ("get_strategy_performance", {"group_by": "mood", **LATER}),
    ("recall_memories", {"symbol": "NVDA", **LATER}),
    ("search", {"query": "démand"}),
    ("write_page", {"path": "journal/theses/nvda.md", "content": "Something else"}),
]  # fmt: skip


def test_one_scenario_gives_the_same_answers_every_way(tmp_path, capsys):
    def python(root):
        with Journal(root) as j:
            for name, arguments in SCENARIO:
                try:
                    yield j.call(name, **arguments)
                except JournalError as error:
                    yield error.reply()

    def shell(root):
        for name, arguments in SCENARIO:
            words = []
            for key, value in arguments.items():
                flag = [] if operations.find(name).parameters[key].required else [f"--{key.replace('_', '-')}"]
                words += [*flag, value if isinstance(value, str) else json.dumps(value)]
            main(["--root", str(root), "--json", name.replace("_", "-"), *words])
            yield json.loads(capsys.readouterr().out)

    def rest(root):
        with serving(root) as address, client(address) as http:
            return [http.post(f"/api/{name}", json=arguments).json() for name, arguments in SCENARIO]

    async def converse(server):
        async with Client(server) as agent:
            return [json.loads((await agent.call_tool(*step)).content[0].text) for step in SCENARIO]

    def mcp_stdio(root):
        words = ["-m", "journal_skill", "--root", str(root), "mcp"]
        return anyio.run(converse, StdioServerParameters(command=sys.executable, args=words))

    def mcp_http(root):
        with serving(root) as address:
            http = httpx2.AsyncClient(headers=BEARER, trust_env=False, timeout=60)
            return anyio.run(converse, streamable_http_client(f"{address}/mcp", http_client=http))

    def answers(way):
        replies = way(tmp_path / way.__name__)
        return [{key: value for key, value in reply.items() if key not in ("root", "commit")} for reply in replies]

    expected = answers(python)
    assert expected[5]["totals"] == {"USD": 43.75}
    assert expected[-1]["reason"] == "stale"
    for way in (shell, rest, mcp_stdio, mcp_http):
        assert answers(way) == expected, way.__name__


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"authorization": "Bearer wrong"}, 401),
        ({"authorization": f"Bearer {TOKEN[:-1]}"}, 401),
        ({"authorization": b"Bearer \xe9"}, 401),
        ({"authorization": f"Basic {TOKEN}"}, 401),
        (BEARER | {"origin": "https://other.example"}, 403),
        (BEARER | {"origin": "http://127.0.0.1:1"}, 403),
        (BEARER | {"origin": "null"}, 403),
        (BEARER | {"host": "other.example"}, 403),
        (BEARER | {"host": "127.0.0.1.other.example:80"}, 403),
        (BEARER | {"host": "192.0.2.1"}, 403),
        (BEARER | {"host": "other.example", "origin": "http://other.example"}, 403),
    ],
)
def test_a_stranger_reads_and_writes_nothing(site, headers, status):
    before = files(site.root)
    with client(site.address, MCP | headers) as http:
        responses = [
            http.post("/api/read_page", json={"path": "nvda"}),
            http.post("/api/write_page", json=WRITE),
            http.post("/api/attach_file", files={"source": ("a.txt", b"x")}),
            http.post("/mcp", json=tool("read_page", path="nvda")),
            http.post("/mcp", json=tool("write_page", **WRITE)),
            http.options("/api/write_page"),
            *map(http.get, ["/", "/?token=wrong", "/openapi.json", "/static/app.js", "/files/journal/theses/nvda.md"]),
        ]
    for response in responses:
        assert response.status_code == status
        assert SECRET not in response.text
        assert not {"set-cookie", "access-control-allow-origin"} & set(response.headers)
    assert files(site.root) == before


def test_the_cookie_opens_the_dashboard_and_not_the_journal(site):
    with client(site.address, {}) as browser:
        signed_in = browser.get(f"/?token={TOKEN}")
        assert TOKEN not in signed_in.headers["set-cookie"]
        assert "default-src 'none'" in signed_in.headers["content-security-policy"]
        assert "unsafe" not in signed_in.headers["content-security-policy"]
        assert browser.get("/static/app.js").headers["content-type"].startswith("text/javascript")
        assert browser.get("/static/%2e%2e/app.py").status_code == 404
        assert browser.post("/api/read_page", json={"path": "nvda"}).status_code == 401
        assert browser.get(f"/files/journal/theses/nvda.md?token={TOKEN}").status_code == 401


def test_only_the_signed_in_browser_loosens_a_limit(root):
    looser = {"account": "Eval", "max_daily_loss": 900}
    with serving(root) as address, client(address) as http:
        assert http.post("/api/set_account", json=looser | {"max_daily_loss": 500}).status_code == 200
        assert http.post("/api/set_account", json=looser).status_code == 403
        http.get(f"/?token={TOKEN}")
        call = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": "set_account", "arguments": looser},
        }
        assert "never loosen" in http.post("/mcp", json=call, headers={"accept": "application/json"}).text
        assert http.post("/api/set_account", json=looser).json()["committed"]


def test_a_container_goes_by_its_addresses_and_the_names_it_is_given(root):
    with serving(root, names=["Journal"], any_address=True) as address, client(address) as http:
        hosts = {"journal:8765": 200, "192.0.2.1:8765": 200, "localhost:9": 200, "[::1]": 200, "other.example": 403}
        assert {host: http.get("/", headers={"host": host}).status_code for host in hosts} == hosts


def test_openapi_describes_every_operation(site):
    document = site.get("/openapi.json").json()
    assert set(document["paths"]) == {f"/api/{name}" for name in operations.CATALOGUE}
    assert set(re.findall(r'"\$ref": "#/components/schemas/(\w+)"', json.dumps(document))) == set(
        document["components"]["schemas"]
    )
    bodies = document["paths"]["/api/attach_file"]["post"]["requestBody"]["content"]
    assert bodies["multipart/form-data"]["schema"]["properties"]["source"]["format"] == "binary"


@pytest.mark.parametrize(
    ("path", "body", "status", "said"),
    [
        ("/api/serch", "{}", 404, "search"),
        ("/api/search", "", 400, "query is required"),
        ("/api/search", "query=x", 400, "not JSON"),
        ("/api/search", "[1]", 400, "object"),
        ("/api/search", "[" * 5000, 400, "not JSON"),
        ("/api/search", '{"query": "\\ud800"}', 400, "not JSON"),
        ("/api/search", '{"query": "x", "self": 1, "name": 2}', 400, "no argument"),
        ("/api/list_pages?type=trade", "", 400, "body"),
        ("/api/read_page", '{"path": "nowhere"}', 404, "no page"),
        ("/openapi.json", "", 405, "POST /api"),
        ("/nowhere", "", 404, "POST /api"),
    ],
)
def test_a_refusal_is_a_4xx_that_says_why(site, path, body, status, said):
    response = site.post(path, content=body)
    assert (response.status_code, response.json()["committed"]) == (status, False)
    assert said in response.json()["message"]


@pytest.mark.parametrize(("name", "argument"), FILE_ARGUMENTS.items())
def test_a_path_on_the_server_is_refused(site, tmp_path, name, argument):
    private = tmp_path / "private.csv"
    private.write_text("symbol,closed,pnl\nNVDA,2026-03-02,5\n")
    before = files(site.root)
    for given in (str(private), private.as_uri(), [str(private), "x"], {"name": str(private)}):
        assert "never a path" in site.post(f"/api/{name}", json={argument: given}).json()["message"]
        assert "never a path" in over_mcp(site, name, **{argument: given})["message"]
    assert "never a path" in site.post(f"/api/{name}", files={argument: (None, str(private))}).json()["message"]
    assert files(site.root) == before


def test_only_the_operations_that_take_uploads_read_outside_files():
    readers = {op.name for op in operations.every() if "read_outside" in op.function.__code__.co_names}
    assert readers == set(FILE_ARGUMENTS)


def test_an_export_comes_back_in_the_reply_and_is_written_nowhere(site, tmp_path):
    site.post("/api/remember_trade", json={"symbol": "AMD", "direction": "long", "pnl": 5})
    before, target = files(site.root), tmp_path / "out.csv"
    text = site.post("/api/export_trades", json={"path": str(target)}).json()
    book = over_mcp(site, "export_trades", path=str(target.with_suffix(".xlsx")))
    assert (text["name"], "AMD" in text["content"], base64.b64decode(book["content"])[:2]) == ("out.csv", True, b"PK")
    assert not list(tmp_path.glob("out.*")) and files(site.root) == before


def test_bars_arrive_by_upload(site):
    bars = b"date,open,high,low,close\n2026-01-05,10,11,9,10\n"
    sent = site.post("/api/import_prices", files={"file": ("spy.csv", bars)}, data={"symbol": "SPY"}).json()
    assert (sent["bars"], sent["source"]) == (1, "raw/data/prices/spy.csv")


def test_files_arrive_by_upload_and_leave_as_downloads(site):
    chart = bytes(range(256))
    sent = site.post("/api/attach_file", files={"file": ("../../CON.png", chart)}).json()
    assert sent["path"] == "raw/media/_CON.png"
    url = f"data:image/png;name=my%20chart.png;base64,{base64.b64encode(chart).decode()}"
    assert over_mcp(site, "attach_file", source=url)["path"] == "raw/media/my chart.png"
    assert site.get("/files/raw/media/my chart.png").content == chart
    assert "base64" in over_mcp(site, "attach_file", source="data:;name=a.png;base64,@@")["message"]
    site.post("/api/attach_file", json={"source": "data:;name=a.html,<script>1</script>", "path": "raw/filings/"})
    article = site.get("/files/raw/filings/a.html")
    assert article.text == "<script>1</script>"
    assert article.headers["content-disposition"].startswith("attachment")
    assert "sandbox" in article.headers["content-security-policy"]
    for path in (".git/config", "raw/%2e%2e/.git/config", f"{site.root}/settings.md"):
        assert site.get(f"/files/{path}").json()["reason"] == "outside_journal"


@pytest.mark.parametrize("path", ["/api/write_page", "/mcp"])
def test_a_body_past_the_limit_is_refused_unread(site, monkeypatch, path):
    connection = http.client.HTTPConnection(site.address.removeprefix("http://"), timeout=30)
    connection.request("POST", path, headers=BEARER | {"content-length": str(guard.LARGEST_JSON + 1)})
    response = connection.getresponse()
    assert (response.status, json.load(response)["reason"]) == (413, "too_large")
    connection.close()
    monkeypatch.setattr(guard, "LARGEST_JSON", 1000)
    assert site.post(path, content=iter([b" " * 600] * 2)).json()["reason"] == "too_large"


def test_the_token_is_made_once_and_kept_private(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("JOURNAL_TOKEN", " ")
    made = load_token()
    assert len(made) >= 40
    assert load_token() == made
    assert os.name == "nt" or (tmp_path / "journal-skill" / "token").stat().st_mode & 0o077 == 0
    monkeypatch.setenv("JOURNAL_TOKEN", "mine")
    assert load_token() == "mine"


def test_serve_prints_a_link_that_signs_in(root):
    words = [sys.executable, "-m", "journal_skill", "--root", str(root), "serve", "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(line.strip() for line in server.stdout if line.startswith("http"))
            assert link.startswith("http://127.0.0.1:")
            with client("", {}) as browser:
                assert "app.js" in browser.get(link).text
        finally:
            server.terminate()
    assert not root.exists()


def test_a_port_in_use_is_explained(root, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--root", str(root), "serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "another --port" in capsys.readouterr().err


def test_an_upload_needs_no_temporary_folder_and_its_tools_say_how_to_send_it(site, tmp_path, monkeypatch):
    (hidden := tmp_path / ".tmp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(hidden))
    assert site.post("/api/attach_file", files={"file": ("note.txt", b"Noted.")}).json()["committed"]
    asked = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    listed = site.post("/mcp", json=asked, headers={"accept": "application/json, text/event-stream"}).text
    assert "on this machine" not in listed
    assert listed.count("a data URL") == len(FILE_ARGUMENTS)


def test_a_fault_is_reported_alike_by_rest_mcp_and_the_shell(site, monkeypatch, capsys):
    monkeypatch.setattr(Journal, "call", lambda *_, **__: 1 / 0)
    assert main(["--root", str(site.root), "--json", "search", "x"]) == 1
    shell = capsys.readouterr()
    assert "Traceback" not in shell.err
    rest = site.post("/api/search", json={"query": "x"})
    assert (rest.status_code, rest.json()["reason"], rest.json()["committed"]) == (500, "internal", None)
    assert rest.json() == json.loads(shell.out)
    assert over_mcp(site, "search", query="x")["message"] == rest.json()["message"]


def test_a_write_with_if_match_goes_in_only_over_that_revision(j):
    j.call("write_page", **WRITE)
    change = {"path": WRITE["path"], "properties": {"grade": "A"}}
    with serving(j.root) as address, client(address) as http:
        seen = http.post("/api/get_revision").json()["revision"]
        assert http.post("/api/get_revision").json()["revision"] == seen
        (j.root / WRITE["path"]).write_text("By hand.")
        refusal = http.post("/api/edit_page", json=change, headers={"if-match": f'"{seen}"'})
        assert (refusal.status_code, refusal.json()["reason"]) == (409, "stale")
        assert (j.root / WRITE["path"]).read_text() == "By hand."
        seen = http.post("/api/get_revision").json()["revision"]
        assert http.post("/api/edit_page", json=change, headers={"if-match": f'"{seen}"'}).json()["committed"]
