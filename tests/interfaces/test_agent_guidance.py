"""What agents are told agrees with the tools that they have."""

import json
import re

import pytest
import yaml

from journal_skill.interfaces.mcp import tools
from journal_skill.store import templates

SKILL = "skills/trading-journal/SKILL.md"
TEXTS = {name: templates.shipped(name) for name in ("SCHEMA.md", "instructions.md", SKILL)}
TEXTS |= templates.shipped_in("prompts")


@pytest.mark.parametrize("name", TEXTS)
def test_every_name_is_a_tool_an_argument_or_a_field_of_a_reply(name, j):
    trade = j.call("remember_trade", symbol="MU", direction="long", entry_price=10, exit_price=9, pnl=-1)
    fields = json.dumps([trade, j.call("recall_memories", symbol="MU"), j.call("what_if")])
    known = {*tools(), *re.findall(r'"(\w+)":', fields)}
    known |= {argument for tool in tools().values() for argument in tool.input_schema["properties"]}
    known |= set(re.findall(r"(?m)^(\w+):", templates.starting_files()["page-templates/thesis.md"]))
    named = set(re.findall(r"\b[a-z]+(?:_[a-z]+)+\b", TEXTS[name]))
    assert named & tools().keys() and named <= known


def test_the_instructions_are_not_cut_short():
    assert len(TEXTS["instructions.md"].encode()) < 2000


def test_the_skill_keeps_to_the_agent_skills_format():
    head = yaml.safe_load(TEXTS[SKILL].split("---\n")[1])
    assert head["name"] == SKILL.split("/")[1]
    assert 0 < len(head["description"]) <= 1024 and TEXTS[SKILL].count("\n") < 500


def test_the_schema_names_every_folder():
    for folder in templates.FOLDERS:
        assert f"`{folder.removeprefix('journal/')}/" in TEXTS["SCHEMA.md"]
