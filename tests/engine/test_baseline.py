"""The baseline: accepting today's findings, so that only new ones count."""

import json
from contextlib import suppress
from subprocess import CalledProcessError

import pytest
from lsprotocol import types

from tests.subjects.adopter.scenarios import BREW, ENGLISH, project_manifest

BASELINE = ".uds/baseline.json"
CHIMERA = "---\nname: {0}\ndescription: Plans trips. 旅行の計画\n---\n\nPlan.\n"
MENDED = "---\nname: {0}\ndescription: Plans trips.\n---\n\nPlan.\n"
NOTES = "docs/SPEC-001.md"
STRICT = "rules:\n  graph:unresolved-reference: error\n"


def skills(tree, text, *names):
    for name in names:
        tree.write(f"skills/{name}/SKILL.md", text.format(name))


def places(tree, *options):
    return [(one["file"], one["line"]) for one in tree.findings(*options)]


def test_only_new_findings_count_wherever_the_old_ones_move(tree):
    skills(tree, CHIMERA, "a")
    tree.write(".uds/lsp.yaml", STRICT)
    tree.write(NOTES, "# One\n\nSee [[SPEC-008]].\n\nAnd [[SPEC-009]].\n")
    tree.write("core/x.md", "---\nversion: 1.4.0\n---\n# X\n")
    variant = (
        "---\nsource: ../../../core/x.md\nsource_version: 1.0.0\ntranslation_version: 1.0.0\n---\n# 例\n"
    )
    tree.write("locales/ja/core/x.md", variant)
    tree.write("locales/ko/core/x.md", "# 예\n")
    total = len(tree.findings())
    assert (
        f"Recorded {total} findings in {BASELINE}" in tree.run("check", "--write-baseline", status=0).stdout
    )
    stored = tree.read(BASELINE)
    assert json.loads(stored)["format"] == 1

    # Lines move and are reworded, a message's numbers change, and git saves the files its own way.
    tree.write(NOTES, "\ufeff# One\r\n\r\nNew.\r\n\r\nFirst [[SPEC-009]].\r\n\r\nSee [[SPEC-008]].\r\n")
    tree.write("core/x.md", "---\nversion: 3.0.0\n---\n# X\n")
    tree.write("locales/ko/core/x.md", "<!-- 새 줄 -->\n\n# 예\n")
    tree.write(BASELINE, "\ufeff" + stored.replace("\n", "\r\n"))
    said = tree.run("check", status=0).stdout
    assert ("No new findings" in said, f"hides {total} findings" in said) == (True, True)
    assert len(tree.findings("--no-baseline")) == total

    # One more of the same words, one in place of a mended one, and one in a new file.
    tree.write(NOTES, "# One\n\nAlso [[SPEC-008]].\n\nSee [[SPEC-008]].\n\nAnd [[SPEC-007]].\n")
    skills(tree, CHIMERA, "b")
    before, report = tree.snapshot(), tree.json("check", status=1)
    new = [(NOTES, 3), (NOTES, 7), ("skills/b/SKILL.md", 3)]
    assert [(one["file"], one["line"]) for one in report["findings"]] == new
    assert report["summary"]["baselined"] == total - 1
    assert len(json.loads(tree.run("check", "--format", "sarif").stdout)["runs"][0]["results"]) == 3
    annotated = tree.run("check", "--format", "github")
    assert (annotated.stdout.count("::error"), "1 finding of the baseline is mended" in annotated.stderr) == (
        3,
        True,
    )
    assert tree.snapshot() == before

    assert "Dropped 1 mended finding" in tree.run("check", "--prune-baseline", status=1).stdout
    tree.run("check", "--write-baseline", "--select", "graph", NOTES, status=0)
    assert places(tree) == new[2:]


def test_a_renamed_file_keeps_its_findings_and_a_copy_or_a_stranger_does_not(tree):
    bare = "---\nname: {0}\n---\n\n"
    skills(tree, CHIMERA, "a")
    skills(tree, bare + "Packs the bags.\n", "b")
    skills(tree, bare + "Books the rooms.\n", "c")
    tree.commit()
    tree.run("check", "--write-baseline", status=0)
    for name in "abc":
        (tree.root / f"skills/{name}/SKILL.md").unlink()
    skills(tree, CHIMERA + "\nSee [more](gone.md).\n", "a2")
    skills(tree, CHIMERA, "copy")
    skills(tree, bare + "Packs the bags.\n", "b2")
    skills(tree, bare + "Is another skill.\n", "a-stranger")
    new = [("skills/a-stranger/SKILL.md", 1), ("skills/a2/SKILL.md", 8), ("skills/copy/SKILL.md", 3)]
    assert places(tree) == new
    assert places(tree, "skills/copy/SKILL.md") == new[2:]
    since = tree.findings("--since", "HEAD", "--no-baseline")
    assert [(one["file"], one["line"]) for one in since if one["new"]] == new
    assert "Moved the entries of 2 renamed files" in tree.run("check", "--prune-baseline").stdout
    files = [one["file"] for one in json.loads(tree.read(BASELINE))["findings"] if one]
    assert files == ["skills/a2/SKILL.md", "skills/b2/SKILL.md"]


def test_branches_that_mend_neighbours_merge_and_a_conflict_is_settled_by_pruning(tree):
    skills(tree, CHIMERA, "a", "b", "c")
    tree.run("check", "--write-baseline", status=0)
    tree.commit()

    def merged(*changes):
        tree.git("checkout", "-qB", "start")
        for number, (text, name) in enumerate(changes):
            tree.git("checkout", "-qB", f"side{number}", "start")
            skills(tree, text, name)
            tree.run("check", "--write-baseline", status=0)
            tree.commit()
        with suppress(CalledProcessError):
            tree.git("merge", "side0", "-m", "Merge")

    def files():
        return [one["file"].split("/")[1] for one in json.loads(tree.read(BASELINE))["findings"] if one]

    merged((MENDED, "b"), (MENDED, "c"))
    assert files() == ["a"]
    merged((CHIMERA, "x"), (CHIMERA, "y"))
    assert "merge conflict" in tree.run("check", status=2).stderr
    (tree.root / "skills/a/SKILL.md").unlink()
    tree.run("check", "--prune-baseline", status=0)
    assert files() == ["x", "y"]


def test_fixes_shrink_it_and_a_newer_format_is_left_alone(tree):
    tree.write("skills/a/SKILL.md", "---\nname: a\ndescription: Use when: asked\n---\n")
    tree.run("check", "--write-baseline", status=0)
    assert "Dropped 1 mended finding" in tree.run("check", "--fix", status=0).stdout
    assert json.loads(tree.read(BASELINE))["findings"] == [None]
    tree.write(BASELINE, '{"format": 2}')
    assert "newer uds-lsp" in tree.run("check", "--write-baseline", status=2).stderr
    assert tree.read(BASELINE) == '{"format": 2}'


def test_a_new_finding_shows_behind_more_old_ones_than_a_file_may_list(tree):
    old = "# One\n\n" + "".join(f"See [[SPEC-{number}]].\n" for number in range(100, 700))
    tree.write(NOTES, old)
    tree.run("check", "--write-baseline", status=0)
    tree.write(NOTES, old + "See [[SPEC-900]].\n")
    assert places(tree) == [(NOTES, 603)]


async def test_the_editor_shows_them_as_hints_and_follows_the_file(tree, editor):
    skills(tree, CHIMERA, "a")
    ed, name = await editor(), "skills/a/SKILL.md"

    async def severities():
        return [one.severity for one in await ed.diagnostics(name)]

    assert await severities() == [types.DiagnosticSeverity.Error]
    tree.run("check", "--write-baseline", status=0)
    await ed.eventually(severities, [types.DiagnosticSeverity.Hint])
    ed.replace(name, "name: a\n", "name: a\n# A new line.\n")
    assert await severities() == [types.DiagnosticSeverity.Hint]
    skills(tree, CHIMERA, "b")
    tree.run("check", "--write-baseline", status=0)
    (tree.root / "skills/b").rename(tree.root / "skills/c")
    skills(tree, CHIMERA, "c")
    name = "skills/c/SKILL.md"
    await ed.eventually(severities, [types.DiagnosticSeverity.Hint])
    (tree.root / BASELINE).unlink()
    await ed.eventually(severities, [types.DiagnosticSeverity.Error])


@pytest.mark.corpus
def test_upstream_goes_green_and_only_a_new_chimera_makes_it_red(corpus):
    uds = corpus("uds")
    uds.run("check", "--write-baseline", status=0)
    for name in {one["file"] for one in json.loads(uds.read(BASELINE))["findings"] if one}:
        text = uds.read(name)
        if text.startswith("---\n") or name.endswith(".yaml"):
            uds.write(name, text.replace("\n", "\n# Moved.\n\n", 1))
        elif name.endswith(".md"):
            uds.write(name, "<!-- Moved. -->\n\n" + text)
    uds.run("check", status=0)
    skills(uds, CHIMERA, "new")
    errors = [one["file"] for one in uds.json("check", status=1)["findings"] if one["severity"] == "error"]
    assert errors == ["skills/new/SKILL.md"]


def test_a_fault_stays_known_when_only_its_place_or_its_wording_changes(tree):
    def steps(word, numbers):
        return "".join(f"\n## {word} {number}\n\n{word} {number}.\n" for number in numbers)

    project_manifest(tree, recorded={BREW: ENGLISH}, skills={"names": ["brew"]})
    tree.write(BREW, ENGLISH)
    tree.add("""
        == core/long.md
        # Long
        == locales/ja/core/long.md
        ---
        owner: me
        ---
        # 長い
        == core/run.md
        # Run

        Do it.

        ## Start

        Like this:

        ```sh
        npm install tea
        ```

        See [more](more.md).
        == locales/zh-CN/core/run.md
        ---
        owner: me
        ---
        # 运行

        這样运行。

        ## 开始

        请運行。
        == ai/standards/x.ai.yaml
        id: x
        outer:
          first: a
          second: b
        == locales/ja/ai/standards/x.ai.yaml
        id: x
    """)
    tree.commit()
    tree.write(BREW, ENGLISH.replace("the water", "the milk"))
    tree.write("core/long.md", "# Long\n" + steps("Step", range(30)))
    tree.write("core/run.md", tree.read("core/run.md").replace("Do it.", "Do it twice."))
    tree.run("check", "--write-baseline", status=0)
    rules = {"must-match-installed-locale", "missing-section", "behind-canonical", "script-must-match"}
    assert rules | {"code-must-match", "broken"} <= {
        rule.partition(":")[2] for rule in tree.rules("--no-baseline")
    }

    tree.commit("2026-02-01")  # The last commit no longer shows which line of the skill was edited.
    tree.write("locales/ja/core/long.md", "---\nowner: me\n---\n# 長い話\n" + steps("手順", range(5)))
    tree.write("locales/ja/ai/standards/x.ai.yaml", "id: x\nouter:\n  first: あ\n")
    run = "locales/zh-CN/core/run.md"
    tree.write(run, tree.read(run).replace("這", "这").replace("开始", "启动"))
    tree.write("core/More.md", "# More\n")
    assert tree.findings() == tree.findings() == []  # The second run goes by what the first has kept.

    tree.write("core/long.md", "# Long\n" + steps("Step", range(31)))
    assert tree.rules() == ["locale:missing-section"]
