"""One function applies every change, and loses nothing whatever the editor and other writers do."""

import asyncio
import json
import os
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from lsprotocol import types

from tests.harness.raw import Raw, patched
from tests.harness.tree import Tree
from tests.subjects.adopter.scenarios import BREW, ENGLISH, LOG, SOURCES, write_all
from tests.subjects.memory.store import FILE, INDEX, TODAY, entry, files, fill, load, mem, numbers
from uds_lsp.base.errors import UserError
from uds_lsp.engine.applying import SaveFirstError
from uds_lsp.engine.engine import Engine
from uds_lsp.engine.parameters import read_arguments
from uds_lsp.index.operations import Call, Caller
from uds_lsp.workspace.roots import Root

ARCHIVE, OTHER, SPEC = ".memory/archive/pitfall.yaml", ".memory/pattern.yaml", "SPEC-001.md"
DASH = "---\nname: y\ndescription: Plans trips — fast\n---\n"
# What the user wrote, each in one file of `furnished`.
TEXTS = ["alpha1 ", "alpha2 ", "alpha3 ", "alpha4 ", "Steep for a day.", "Our notes", "The spec's body"]
TEXTS += ["私たちの訳", "Our own setting"]
BEHIND, WHOLE, CLIENT = "locales/ja/core/a.md", "locales/ja/core/b.md", ".claude/settings.json"
EDITABLE = [FILE, OTHER, ARCHIVE, INDEX, BREW, LOG, SPEC, BEHIND, WHOLE]
# Each operation that changes files: the document that it is run in, and its arguments.
WRITERS = {
    "coverage": (SPEC, {"--output": "COVERAGE.md"}),
    "report": (SPEC, {}),
    "install": (SPEC, {"--from": "."}),
    "uds.keepAsOverlay": (BREW, {}),
    "uds.restoreInstalled": (BREW, {}),
    "uds.migrateInstalled": (BREW, {}),
    "feedback": (SPEC, {"ID": "SPEC-001", "SIGNAL": "test_fail"}),
    "memory add": (SPEC, {"--insight": "New", "--category": "pitfall"}),
    "uds.memory.record": (SPEC, {"text": "A new lesson."}),
    "uds.memory.feedback": (SPEC, {"id": mem(1), "result": "valid"}),
    "uds.memory.merge": (SPEC, {"keep": mem(3), "merge": mem(1)}),
    "uds.memory.retire": (SPEC, {"id": mem(2)}),
    "uds.memory.notHere": ("main.py", {"id": mem(1), "place": "main.py:1"}),
    "memory edit": (SPEC, {"ID": mem(1), "--resolution": "Try again."}),
    "setup": (SPEC, {"CLIENT": "claude"}),
    "translation create": (SPEC, {"CANONICAL": ["core"], "--locale": "ko"}),
    "translation sync": (SPEC, {"VARIANT": BEHIND}),
    "translation done": (SPEC, {"VARIANT": WHOLE}),
    "uds.deskStep": (BEHIND, {"step": "insert"}),
    "translation_write": (SPEC, {"path": BEHIND, "section": "More", "text": "## 続き\n\n- 一つ\n"}),
}


@pytest.fixture(autouse=True)
def _fixed_day(monkeypatch):
    monkeypatch.setenv("UDS_LSP_TODAY", TODAY.isoformat())


def furnished(tree):
    fill(
        fill(
            fill(tree, entry(1, triggers=["fork_all("]), entry(2)), entry(3, category="pattern"), name=OTHER
        ),
        entry(4),
        name=ARCHIVE,
    )
    edited = ENGLISH.replace("three minutes", "a day")
    own = {
        INDEX: "total_entries: 3\n",
        LOG: "Our notes\n",
        SPEC: "The spec's body\n",
        ".uds/install.yaml": "locale: ja\n",
        CLIENT: '{"note": "Our own setting"}\n',
        "core/a.md": "# A\n\nText.\n\n## More\n\n- One\n",
        "main.py": "fork_all()\n",
        "core/b.md": "# B\n",
        BEHIND: "# あ\n\n私たちの訳\n",
        WHOLE: "# い\n",
    }
    write_all(tree, SOURCES | {BREW: edited} | own)
    return tree


def lost(tree):
    everything = b"".join(tree.snapshot().values()).decode()
    return [text for text in TEXTS if text not in everything]


def ended(chance, text, original):
    """What a buffer leaves on disk: it is saved, undone and saved, or discarded."""
    return chance.choice([text, original, None])


class Buffers:
    def __init__(self, project, accepts):
        self.project, self.accepts = project, accepts

    def edit(self, change):
        for file in change if self.accepts else ():
            assert self.project.workspace.buffers[file.path].text == file.before
            self.project.set_text(file.path, file.after)
        return self.accepts


def name_of(operation):
    return operation.editor_command or operation.command or operation.tool


def test_the_property_below_covers_every_operation_that_changes_files():
    assert {name_of(one) for one in Engine().operations() if one.effect != "reads"} - {
        "memory surface",
        "memory reconcile",
    } == set(WRITERS)  # One writes no project file, one needs a merge.


@pytest.mark.parametrize("name", WRITERS)
def test_with_any_files_open_and_any_answer_no_text_is_lost(tmp_path, monkeypatch, name):
    engine, changed = Engine(), 0
    (operation,) = [one for one in engine.operations() if name_of(one) == name]
    caller = (
        Caller.EDITOR if operation.editor_command else Caller.COMMAND if operation.command else Caller.SERVICE
    )
    for seed in range(30):
        chance, tree = random.Random(seed), furnished(Tree(tmp_path / str(seed)))
        monkeypatch.chdir(tree.root)
        project, before = engine.open(Root(str(tree.root))).load(), files(tree)
        opened = {one: tree.read(one) for one in EDITABLE if chance.random() < 0.4}
        for one, text in opened.items():
            project.set_text(str(tree.root / one), text)
        editor, waiting = Buffers(project, accepts=chance.random() < 0.7), None
        path = str(tree.root / WRITERS[name][0]) if caller is Caller.EDITOR else project.root
        run = [
            operation,
            Call(caller, path, engine.subjects, project),
            read_arguments(operation, caller, WRITERS[name][1]),
            editor,
        ]
        try:
            engine.run(*run)
        except SaveFirstError as stopped:
            waiting = stopped.path
        except UserError as refused:
            assert ("declined" in str(refused), files(tree)) == (True, before), seed  # noqa: PT017
        for one in chance.sample(sorted(opened), len(opened)):
            path = str(tree.root / one)
            if (text := ended(chance, project.workspace.buffers[path].text, opened[one])) is not None:
                tree.write(one, text)
            project.close(path)
            if text is not None and path == waiting:
                try:
                    engine.run(*run, resuming=True)
                except UserError:
                    assert text == opened[one], seed
            assert lost(tree) == [], seed
        assert lost(tree) == [], seed
        changed += files(tree) != before
    assert changed > 5


async def test_the_same_holds_through_a_real_server(editor, tree):
    commands = [name for name in WRITERS if name.startswith("uds.")]
    trees = [furnished(Tree(tree.root / str(seed))) for seed in range(4 * len(commands))]
    for one in trees:
        (one.root / ".git").mkdir()
    ed = await editor()
    for seed, project in enumerate(trees):
        chance, name = random.Random(seed), commands[seed % len(commands)]
        opened = {f"{seed}/{one}": project.read(one) for one in EDITABLE if chance.random() < 0.5}
        for one in opened:
            ed.open(one)
        ed.accepts_edits = chance.random() < 0.7
        document, arguments = WRITERS[name]
        await ed.execute(
            types.Command("", name, arguments=[ed.uri(f"{seed}/{document}"), *arguments.values()])
        )
        for one in chance.sample(sorted(opened), len(opened)):
            if (text := ended(chance, ed.text(one), opened[one])) is not None:
                ed.change(one, text)
                told = len(ed.messages())
                waited = ed.messages()[-1].startswith(f"Save to finish: {one.partition('/')[2]}.")
                ed.save(one)
                await ed.until(lambda told=told, waited=waited: not waited or len(ed.messages()) > told)
            ed.close(one)
            assert lost(project) == [], seed


@pytest.mark.parametrize("arguments", [["uds.memory.retire", mem(1)], ["uds.memory.merge", mem(2), mem(1)]])
@pytest.mark.parametrize("opened", [ARCHIVE, FILE])
async def test_if_the_editor_declines_nothing_changes_and_we_say_so(editor, tree, arguments, opened):
    before = files(furnished(tree))
    ed = await editor()
    ed.open(opened)
    ed.accepts_edits = False
    await ed.execute(types.Command("", arguments[0], arguments=[ed.uri(FILE), *arguments[1:]]))
    assert (files(tree), ed.messages()) == (
        before,
        ["Nothing was changed, since the editor declined the edit."],
    )


async def test_with_the_archive_open_an_entry_leaves_its_file_once_that_is_saved(editor, tree):
    furnished(tree)
    ed = await editor()
    ed.open(ARCHIVE)
    await ed.execute(types.Command("", "uds.memory.retire", arguments=[ed.uri(FILE), mem(1)]))
    assert (ed.messages()[-1].startswith(f"Save to finish: {ARCHIVE}."), numbers(load(tree))) == (
        True,
        [1, 2],
    )
    ed.save(ARCHIVE)
    await ed.until(lambda: ed.messages()[-1].startswith(f"Retired {mem(1)}."))
    assert (numbers(load(tree)), numbers(load(tree, ARCHIVE)), tree.rules("--select", "memory")) == (
        [2],
        [4, 1],
        [],
    )


async def test_a_message_starts_with_what_happened_and_what_to_save_and_names_every_file(editor, tree):
    furnished(tree)
    ed = await editor()
    ed.open(FILE)
    for command, argument in (("record", "A new lesson."), ("retire", mem(1)), ("retire", mem(99))):
        await ed.execute(types.Command("", f"uds.memory.{command}", arguments=[ed.uri(SPEC), argument]))
    recorded, retired, refused = [one for one in ed.messages() if not one.startswith("See ")]
    save = f"Save {FILE.rpartition('/')[2]}."
    assert recorded.startswith(f"Recorded {mem(5)}. {save} It is in {FILE}")
    assert retired == f"Retired {mem(1)}. {save} {mem(1)} is now in {ARCHIVE}. Wrote {INDEX}."
    assert refused.startswith("Nothing was changed. There is no memory")


async def test_an_edit_is_taken_back_if_a_closed_file_was_saved_while_the_editor_applied_it(editor, tree):
    furnished(tree)
    ed = await editor()
    ed.open(FILE)
    before, apply = ed.text(FILE), ed.apply
    ed.apply = lambda edit: (
        apply(edit),
        ed.text(FILE) != before and tree.write(ARCHIVE, tree.read(ARCHIVE) + "# Mine\n"),
    )
    await ed.execute(types.Command("", "uds.memory.retire", arguments=[ed.uri(FILE), mem(1)]))
    await asyncio.sleep(0)
    assert (ed.text(FILE), tree.read(ARCHIVE).endswith("# Mine\n")) == (before, True)
    assert "changed since it was read" in ed.messages()[-1]


def test_feedback_from_eight_processes_at_once_all_counts(tree, tmp_path):
    tree.write(SPEC, "---\nconfidence: 0.1\n---\n")

    def give(number):
        own_cache = os.environ | {"UDS_LSP_CACHE": str(tmp_path / f"cache{number % 2}")}
        return tree.json("feedback", "SPEC-001", "test_pass", env=own_cache)["after"]

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(give, range(8))) == [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
    assert tree.snapshot() == {SPEC: b"---\nconfidence: 0.9\n---\n"}


@pytest.mark.parametrize("named", ["skills/y/SKILL.md", "skills/y", "link.ai.yaml"])
@pytest.mark.parametrize("outside_is_a_project", [False, True])
def test_a_fix_does_not_follow_a_link_out_of_the_project(tree, named, outside_is_a_project):
    outside = Tree(tree.root.parent / "outside").add(
        f"== y/SKILL.md\n{DASH}== a.ai.yaml\ndescription: a — b\n"
    )
    if outside_is_a_project:
        outside.commit()
    (tree.add(f"== skills/x/SKILL.md\n{DASH}").root / "skills/y").symlink_to(outside.root / "y")
    (tree.root / "link.ai.yaml").symlink_to(outside.root / "a.ai.yaml")
    (tree.root / "inside").symlink_to(tree.root / "skills/x")
    before = outside.snapshot()
    assert "outside the project" in tree.run("check", "--fix", named, status=2).stderr
    tree.run("check", "--fix", "inside/SKILL.md", status=0)
    assert (outside.snapshot(), "—" in tree.read("skills/x/SKILL.md")) == (before, False)


FAULTS = {
    "rule": "from uds_lsp.subjects.graph.graph import Graph\nGraph.resolve = lambda *_: 1 / 0",
    "reader": "from uds_lsp.subjects.graph import read\nread.read_graph = lambda *_: 1 / 0",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_rule_or_reader_that_raises_is_never_taken_for_no_findings(tree, fault):
    tree.add("== a.md\n[[SPEC-001]]\n== b.md\n[[SPEC-002]]\n")
    for words in (["check"], ["check"], ["check", "--json"], ["impact", "SPEC-001"]):
        done = subprocess.run(
            [*patched(FAULTS[fault]), *words], cwd=tree.root, capture_output=True, text=True
        )
        if words[0] == "check" or fault == "reader":
            assert (done.returncode, "No findings" in done.stdout) == (2, False)
            assert done.stderr.count("uds-lsp: Results are incomplete") == 1
    with subprocess.Popen(
        [*patched(FAULTS[fault]), "mcp"],
        cwd=tree.root,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as mcp:
        client = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "", "version": ""},
        }
        checking = "tools/call", {"name": "check_files", "arguments": {}}
        for id, (method, params) in enumerate([("initialize", client), checking, checking]):
            print(
                json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}),
                file=mcp.stdin,
                flush=True,
            )
            assert ("Results are incomplete" in mcp.stdout.readline()) == (id > 0)
    assert len(tree.findings()) == 2  # Nothing of the failure was cached.
    with Raw(patched(FAULTS[fault])) as server:
        server.start(tree.root)
        for name in ("a.md", "b.md", "a.md"):
            server.open(uri := (tree.root / name).as_uri(), "[[SPEC-001]]")
            assert server.diagnostics(uri) == []
        assert [one["params"]["message"][:22] for one in server.others] == ["Results are incomplete"]


def test_a_bad_date_variable_is_a_wrong_call_and_the_editor_says_so_once(tree, monkeypatch):
    fill(tree, entry(1))
    monkeypatch.setenv("UDS_LSP_TODAY", "tomorrow")
    done = tree.run("check", ".memory", status=2)
    assert (done.stdout, "UDS_LSP_TODAY must be a date" in done.stderr) == ("", True)
    with Raw() as server:
        server.start(tree.root).open(uri := (tree.root / FILE).as_uri(), tree.read(FILE))
        for _ in range(2):
            server.diagnostics(uri)
        assert [one["params"]["message"] for one in server.others] == [
            "UDS_LSP_TODAY must be a date, written YYYY-MM-DD."
        ]


async def test_moves_in_two_workspace_folders_edit_both(editor):
    scenario = "".join(
        f"== {top}/.git/HEAD\n== {top}/a.md\n== {top}/n.md\n[a](a.md)\n" for top in ("one", "two")
    )
    ed = await editor(scenario, folders=["one", "two"])
    moves = [types.FileRename(ed.uri(f"{top}/a.md"), ed.uri(f"{top}/b.md")) for top in ("one", "two")]
    ed.apply(await ed.request("workspace/willRenameFiles", files=moves))
    assert ed.text("one/n.md") == ed.text("two/n.md") == "[a](b.md)\n"


def retiring(server, tree, opened):
    """Start to retire an entry with one file open, and return the server's request to apply the edit."""
    capabilities = {"workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True}}}
    server.start(tree.root, capabilities=capabilities).open((tree.root / opened).as_uri(), tree.read(opened))
    arguments = [(tree.root / FILE).as_uri(), mem(1)]
    params = {"command": "uds.memory.retire", "arguments": arguments}
    server.send({"id": "retire", "method": "workspace/executeCommand", "params": params})
    return server.receive(lambda message: message.get("method") == "workspace/applyEdit")


@pytest.mark.parametrize("leaving", ["end of input", "exit", "shutdown"])
def test_an_editor_that_leaves_without_answering_loses_no_entry(tree, leaving):
    with Raw() as server:
        retiring(server, furnished(tree), FILE)
        if leaving == "shutdown":
            server.ask("shutdown")
        if leaving != "end of input":
            server.tell("exit")
        server.process.communicate(timeout=30)
    assert numbers(load(tree, ARCHIVE)) == [4, 1]
    assert not list(tree.root.rglob("*.tmp"))


def test_an_edit_is_not_taken_back_from_a_buffer_that_has_other_text(tree):
    with Raw() as server:
        asked = retiring(server, furnished(tree), FILE)
        tree.write(ARCHIVE, tree.read(ARCHIVE) + "# Mine\n")
        server.change((tree.root / FILE).as_uri(), "# Typed meanwhile\n")
        server.send({"id": asked["id"], "result": {"applied": True}})
        said = server.receive(lambda one: one.get("method") in ("window/showMessage", "workspace/applyEdit"))
    assert said["params"]["message"].startswith(f"Undo the edit in {FILE}.")


async def test_a_command_goes_on_if_the_editor_saved_before_it_answered(editor, tree):
    furnished(tree)
    ed = await editor()
    ed.open(ARCHIVE)
    apply = ed.apply
    ed.apply = lambda edit: (apply(edit), ed.save(ARCHIVE))
    await ed.execute(types.Command("", "uds.memory.retire", arguments=[ed.uri(FILE), mem(1)]))
    assert ([one.partition(".")[0] for one in ed.messages()], numbers(load(tree))) == (
        [f"Retired {mem(1)}"],
        [2],
    )


def test_a_fix_of_two_projects_reports_the_first_if_the_second_refuses(tree):
    tree.add("".join(f"== {top}/.git/HEAD\n== {top}/skills/y/SKILL.md\n{DASH}" for top in "ab"))
    assert "does not exist" in tree.run("check", "--fix", "a", "b/none.md", status=2).stderr
    assert "A path is empty" in tree.run("check", "--fix", "", status=2).stderr
    assert "—" in tree.read("a/skills/y/SKILL.md")
    (tree.root / "b/skills/y/SKILL.md").chmod(0o444)
    done = tree.run("check", "--fix", "a", "b", status=2)
    assert ("uds-lsp: in b: " in done.stderr, "a/skills/y/SKILL.md" in done.stdout) == (True, True)
    assert ["—" in tree.read(f"{top}/skills/y/SKILL.md") for top in "ab"] == [False, True]


async def test_one_save_of_the_archive_finishes_every_retirement_that_waits_for_it(editor, tree):
    furnished(tree)
    ed = await editor()
    ed.open(ARCHIVE)
    for number in (1, 2):
        await ed.execute(types.Command("", "uds.memory.retire", arguments=[ed.uri(FILE), mem(number)]))
    ed.save(ARCHIVE)
    await ed.until(lambda: len(ed.messages()) == 4)
    assert (numbers(load(tree)), numbers(load(tree, ARCHIVE))) == ([], [4, 1, 2])


async def test_moving_a_symbolic_link_leaves_the_links_to_its_target(editor, tree):
    tree.add("== a.md\n== n.md\n[a](a.md)\n")
    (tree.root / "alias.md").symlink_to("a.md")
    ed = await editor()
    moves = [types.FileRename(*((tree.root / name).as_uri() for name in ("alias.md", "other.md")))]
    assert await ed.request("workspace/willRenameFiles", files=moves) is None


async def test_a_retirement_whose_buffer_was_discarded_is_reported(editor, tree):
    furnished(tree)
    ed = await editor()
    ed.open(FILE)
    await ed.execute(types.Command("", "uds.memory.retire", arguments=[ed.uri(FILE), mem(1)]))
    ed.close(FILE)
    (finding,) = tree.findings("--select", "memory:retire")
    assert "left half done" in finding["message"]
    assert [one["id"] for one in tree.json("memory", "review")["retire"]] == [mem(1)]
