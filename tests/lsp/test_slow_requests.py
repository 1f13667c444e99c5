"""A slow request does not hold up typing, and its answer is for the text as it is when it ends."""

import os
import shutil
import time

from tests.harness.raw import Raw, at, patched

# A rename that goes on, giving way like any long loop, until a file appears.
HELD_RENAME = """
import os, time
from uds_lsp.base.turns import checkpoint
from uds_lsp.engine.features import EditorFeatures
rename = EditorFeatures.rename
def held(*given, **named):
    open("began", "w").close()
    while not os.path.exists("go"):
        checkpoint()
        time.sleep(0.002)
    return rename(*given, **named)
EditorFeatures.rename = held
"""


def wait_for(path):
    while not path.exists():
        time.sleep(0.01)


def renaming(server, tree, **capabilities):
    uri = (tree.add("== SPEC-001.md\n== n.md\n").root / "n.md").as_uri()
    server.start(tree.root, **capabilities).open(uri, "See SPEC-001.\n")
    server.send(
        {"id": "slow", "method": "textDocument/rename", "params": at(uri, 0, 6) | {"newName": "SPEC-002"}}
    )
    wait_for(tree.root / "began")
    return uri


def test_typing_gets_its_diagnostics_during_a_rename_which_then_fits_the_new_text(tree):
    capabilities = {
        "textDocument": {"diagnostic": {}},
        "workspace": {"workspaceEdit": {"resourceOperations": ["rename"]}},
    }
    with Raw(patched(HELD_RENAME), cwd=tree.root) as server:
        uri = renaming(server, tree, capabilities=capabilities)
        server.change(uri, "[[SPEC-404]]\nSee SPEC-001.\n")
        assert len(server.diagnostics(uri)) == 1
        assert server.ask("textDocument/definition", at(uri, 1, 6))["result"][0]["uri"].endswith(
            "SPEC-001.md"
        )
        tree.write("go", "")
        edit = server.answer("slow")["result"]["documentChanges"][0]
        assert (edit["textDocument"], edit["edits"][0]["range"]["start"]["line"]) == (
            {"uri": uri, "version": 1},
            1,
        )


def test_a_request_whose_own_place_was_retyped_says_so(tree):
    with Raw(patched(HELD_RENAME), cwd=tree.root) as server:
        server.change(renaming(server, tree), "Other words\n")
        assert server.answer("slow")["error"]["code"] == -32801


def test_a_running_request_can_be_cancelled(tree):
    with Raw(patched(HELD_RENAME), cwd=tree.root) as server:
        uri = renaming(server, tree)
        server.tell("$/cancelRequest", {"id": "slow"})
        assert server.answer("slow")["error"]["code"] == -32800
        assert server.ask("uds/impact", at(uri, 0, 6))["result"]["nodeId"] == "SPEC-001"


def test_a_slow_request_shows_progress_and_can_be_cancelled_there(tree):
    with Raw(patched(HELD_RENAME), cwd=tree.root) as server:
        renaming(server, tree, capabilities={"window": {"workDoneProgress": True}})
        begun = None
        while begun is None:
            message = server.receive(
                lambda one: one.get("method") in ("window/workDoneProgress/create", "$/progress")
            )
            if "id" in message:
                server.send({"id": message["id"], "result": None})
            elif message["params"]["value"].get("cancellable"):
                begun = message["params"]
        server.tell("window/workDoneProgress/cancel", {"token": begun["token"]})
        assert (begun["value"]["title"], server.answer("slow")["error"]["code"]) == ("Renaming", -32800)


def test_typing_goes_on_while_git_is_slow_and_git_is_not_asked_again(tree, tmp_path):
    tree.add(
        "== core/a.md\n**Version**: 1.0.0\n== locales/ja/core/a.md\n---\nsource_version: 1.0.0\n---\n"
    ).commit()
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").write_text(
        f'#!/bin/sh\ncase "$*" in *" log "*) echo >>{tmp_path}/began; until [ -e {tmp_path}/go ]; do sleep 0.01; done;; esac\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    (tmp_path / "bin/git").chmod(0o755)
    canonical, variant = ((tree.root / name).as_uri() for name in ("core/a.md", "locales/ja/core/a.md"))
    with Raw(env=os.environ | {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}) as server:
        server.start(tree.root).send(
            {"id": "slow", "method": "uds/drift", "params": {"textDocument": {"uri": variant}}}
        )
        wait_for(tmp_path / "began")
        server.open(canonical, "**Version**: 1.0.0\n[[SPEC-404]]\n")
        assert len(server.diagnostics(canonical)) == 1
        (tmp_path / "go").touch()
        assert "+[[SPEC-404]]" in server.answer("slow")["result"]["diff"]
    assert (tmp_path / "began").read_text() == "\n"


# The second index of a project waits until a file appears.
HELD_REINDEXING = """
import os, time
from uds_lsp.index.index import Index
load = Index.load
def held(self):
    if not self.workspace.settings.exclude:
        open("began", "w").close()
        while not os.path.exists("go"):
            time.sleep(0.002)
    return load(self)
Index.load = held
"""


def test_typing_is_answered_while_new_settings_are_indexed_and_a_slow_request_waits_for_them(tree):
    tree.add("== .uds/lsp.yaml\nexclude: [old/]\n== SPEC-001.md\n== old/m.md\nSee SPEC-001.\n== n.md\n")
    uri = (tree.root / "n.md").as_uri()
    with Raw(patched(HELD_REINDEXING), cwd=tree.root) as server:
        server.start(tree.root).open(uri, "")
        assert server.diagnostics(uri) == []
        tree.write(".uds/lsp.yaml", "")
        wait_for(tree.root / "began")
        server.change(uri, "[[SPEC-404]]\nSee SPEC-001.\n")
        params = at(uri, 1, 6) | {"context": {"includeDeclaration": False}}
        server.send({"id": "slow", "method": "textDocument/references", "params": params})
        assert len(server.diagnostics(uri)) == 1
        tree.write("go", "")
        found = {one["uri"].rpartition("/")[2] for one in server.answer("slow")["result"]}
        assert (found, len(server.diagnostics(uri))) == ({"m.md", "n.md"}, 1)


# Reading the code waits until a file appears, and leaves a mark each time that it begins.
HELD_READING = """
import os, time
from uds_lsp.index import workers
read_files = workers.read_files
def held(orders):
    if any("read_code" in reader.function for order in orders for reader in order[2]):
        with open("began", "a") as marks:
            marks.write("x")
        while not os.path.exists("go"):
            time.sleep(0.002)
    return read_files(orders)
workers.read_files = held
"""


def test_typing_is_answered_during_the_first_parse_of_the_code_which_is_made_once_and_kept(tree):
    for number in range(30):
        tree.write(f"m{number}.py", f"import m0\ndef f{number}():\n    m0.f0()\n")
    tree.add("== SPEC-001.md\nSee `m7.py:f7`.\n== n.md\n")
    uri = (tree.root / "n.md").as_uri()
    asked = {"method": "uds/impact", "params": at((tree.root / "m0.py").as_uri(), 1, 5)}
    with Raw(patched(HELD_READING), cwd=tree.root) as server:
        server.start(tree.root).open(uri, "")
        server.send({"id": "given up", **asked})
        wait_for(tree.root / "began")
        server.tell("$/cancelRequest", {"id": "given up"})
        server.send({"id": "slow", **asked})
        server.change(uri, "[[SPEC-404]]\n")
        assert len(server.diagnostics(uri)) == 1
        tree.write("go", "")
        assert server.answer("slow")["result"]["affected"] == ["SPEC-001"]
    with Raw(patched(HELD_READING), cwd=tree.root) as server:
        server.start(tree.root).send({"id": "later", **asked})
        assert server.answer("later")["result"]["affected"] == ["SPEC-001"]
    assert tree.read("began") == "x"
