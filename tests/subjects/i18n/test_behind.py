"""Drift that only git's history shows."""

import asyncio
import hashlib
import os
import shutil

import pytest

from tests.harness.services import assistant, in_process
from tests.harness.tree import Tree

BEHIND = "locale:behind-canonical"
SOURCE = "# Tea\n\n## Water\n\nHeat it.\n\n## Leaves\n\n- Add them.\n\n## Cups\n\n> Warm them.\n"
TARGET = "# お茶\n\n## 水\n\n温める。\n\n## 茶葉\n\n- 入れる。\n\n## 茶碗\n\n> 温めておく。\n"
HOTTER = SOURCE.replace("Heat it.", "Boil it.")
LATER = HOTTER.replace("Add them.", "Weigh them.")


def ja(name):
    return f"locales/ja/core/{name}.md"


def start(tree, *names):
    for name in names:
        tree.write(f"core/{name}.md", SOURCE)
        tree.write(ja(name), TARGET)
    tree.commit()


def states(tree):
    return {row["path"][5:-3]: row["variants"]["ja"] for row in tree.json("coverage")["files"]}


def changed(tree):
    return {name: one["sections"]["changed"] for name, one in states(tree).items()}


def stamped(text):
    return f"---\nsource_hash: {hashlib.sha256(text.rstrip().encode()).hexdigest()[:12]}\n---\n{TARGET}"


def test_the_sections_that_changed_since_the_body_did_are_named(tree):
    # The canonical's next text, the variant's after that, the canonical's last, and what is then behind.
    cases = {
        "plain": (HOTTER, TARGET, HOTTER, ["Water"]),
        "followed": (HOTTER, TARGET.replace("温める", "沸かす"), LATER, ["Leaves"]),
        "relabelled": (
            HOTTER,
            "---\nstatus: current\n---\n" + TARGET.replace("\n", " \r\n"),
            HOTTER,
            ["Water"],
        ),
        "spaced": ("---\nowner: me\n---\n" + SOURCE.replace("Heat it", "Heat\nit"), TARGET, None, []),
        "styled": (SOURCE.replace("- Add them", "* Add **them**"), TARGET, None, []),
        "linked": (SOURCE.replace("Tea\n", f"Tea\n\n[JA](../{ja('linked')})\n"), TARGET, None, []),
        "undone": (HOTTER, TARGET, SOURCE, []),
        "synced": (HOTTER, stamped(HOTTER), HOTTER, []),
        "synced-once": (HOTTER, stamped(HOTTER), LATER, ["Leaves"]),
        "retitled": (SOURCE.replace("## Cups", "## Mugs"), TARGET, None, ["Mugs"]),
        "cut": (SOURCE.partition("\n## Cups")[0], TARGET, None, []),
        "ahead": (
            SOURCE,
            TARGET.replace("温める", "80 度に温める"),
            SOURCE.replace("it.", "it to 80 degrees."),
            [],
        ),
    }
    start(tree, *cases, "unsaved")
    for step, day in enumerate(("2026-02-01", "2026-03-01", "2026-04-01")):
        for name, texts in cases.items():
            if texts[step]:
                tree.write(ja(name) if step == 1 else f"core/{name}.md", texts[step])
        tree.commit(day)
    tree.write("core/unsaved.md", LATER.replace("Warm them", "Rinse them"))
    tree.write(ja("unsaved"), TARGET.replace("入れる", "量る"))
    expected = {name: case[3] for name, case in cases.items()} | {"unsaved": ["Water", "Cups"]}
    found = states(tree)
    assert {name: one["sections"]["changed"] for name, one in found.items()} == expected
    assert {name for name, one in found.items() if one["state"] == "current"} == {
        name for name, sections in expected.items() if not sections and name != "cut"
    }
    assert (found["undone"]["evidence"], found["synced"]["evidence"]) == (
        ["history", "outline"],
        ["hash", "outline"],
    )
    messages = {one["file"]: one["message"] for one in tree.findings("--select", BEHIND)}
    assert len(messages) == 7
    assert messages[ja("plain")].startswith("Since 2026-01-10")
    assert 'changed "Water".' in messages[ja("plain")]
    assert 'dropped the source of "茶碗".' in messages[ja("cut")]
    assert tree.rules("--select", BEHIND, ja("followed")) == [BEHIND]


def test_history_is_followed_through_renames_and_merges_and_a_thin_clone_raises_no_alarm(tree, tmp_path):
    start(tree, "old", "merged", "fine")
    tree.git("checkout", "-qb", "translator")
    tree.write(ja("merged"), TARGET.replace("入れる", "加える"))
    tree.commit("2026-06-01")  # It is the later by the clock, but was made without the edit below.
    tree.git("checkout", "-q", "main")
    for name in ("old", "merged", "fine"):
        tree.write(f"core/{name}.md", HOTTER)
    tree.commit("2026-02-01")
    assert changed(tree) == {"old": ["Water"], "merged": ["Water"], "fine": ["Water"]}
    tree.write(ja("fine"), TARGET.replace("温める", "沸かす"))
    tree.git("mv", "core/old.md", "core/new.md")
    tree.git("mv", ja("old"), ja("new"))
    tree.write(ja("new"), "---\na: b\n---\n" + TARGET)
    tree.commit("2026-03-01")
    tree.git("merge", "-q", "--no-edit", "translator", date="2026-07-01")
    assert changed(tree) == {"new": ["Water"], "merged": ["Water"], "fine": []}

    tree.run("coverage", "--output", "locales/COVERAGE.md", status=0)
    tree.commit("2026-08-01")
    tree.git("config", "uploadpack.allowFilter", "true")
    for option in ("--depth=1", "--filter=blob:none"):
        clone = Tree(tmp_path / option.strip("-")[:5])
        tree.git("clone", "-q", option, tree.root.as_uri(), clone.root)
        found = states(clone)
        assert all(one["state"] == "current" for one in found.values())
        assert found["merged"]["evidence"] == ["outline"]
        clone.run("coverage", "--check", status=0)


async def test_an_unsaved_edit_shows_in_the_variant_until_it_is_followed(tree, editor):
    start(tree, "a")
    ed = await editor("")
    behind = [(BEHIND, "# お茶")]

    async def drift():
        return [one for one in await ed.problems(ja("a")) if one[0] == BEHIND]

    assert await drift() == []
    ed.open("core/a.md")
    ed.change("core/a.md", HOTTER)
    await ed.eventually(drift, behind)
    ed.change(ja("a"), TARGET.replace("温める", "沸かす"))
    await ed.eventually(drift, [])
    ed.save_all()
    tree.commit("2026-02-01")
    ed.change("core/a.md", HOTTER.replace("Boil", "Chill"))
    await ed.eventually(drift, behind)
    await ed.act("Mark as synced", ja("a"), "# お茶")
    await ed.eventually(drift, [])


@pytest.mark.skipif(os.name == "nt", reason="The stand-in for git is a shell script.")
async def test_the_server_answers_while_git_reads_and_notices_a_commit(tree, editor, tmp_path, monkeypatch):
    start(tree, "a")
    tree.write("core/a.md", HOTTER)
    tree.write("notes.md", "# Notes\n")
    tree.commit("2026-02-01")
    tree.write(ja("a"), TARGET.replace("入れる", "量る"))
    held, gate, git = tmp_path / "held", tmp_path / "gate", tmp_path / "bin" / "git"
    git.parent.mkdir()
    git.write_text(
        f'#!/bin/sh\ncase " $* " in *" log "*) : >"{held}"; until [ -e "{gate}" ]; do sleep 0.02; done;; esac\n'
        f'exec "{shutil.which("git")}" "$@"\n'
    )
    git.chmod(0o755)
    monkeypatch.setenv("PATH", f"{git.parent}{os.pathsep}{os.environ['PATH']}")
    ed = await editor("")

    async def is_behind():
        return BEHIND in dict(await ed.problems(ja("a")))

    async def is_held():
        return held.exists()

    asked = asyncio.ensure_future(is_behind())
    try:
        await ed.eventually(is_held, True)
        assert await ed.problems("notes.md") == []
        assert not asked.done()
    finally:
        gate.touch()
    assert await asked

    tree.commit("2026-03-01")
    await ed.eventually(is_behind, False)


async def test_an_edited_canonical_is_answered_before_its_open_variants(tree, editor, capabilities):
    capabilities["textDocument"].pop("diagnostic", None)  # A client that pulls has an order of its own.
    start(tree, "a")
    ed = await editor("")
    await ed.problems("core/a.md")
    await ed.problems(ja("a"))
    seen = len(ed.client.received)

    async def answered():
        news = [one for one in ed.client.received[seen:] if "publishDiagnostics" in one.get("method", "")]
        return [ed.name(one["params"]["uri"]) for one in news]

    ed.change("core/a.md", HOTTER)
    await ed.eventually(answered, ["core/a.md", ja("a")])


def test_history_tells_the_new_or_dropped_one_among_sections_of_one_form(tree):
    def page(title, headings):
        return f"# {title}\n" + "".join(f"\n## {one}\n\n{one * 3}.\n" for one in headings)

    ours, theirs = ["Aaa", "Bbb", "Ccc"], ["ああ", "いい", "うう"]
    for at in range(3):
        tree.write(f"core/new{at}.md", page("Tea", ours[:at] + ours[at + 1 :]))
        tree.write(ja(f"new{at}"), page("お茶", theirs[:at] + theirs[at + 1 :]))
        tree.write(f"core/old{at}.md", page("Tea", ours))
        tree.write(ja(f"old{at}"), page("お茶", theirs))
    tree.commit()
    for at in range(3):
        tree.write(f"core/new{at}.md", page("Tea", ours))
        tree.write(f"core/old{at}.md", page("Tea", ours[:at] + ours[at + 1 :]))
    found, call = states(tree), in_process(tree)
    for at in range(3):
        assert found[f"new{at}"]["sections"] == {"missing": [ours[at]], "changed": [], "extra": []}
        tasks = call("translation_sections", path=ja(f"old{at}"))["sections"]
        assert [one["section"] for one in tasks] == [f"removed: {theirs[at]}"]


@pytest.mark.skipif(os.name == "nt", reason="The stand-in for git is a shell script.")
async def test_a_question_that_git_fails_is_told_and_asked_again(tree, editor, tmp_path, monkeypatch):
    start(tree, "a")
    tree.write("core/a.md", HOTTER)
    tree.write(".gitignore", "forced.md\n")
    tree.write("forced.md", "# Notes\n\nSee [[SPEC-009]].\n")
    tree.git("add", "-f", "forced.md")
    tree.commit("2026-02-01")
    fault, git = tmp_path / "fault", tmp_path / "bin" / "git"
    git.parent.mkdir()
    git.write_text(f'#!/bin/sh\n. "{fault}"\nexec "{shutil.which("git")}" "$@"\n')
    git.chmod(0o755)
    monkeypatch.setenv("PATH", f"{git.parent}{os.pathsep}{os.environ['PATH']}")

    def fail(word="", how="echo fatal: out of memory >&2; exit 128"):
        fault.write_text(f'case " $* " in *" {word} "*) {how};; esac\n' if word else "")
        if word:
            monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / f"cache{len(os.listdir(tmp_path))}"))
            os.mkdir(os.environ["XDG_CACHE_HOME"])

    for word in ("rev-parse", "log", "--batch-check", "--batch", "ls-files"):
        fail(word)
        assert "out of memory" in tree.run("check", status=2).stderr
        fail()
        assert {BEHIND, "graph:unresolved-reference"} <= set(tree.rules()), word

    fail("log", "exec sleep 100")
    hasty, before = os.environ | {"UDS_LSP_GIT_SECONDS": "1"}, tree.snapshot()
    assert "did not answer" in tree.run("coverage", "--output", "table.md", status=2, env=hasty).stderr
    fail("log", "kill -9 $$")
    tree.run("check", "--write-baseline", status=2)
    assert tree.snapshot() == before
    assert states(tree)["a"]["evidence"] == ["outline"]
    fail("rev-parse", "echo fatal: detected dubious ownership >&2; exit 128")
    assert "Nothing here rests on git's history" in tree.run("coverage", status=0).stderr

    async def is_behind():
        ed.change(ja("a"), TARGET)
        return BEHIND in dict(await ed.problems(ja("a")))

    async def is_told():
        return any("out of memory" in str(one) for one in ed.client.received)

    fail("log")
    ed = await editor("")
    ed.open(ja("a"))
    assert not await is_behind()
    await ed.eventually(is_told, True)
    fail()
    await ed.eventually(is_behind, True)

    fail("ls-files")
    async with assistant(tree) as ask:
        assert "out of memory" in await ask.refused("check_files")
        fail()
        assert "forced.md" in str(await ask("check_files"))
