"""The translator's work: diagnostics and fixes in the editor, drift from git, and coverage."""

import datetime
import hashlib
import os

import frontmatter
import pytest

from tests.harness.tree import needs_git, needs_posix

CANONICAL, JA, RU = "core/a.md", "locales/ja/core/a.md", "locales/ru/core/a.md"
OLD = "# A\n\n**Version**: 1.0.0\n\nFirst rule.\n"
NEW = "# A\n\n**Version**: 1.4.0\n\nFirst rule.\nSecond rule. [b](b.md) [c](../c.md)\n"
OLD_HASH = hashlib.sha256(OLD.rstrip().encode()).hexdigest()[:12]


def variant(version="1.0.0", more=""):
    return f"---\nsource: ../../../core/a.md\nsource_version: {version}\ntranslation_version: {version}\n{more}---\n# 題\n"


async def test_a_fix_clears_its_diagnostic_as_one_types(editor):
    ed = await editor(f"== {CANONICAL}\n{OLD}== {JA}\n# 😀 題‸\n")
    assert await ed.problems(JA) == [("locale:must-have-source-frontmatter", "# 😀 題")]
    await ed.act("Add source frontmatter")
    assert await ed.problems(JA) == []
    assert await ed.definition(JA, "../") == [(CANONICAL, "")]


async def test_changing_a_canonical_buffer_updates_its_open_variants(editor):
    ed = await editor(f"== {CANONICAL}\n{OLD}== {JA}\n{variant()}")
    assert await ed.problems(JA) == []
    ed.change(CANONICAL, NEW)
    if ed.can("textDocument.diagnostic") and ed.can("workspace.diagnostics.refreshSupport"):
        await ed.until(lambda: ed.client.diagnostic_refresh_count)
    await ed.settles(JA, [("translation-drift-warn", "1.0.0")])
    ed.close(CANONICAL)
    await ed.settles(JA, [])


async def test_fix_all_applies_the_safe_fixes_as_the_command_does(editor):
    text = "---\ndescription: 😀: a\nargument-hint: [a]\ntitle: Use when: asked\n---\n".replace(
        "😀: a", "[UDS] “a” — b"
    )
    ed = await editor(f"== skills/a/SKILL.md\n{text}")
    await ed.act("Apply all safe", "skills/a/SKILL.md", only=["source.fixAll"])
    assert await ed.problems("skills/a/SKILL.md") == []
    ed.tree.fix()
    assert ed.text("skills/a/SKILL.md") == ed.tree.read("skills/a/SKILL.md")


async def test_mark_as_synced_updates_everything_together(editor):
    more = f"source_hash: {OLD_HASH}\nstatus: outdated # soon\nlast_synced: 2020-01-01\n"
    ed = await editor(f"== {CANONICAL}\n{NEW}== {JA}\n{variant(more=more)}== core/b.md\n{OLD}")
    ed.tree.write("locales/ja/core/b.md", variant(more=more).replace("a.md", "b.md"))
    ed.open("locales/ja/core/b.md")
    assert not any(title.startswith("Apply all") for title in await ed.titles(JA, "1.0.0"))
    await ed.act("Mark as synced", JA, "1.0.0")
    assert await ed.problems(JA) == []
    keys = frontmatter.loads(ed.text(JA)).metadata
    assert abs((keys.pop("last_synced") - datetime.date.today()).days) <= 1
    assert keys == {
        "source": "../../../core/a.md",
        "source_version": "1.4.0",
        "translation_version": "1.4.0",
        "source_hash": hashlib.sha256(NEW.rstrip().encode()).hexdigest()[:12],  # The project's convention.
        "status": "current",
    }
    assert "# soon" in ed.text(JA)


async def test_stamping_a_hash_makes_drift_visible(editor):
    ed = await editor(f"== {CANONICAL}\n# A\n== {JA}\n{variant()}")
    await ed.act("Stamp", JA, "../")
    assert await ed.problems(JA) == []
    assert hashlib.sha256(ed.tree.read(CANONICAL).rstrip().encode()).hexdigest()[:12] in ed.text(JA)


async def test_converting_the_script_in_the_editor(editor):
    ed = await editor("== locales/zh-CN/a.md\n😀 这是測‸試\n")
    await ed.act("Convert to Simplified")
    assert ed.text("locales/zh-CN/a.md") == "😀 这是测试\n"


def history(tree):
    tree.write("core/old-name.md", OLD)
    tree.commit("2026-01-10")
    tree.git("mv", "core/old-name.md", CANONICAL)
    tree.commit("2026-02-10")
    tree.write(CANONICAL, NEW)
    tree.commit("2026-03-10")


@pytest.mark.parametrize(
    ("version", "more", "key"),
    [
        ("9.9.9", f"source_hash: {OLD_HASH}\n", "source_hash"),
        ("1.0.0", "", "source_version"),
        ("0.1.0", "last_synced: 2026/2/15\n", "last_synced"),
    ],
)
async def test_the_change_since_the_translation_comes_from_git(editor, tree, version, more, key):
    history(tree)
    ed = await editor(f"== {JA}\n{variant(version, more)}")
    await ed.act("Show what changed", JA, version)
    assert "\n+Second rule." in ed.report()
    found = await ed.request("uds/drift", {"textDocument": {"uri": ed.uri(JA)}})
    assert (found["before"], found["after"], found["foundBy"]) == (OLD, NEW, key)


@needs_git
async def test_no_history_is_said_plainly(editor):
    ed = await editor(f"== {CANONICAL}\n{NEW}== {JA}\n{variant()}")
    await ed.act("Show what changed", JA, "1.0.0")
    assert "has no git history" in ed.messages()[-1]


@pytest.mark.skipif(os.name == "nt", reason="uses a shell script")
async def test_a_repositorys_config_cannot_make_git_run_a_command(editor, tree):
    history(tree)
    ran, script = tree.root / "ran", tree.root / "run.sh"
    script.write_text(f"#!/bin/sh\ntouch '{ran}'\n")
    script.chmod(0o755)
    tree.write(".gitattributes", "* diff=x filter=x\n")
    for key in (
        "core.fsmonitor",
        "core.pager",
        "pager.log",
        "diff.external",
        "diff.x.textconv",
        "diff.x.command",
        "filter.x.smudge",
        "filter.x.clean",
        "gpg.program",
        "core.sshCommand",
    ):
        tree.git("config", key, str(script))
    tree.git("config", "log.showSignature", "true")
    ed = await editor(f"== {JA}\n{variant()}")
    await ed.act("Show what changed", JA, "1.0.0")
    assert "+Second rule." in ed.report()
    assert not ran.exists()


TREE = f"== {CANONICAL}\n{NEW}== core/b.md\n== c.md\n== {JA}\n{variant()}== {RU}\n{variant('1.4.0')}== locales/de/core/b.md\n"


async def test_a_canonical_file_knows_its_variants(editor):
    ed = await editor(TREE)
    assert await ed.references(CANONICAL) == [(JA, "../../../core/a.md"), (RU, "../../../core/a.md")]
    hover = (await ed.hover(CANONICAL)).replace("**", "")
    assert all(state in hover for state in ("de: missing", "ja: drifted", "ru: current"))
    [lens] = await ed.request("textDocument/codeLens", text_document=ed.document(CANONICAL))
    assert lens.command.title == "de missing · ja drifted · ru current"
    await ed.execute(lens.command)
    assert JA in ed.report()


async def test_creating_a_variant(editor):
    ed = await editor(TREE)
    assert [title for title in await ed.titles(CANONICAL) if title.startswith("Create")] == [
        "Create the de variant (creates locales/de/core/a.md)"
    ]
    await ed.act("Create the de variant", CANONICAL)
    post = frontmatter.loads(ed.text("locales/de/core/a.md"))
    assert (post["source"], post["source_version"], post["status"]) == (
        "../../../core/a.md",
        "1.4.0",
        "needs-review",
    )
    assert post.content.endswith("[b](b.md) [c](../../../c.md)")
    assert await ed.problems("locales/de/core/a.md") == [("locale:untranslated", "# A")]
    assert ed.tree.json("coverage")["files"][0]["variants"]["de"]["state"] == "drifted"


async def test_frontmatter_keys_and_values_complete_and_explain_themselves(editor):
    name = "locales/ja/skills/a/SKILL.md"
    ed = await editor(
        f"== skills/a/SKILL.md\n== skills/b/SKILL.md\n== {name}\n---\ndescription: 旅\nsource: sk\nstatus: c\nna‸\n---\n"
    )
    keys = await ed.labels()
    assert {"name", "source_version", "argument-hint"} <= set(keys)
    assert "description" not in keys
    assert await ed.labels(name, "\nstatus") == [
        "../../../../skills/a/SKILL.md",
        "../../../../skills/b/SKILL.md",
    ]
    assert "current" in await ed.labels(name, "\nna")
    assert "in the locale's language" in await ed.hover(name, "description")


async def test_translation_status_completes_and_explains_itself(editor):
    name = "locales/ja/core/a.md"
    ed = await editor(f"== core/a.md\n== {name}\n---\nstatus: Active\ntranslation_status: c‸\n---\n")
    assert await ed.labels() == ["current", "needs-review", "outdated", "stale"]
    assert "the document's own" in await ed.hover(name, "translation_status")


def test_coverage_in_each_format(tree):
    report = tree.add(TREE).json("coverage")
    assert report["summary"]["ja"] == {"current": 0, "drifted": 1, "missing": 1}
    assert next(row for row in report["files"] if row["path"] == CANONICAL)["variants"]["ru"] == {
        "state": "current",
        "path": RU,
        "reason": "",
        "evidence": ["version", "outline"],
        "sections": {"missing": [], "changed": [], "extra": []},
        "toDo": 0,
        "awaitsReview": False,
    }
    lines = [line.split() for line in tree.run("coverage").stdout.splitlines()]
    assert lines[0] == ["Locale", "Current", "Drifted", "Missing"]
    assert [CANONICAL, "missing", "drifted", "current", "2"] in lines


@needs_posix
def test_coverage_check_fails_while_the_committed_file_is_stale(tree):
    tree.add(TREE + "== core/a|<b>.md\n").run("coverage", "--check", status=1)
    markdown = tree.run("coverage", "--format", "markdown").stdout
    assert r"| core/a\|\<b\>.md |" in markdown
    tree.write("locales/COVERAGE.md", markdown.replace("\n", "\r\n"))
    tree.run("coverage", "--check", status=0)
    tree.write(JA, variant("1.4.0"))
    assert "stale" in tree.run("coverage", "--check", status=1).stderr
