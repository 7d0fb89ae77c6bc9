"""Prompts, resources, progress and faults, as an MCP client meets them."""

import base64
import json
from dataclasses import replace

import anyio
import pytest
from mcp import Client
from mcp.shared.exceptions import MCPError

from journal_skill import Journal, operations
from journal_skill.interfaces import mcp_progress, mcp_resources
from journal_skill.interfaces.mcp import server
from journal_skill.operations.registry import REGISTERED

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def client(j):
    async with Client(server(j)) as connected:
        yield connected


def instead_of_the_rules(monkeypatch, function):
    monkeypatch.setitem(REGISTERED, "journal_rules", replace(operations.find("journal_rules"), function=function))


async def test_each_prompt_works_with_and_without_its_argument(client):
    prompts = (await client.list_prompts()).prompts
    assert {"file_source", "before_trade", "after_trade", "weekly_review"} <= {prompt.name for prompt in prompts}
    for prompt in prompts:
        (argument,) = prompt.arguments
        assert prompt.title and prompt.description and argument.description
        bare = (await client.get_prompt(prompt.name)).messages[0].content.text
        filled = (await client.get_prompt(prompt.name, {argument.name: "{x} $y"})).messages[0].content.text
        assert filled.startswith(bare) and filled.endswith("{x} $y") and not bare.startswith("---")


async def test_an_unknown_prompt_or_argument_is_refused(client):
    with pytest.raises(MCPError, match="before_trade"):
        await client.get_prompt("before")
    with pytest.raises(MCPError, match="only the argument trade"):
        await client.get_prompt("before_trade", {"symbol": "NVDA"})


async def test_every_page_is_listed_once_and_reads_as_it_is(j, client, monkeypatch):
    monkeypatch.setattr(mcp_resources, "LISTED", 4)
    assert (await client.list_resources()).resources == [] and not j.root.exists()
    j.call("write_page", path="journal/theses/止损 100% sure", content="# Long\n" + "word " * 9000)
    listed, cursor = [], None
    while True:
        page = await client.list_resources(cursor=cursor)
        assert len(page.resources) <= 4
        listed += page.resources
        if (cursor := page.next_cursor) is None:
            break
    assert [resource.name for resource in listed] == [page["path"] for page in j.call("list_pages")["pages"]]
    assert len(listed) > 4
    for resource in listed:
        (content,) = (await client.read_resource(resource.uri)).contents
        assert content.text == (j.root / resource.name).read_text(encoding="utf-8")


async def test_a_very_long_source_says_where_it_is_cut(j, client):
    j.call("write_page", path="raw/filings/10k", content="word " * 50_000)
    text, _, note = (await client.read_resource("journal:///10k")).contents[0].text.partition("\n\n[")
    assert f"offset {len(text)}" in note and len(text) < 120_000


async def test_an_image_is_a_blob(j, client, tmp_path):
    (tmp_path / "chart.png").write_bytes(b"\x89PNG\0\xff")
    path = j.call("attach_file", source=tmp_path / "chart.png")["path"]
    (content,) = (await client.read_resource(f"journal:///{path}")).contents
    assert (base64.b64decode(content.blob), content.mime_type) == (b"\x89PNG\0\xff", "image/png")


@pytest.mark.parametrize("path", ["../beside.md", "%2E%2E/beside.md", ".git/config", "missing.md", "%ff", ""])
async def test_only_the_journals_pages_are_resources(j, client, path):
    j.call("journal_init")
    (j.root.parent / "beside.md").write_text("private")
    with pytest.raises(MCPError) as caught:
        await client.read_resource(f"journal:///{path}")
    assert caught.value.code == -32602


async def test_a_cursor_that_we_did_not_give_is_refused(client):
    with pytest.raises(MCPError, match="not a cursor"):
        await client.list_resources(cursor="-1")


async def test_a_fault_in_a_tool_is_a_readable_error_and_the_server_goes_on(client, monkeypatch):
    def broken(ctx):
        raise ZeroDivisionError("bad \udcff name")

    instead_of_the_rules(monkeypatch, broken)
    result = await client.call_tool("journal_rules")
    reply = json.loads(result.content[0].text)
    assert result.is_error and (reply["reason"], reply["committed"]) == ("internal", None)
    assert "ZeroDivisionError: bad ? name" in reply["message"]
    assert not (await client.call_tool("list_pages")).is_error


async def test_progress_rises_through_the_stages_of_long_work(root, monkeypatch):
    heard = []

    def slow(ctx):
        for stage in ("Reading", "Writing"):
            for done in range(1, 1001):
                ctx.progress(stage, done, 1000)
        return {}

    async def hear(*report):
        heard.append(report)

    instead_of_the_rules(monkeypatch, slow)
    monkeypatch.setattr(mcp_progress, "INTERVAL", 3600)
    with Journal(root, progress=mcp_progress.report) as journal:
        async with Client(server(journal)) as client:
            await client.call_tool("journal_rules", progress_callback=hear)
            await anyio.wait_all_tasks_blocked()
    assert heard == [(1, 1000, "Reading"), (1001, 2000, "Writing")]
