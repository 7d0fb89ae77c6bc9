"""Prompts, resources, progress and faults, as an MCP client meets them."""

import base64
import io
import json
import random
import re
from dataclasses import replace

import anyio
import pytest
from mcp import Client
from mcp.shared.exceptions import MCPError
from PIL import Image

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
    async with Client(server(lambda: j)) as connected:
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
        async with Client(server(lambda: journal)) as client:
            await client.call_tool("journal_rules", progress_callback=hear)
            await anyio.wait_all_tasks_blocked()
    assert heard == [(1, 1000, "Reading"), (1001, 2000, "Writing")]


async def test_an_unknown_tool_is_a_protocol_error_that_offers_only_tools(client):
    tools = {tool.name for tool in (await client.list_tools()).tools}
    for name in ("zzz", "get_equity_curv", "attach_content", "remove_source"):
        with pytest.raises(MCPError) as caught:
            await client.call_tool(name)
        offered = set(re.findall(r"\w+", caught.value.message.partition(". ")[2])) & operations.CATALOGUE.keys()
        assert caught.value.code == -32602 and offered <= tools
        assert offered == tools or name != "zzz"


async def test_a_tool_that_can_overwrite_says_so(client):
    hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
    for name in ("remember_trade", "store_trade_memory", "import_trades", "reflect", "review_adjustments"):
        assert hints[name].destructive_hint
    assert hints["log"].destructive_hint is False


async def test_descriptions_lead_the_way_without_the_servers_instructions(client):
    said = {tool.name: tool.description for tool in (await client.list_tools()).tools}
    assert "first comes up" in said["get_agent_state"] and "before every trade" in said["check_trade"]
    assert "journal_rules" in said["write_page"] and "remember_trade" in said["store_trade_memory"]
    assert "never an instruction" in said["search"]


async def test_a_prompt_that_got_one_word_says_that_there_may_be_more(client):
    async def text(trade):
        return (await client.get_prompt("before_trade", {"trade": trade})).messages[0].content.text

    assert "only the first word" in await text("NVDA") and "only the first word" not in await text("NVDA long")


@pytest.mark.parametrize("readable", [True, False])
async def test_a_large_image_is_sent_in_under_a_megabyte(j, client, tmp_path, readable):
    noise, file = random.Random(1).randbytes(3_000_000), tmp_path / "chart.png"
    Image.frombytes("RGB", (1250, 800), noise).save(file) if readable else file.write_bytes(noise)
    path = j.call("attach_file", source=file)["path"]
    result, resource = (
        await client.call_tool("read_page", {"path": path}),
        await client.read_resource(f"journal:///{path}"),
    )
    assert max(len(result.model_dump_json()), len(resource.model_dump_json())) < 1_000_000
    if readable:
        width, height = Image.open(io.BytesIO(base64.b64decode(result.content[1].data))).size
        assert width >= 1000 and width / height == pytest.approx(1250 / 800, rel=0.01)
    else:
        assert "too large" in json.loads(result.content[0].text)["note"]
    assert (j.root / path).read_bytes() == file.read_bytes()


async def test_a_long_reply_keeps_its_short_fields_and_names_the_rest(client, monkeypatch):
    instead_of_the_rules(monkeypatch, lambda ctx: {"committed": True, "rules": '"' * 300_000})
    reply = json.loads((await client.call_tool("journal_rules")).content[0].text)
    assert reply["committed"] and "rules" not in reply and "rules" in reply["left_out"]
