"""The command that a Pydantic or Zod file gets does export its schema."""

import json
import os
import re

import pytest

from tests.emit.code import support
from tests.support.machine import BIN, TOOLS

MODELS = """
import pydantic
from .base import Team

print("importing says something")

class Sender(pydantic.BaseModel):
    is_firm: bool

class Ticket(Sender):
    team: Team
"""
ZOD = """
import { z } from "zod";

export const Sender = z.object({ is_firm: z.boolean() });
export const Ticket: z.ZodObject = Sender.extend({ team: z.enum(["a", "b"]).describe("Whose?") });
"""


def follow_the_advice(project, key, named):
    pattern = "patterns: {firm: {field: is_firm, is: true, then: ask}}" if key == "state" else ""
    project.write("s.jevc.yaml", f"version: 1\nmodel: jev-1.14.0\n{key}: {named}\n{pattern}\n")
    [finding] = [found for found in project.findings() if found["rule"] == "schema-in-code"]
    command, exported = re.findall("`(.*?)`", finding["help"])
    path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    support.run("sh", "-c", command, cwd=project.root, env={"PATH": path})
    project.replace("s.jevc.yaml", named, exported)
    project.ok("compile")
    return json.loads(project.read("s/decisions.json"))


@pytest.mark.parametrize(
    ("key", "fragment", "fields"),
    [("schema", "", ["is_firm", "team"]), ("state", "#Sender", ["is_firm"])],
)
@pytest.mark.slow
def test_pydantic_model_in_a_package(project, key, fragment, fields):
    project.write("my src/app/__init__.py", "")
    project.write("my src/app/base.py", "import typing\nTeam = typing.Literal['a', 'b']\n")
    project.write("my src/app/models.py", MODELS)
    program = follow_the_advice(project, key, f"my src/app/models.py{fragment}")
    assert (
        list(program["decisions"] if key == "schema" else program["state"]["properties"]) == fields
    )


def test_two_models_of_one_module_get_a_file_each_named_as_the_spec_sees_it(project):
    project.write("app/m.py", MODELS)
    spec = "version: 1\nschema: ../app/m.py#Ticket\nstate: ../app/m.py#Sender\n"
    project.write("prompts/s.jevc.yaml", spec)
    names = [re.findall("`(.*?)`", found["help"])[1] for found in project.findings()]
    assert names == ["../app/m.Ticket.schema.json", "../app/m.Sender.schema.json"]


@pytest.mark.slow
def test_zod_schema(project):
    support.node_tool("tsx")
    project.write("package.json", '{"type": "module"}')
    project.write(".gitignore", "node_modules\n.npm\n")
    (project.root / "node_modules").symlink_to(TOOLS / "node/node_modules")
    project.write("web/$id/ticket.ts", ZOD)
    decisions = follow_the_advice(project, "schema", "web/$id/ticket.ts")["decisions"]
    assert list(decisions) == ["is_firm", "team"]
    assert decisions["team"]["question"]["instructions"] == "Whose?"


@pytest.mark.parametrize(
    ("file", "text", "told"),
    [
        ("a.py", MODELS, "chooses `Sender` in place of `Ticket`"),
        ("a.py", "def broken(", "no Pydantic model"),
        ("a.ts", ZOD.replace("export const T", "const T"), "export `Ticket`, then"),
    ],
)
def test_what_else_the_user_needs_to_know(project, file, text, told):
    project.write(file, text)
    project.write("s.jevc.yaml", f"version: 1\nschema: {file}\n")
    assert told in project.jevc("check").text
