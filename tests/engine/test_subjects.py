"""A subject is its folder and its place in the list. The layers hold between subjects too."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.harness.raw import Raw, patched
from uds_lsp.engine.engine import Engine
from uds_lsp.workspace.roles import Role

CHECKOUT = Path(__file__).parents[2]
WITH_TOY = patched(
    f"import sys\nsys.path.append({str(CHECKOUT)!r})\n"
    "from tests.engine import toy\nfrom uds_lsp.engine.subjects import SUBJECTS\nSUBJECTS.append(toy.SUBJECT)"
)


def test_a_toy_subject_is_on_the_command_line(tree):
    def run(*words):
        return subprocess.run([*WITH_TOY, *words], cwd=tree.root, capture_output=True, text=True).stdout

    tree.write("a.md", "No! Never!\n")
    assert [one["rule"] for one in json.loads(run("check", "--json"))["findings"]] == ["toy:shout"] * 2
    assert ("A file shouts." in run("explain", "toy"), "calm a file down" in run("--help")) == (True, True)
    assert json.loads(run("calm", "a.md", "--with-mark", "?", "--json")) == {"shouts": 2}
    assert (tree.read("a.md"), run("check")) == ("No? Never?\n", "No findings in 1 file.\n")


async def test_a_toy_subject_is_in_mcp(tree):
    tree.write("a.md", "No!\n")
    server = StdioServerParameters(
        command=WITH_TOY[0], args=[*WITH_TOY[1:], "mcp", str(tree.root)], env=dict(os.environ)
    )
    async with Client(server, read_timeout_seconds=120) as client:
        (tool,) = [one for one in (await client.list_tools()).tools if one.name == "calm_file"]
        assert (tool.input_schema["required"], tool.annotations.read_only_hint) == (["name"], False)
        assert (await client.call_tool("check_files", {})).structured_content["findings"][0][
            "rule"
        ] == "toy:shout"
        assert (await client.call_tool("calm_file", {"name": "a.md"})).structured_content == {"shouts": 1}
    assert tree.read("a.md") == "No.\n"


def test_a_toy_subject_is_in_the_editor(tree):
    tree.write("a.md", "No!\n")
    uri = (tree.root / "b.md").as_uri()
    with Raw(WITH_TOY) as server:
        server.start(tree.root).open(uri, "Yes!")
        assert [one["code"] for one in server.diagnostics(uri)] == ["toy:shout"]
        server.ask("workspace/executeCommand", {"command": "uds.calm", "arguments": [uri, "a.md"]})
        assert [one["params"]["message"] for one in server.others] == ["Calmed a.md."]
    assert tree.read("a.md") == "No.\n"


@pytest.mark.packaging
@pytest.mark.parametrize(
    ("module", "imported", "contract"),
    [
        ("subjects/graph/facts.py", "uds_lsp.subjects.memory", "Between subjects too"),
        ("index/project.py", "uds_lsp.subjects.graph", "Imports point down"),
        ("lsp/language.py", "uds_lsp.subjects.graph.lookup", "Only the engine imports subjects"),
    ],
)
def test_an_import_that_points_up_fails_the_layer_check(tmp_path, module, imported, contract):
    shutil.copytree(CHECKOUT / "uds_lsp", tmp_path / "uds_lsp")
    shutil.copy(CHECKOUT / "pyproject.toml", tmp_path)
    with (tmp_path / "uds_lsp" / module).open("a") as file:
        file.write(f"import {imported}\n")
    linter = shutil.which("lint-imports", path=Path(sys.executable).parent)
    done = subprocess.run([linter, "--no-cache"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, f"{contract} BROKEN" in done.stdout) == (1, True)


def test_each_subject_declares_all_the_roles_that_its_rules_are_for():
    subjects = Engine().subjects
    for role in Role:
        assert subjects.rules_for(role) == [one for one in subjects.rules.values() if role in one.roles]
