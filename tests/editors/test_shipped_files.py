"""What the editors' files must have in common with the server. No editor is needed."""

import json
import re

import pytest
from pathspec import GitIgnoreSpec

from tests.editors.driver import SHIPPED
from uds_lsp import __version__
from uds_lsp.engine.engine import Engine
from uds_lsp.subjects.graph.layouts import member_of
from uds_lsp.workspace import roles

MANIFEST = json.loads((SHIPPED / "vscode" / "package.json").read_text("utf-8"))


def test_the_extension_sends_every_kind_of_file_that_the_server_reads():
    source = (SHIPPED / "vscode" / "src" / "files.ts").read_text("utf-8")
    assert set(re.search(r"ENDINGS = `([^`]*)`", source)[1].split()) == set(roles._FORMS)


@pytest.mark.parametrize(
    "path",
    [
        "specs/001-login/spec.md",
        "web/.kiro/specs/login/bugfix.md",
        "openspec/specs/login/spec.md",
        "openspec/changes/add-sso/proposal.md",
    ],
)
def test_a_spec_that_is_a_folder_starts_the_extension(path):
    def expanded(pattern):
        if found := re.fullmatch(r"(.*?)\{(.*?)\}(.*)", pattern):
            return [one for word in found[2].split(",") for one in expanded(found[1] + word + found[3])]
        return [pattern]

    events = (event.partition("workspaceContains:")[2] for event in MANIFEST["activationEvents"])
    assert member_of(path)
    assert GitIgnoreSpec.from_lines(one for event in events for one in expanded(event)).match_file(path)


def test_the_extension_has_the_version_of_the_server():
    assert MANIFEST["version"] == __version__


def test_no_command_of_the_extension_has_the_name_of_one_of_the_server():
    """VS Code registers both, and a clash would keep the client from starting."""
    source = (SHIPPED / "vscode" / "src" / "extension.ts").read_text("utf-8")
    own = set(re.findall(r'(?m)^ +"(uds\.[\w.]+)":', source))
    assert own >= {command["command"] for command in MANIFEST["contributes"]["commands"]}
    assert not own & {operation.editor_command for operation in Engine().operations()}


def test_every_request_command_and_tool_is_documented():
    protocol, assistants = (
        (SHIPPED.parent / "docs" / name).read_text("utf-8") for name in ("protocol.md", "assistants.md")
    )
    for one in Engine().operations():
        for name, manual in ((one.request, protocol), (one.editor_command, protocol), (one.tool, assistants)):
            assert not name or f"`{name}`" in manual


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (SHIPPED / "vscode" / "package-lock.json").read_text("utf-8")
