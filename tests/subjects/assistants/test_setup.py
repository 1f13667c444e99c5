"""`uds-lsp setup`, on settings as people keep them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.harness.tree import EXECUTABLE, needs_posix

COMMENTED = (
    "\ufeff// Ours\r\n{\r\n"
    '\t"hooks": {"AfterTool": [ ], "BeforeAgent": [{"hooks": [{"command": "lint"}]}]},\r\n'
    '\t"mcpServers": {\r\n\t\t"uds": {"command": "other", "url": "http://a//b"}, /* taken */\r\n\t},\r\n'
    '\t"theme": "主題" // last\r\n}'
)


@pytest.mark.parametrize(
    ("client", "hooks", "servers"),
    [
        ("claude", ".claude/settings.json", ".mcp.json"),
        ("cursor", ".cursor/hooks.json", ".cursor/mcp.json"),
        ("gemini", ".gemini/settings.json", ".gemini/settings.json"),
    ],
)
@needs_posix
def test_twice_is_once_and_a_teammate_can_undo_it(tree, client, hooks, servers):
    assert tree.json("setup", client)["files"] == {hooks: "created", servers: "created"}
    once = tree.snapshot()
    assert set(tree.json("setup", client)["files"].values()) == {"unchanged"}
    assert tree.snapshot() == once
    assert json.loads(once[servers])["mcpServers"]["uds"]["command"] == "uds-lsp"
    assert not any(str(tree.root).encode() in text or EXECUTABLE.encode() in text for text in once.values())

    first = next(iter(json.loads(once[hooks])["hooks"].values()))[0]
    command = first.get("hooks", [first])[0]["command"]
    for path, printed in ((str(Path(EXECUTABLE).parent), b"{}\n"), (str(tree.root), b"")):
        options = {"input": b"{}", "capture_output": True, "env": os.environ | {"PATH": path}}
        assert subprocess.run(command, shell=True, check=True, **options).stdout == printed

    shutil.rmtree(os.environ["XDG_CACHE_HOME"])
    tree.run("setup", client, "--undo", status=0)
    assert list(tree.root.iterdir()) == []


def test_comments_and_layout_stay_and_undo_gives_the_bytes_back(tree):
    name = ".gemini/settings.json"
    tree.write(name, COMMENTED)
    tree.run("setup", "gemini", status=0)
    after = tree.read(name)
    rest = iter(after)
    assert all(character in rest for character in COMMENTED)
    assert "\n" not in after.replace("\r\n", "")
    assert '/* taken */\r\n\t\t"uds-lsp": {\r\n\t\t\t"command": "uds-lsp",' in after
    assert after.count("uds-lsp hook gemini") == 2
    tree.run("setup", "gemini", "--undo", status=0)
    assert tree.read(name) == COMMENTED

    tree.write(name, after.replace("主題", "dark"))
    tree.run("setup", "gemini", "--undo", status=0)
    assert tree.read(name) == COMMENTED.replace("主題", "dark").replace("[ ]", "[]")


def test_what_was_there_before_stays(tree):
    tree.write(".mcp.json", '{"mcpServers":{"docs":{"command":"uv","args":["run","uds-lsp","mcp"]}}}')
    tree.write(".claude/settings.json", "")
    before = tree.snapshot()
    assert tree.json("setup", "claude")["files"] == {
        ".claude/settings.json": "changed",
        ".mcp.json": "unchanged",
    }
    assert ".mcp.json still starts uds-lsp" in tree.run("setup", "claude", "--undo", status=0).stderr
    assert tree.snapshot() == before


def test_undo_keeps_a_chained_command_and_takes_out_what_two_runs_added(tree):
    name = ".claude/settings.json"
    tree.run("setup", "claude", status=0)
    settings = json.loads(tree.read(name))
    del settings["hooks"]["PreToolUse"]
    chained = settings["hooks"]["PostToolUse"]
    chained[0]["hooks"][0]["command"] = "./format.sh && uds-lsp hook claude ; exit 0"
    tree.write(name, json.dumps(settings))
    tree.run("setup", "claude", status=0)
    assert f"{name} still starts uds-lsp" in tree.run("setup", "claude", "--undo", status=0).stderr
    assert json.loads(tree.read(name)) == {"hooks": {"PostToolUse": chained}}


def test_a_file_that_cannot_take_the_entries_stops_it_all(tree, tmp_path):
    for text, cause in (
        ('{\n"a": 1 "b": 2}', "line 2"),
        ('{"mcpServers": []}', "`mcpServers` is not an object"),
    ):
        tree.write(".mcp.json", text)
        assert cause in tree.run("setup", "claude", status=2).stderr
        assert tree.snapshot() == {".mcp.json": text.encode()}
    (tmp_path / "elsewhere").mkdir()
    (tree.root / ".cursor").symlink_to(tmp_path / "elsewhere")
    assert "outside the project" in tree.run("setup", "cursor", status=2).stderr
    assert list((tmp_path / "elsewhere").iterdir()) == []
