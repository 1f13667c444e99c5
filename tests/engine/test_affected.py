"""`check --since`, and the counts at the end of a run."""

import hashlib

CANONICAL = "# X\n\nOne.\n"
PROJECT = f"""
== core/x.md
{CANONICAL}\
== locales/ja/core/x.md
---
source: ../../../core/x.md
source_version: 1.0.0
translation_version: 1.0.0
source_hash: {hashlib.sha256(CANONICAL.rstrip().encode()).hexdigest()[:12]}
---
# 例

一つ。
== docs/SPEC-001.md
# One
== docs/SPEC-002.md
# Two

It follows [[SPEC-001]].
== docs/SPEC-003.md
# Three

It has long lacked [[SPEC-404]].
"""


def reported(tree, ref="main"):
    return {(one["file"], one["new"]) for one in tree.findings("--since", ref)}


def test_the_changed_files_and_those_that_they_affect(tree):
    tree.add(PROJECT).commit()
    tree.git("checkout", "-qb", "work")
    assert "No findings in 0 files" in tree.run("check", "--since", "main", status=0).stdout

    tree.write("core/x.md", CANONICAL + "\nTwo.\n")
    tree.commit()
    assert reported(tree) == {("locales/ja/core/x.md", True)}
    assert "1 variant is behind this file (ja)" in tree.run("check", "core/x.md").stdout

    (tree.root / "docs/SPEC-001.md").unlink()
    assert reported(tree, "HEAD") == {("docs/SPEC-002.md", True)}
    tree.git("checkout", "--", ".")

    tree.write("other/SPEC-002.md", "# Two again\n")  # Git does not know it yet.
    tree.write("docs/SPEC-003.md", "# Three\n\nMoved.\n\nIt has long lacked [[SPEC-404]].\n")
    assert reported(tree, "HEAD") == {
        ("docs/SPEC-002.md", True),
        ("other/SPEC-002.md", True),
        ("docs/SPEC-003.md", False),
    }
    tree.commit()

    tree.write(".uds/lsp.yaml", "rules:\n  graph:unresolved-reference: error\n")
    assert {file for file, _ in reported(tree, "HEAD")} == {"docs/SPEC-003.md"}
    assert "no commit `--help`" in tree.run("check", "--since=--help", status=2).stderr


def test_a_file_that_is_only_looked_for_affects_others_too(tree):
    tree.write("skills/a/SKILL.md", "---\nname: a\ndescription: Plans trips — fast.\n---\n")
    tree.write("skills/b/SKILL.md", "---\nname: b\ndescription: Draws.\n---\n\n![A map](maps/map.png)\n")
    tree.write("skills/c/SKILL.md", "---\nname: c\ndescription: Lists.\n---\n\n[The maps](../b/maps/)\n")
    tree.write("skills/b/maps/map.png", b"\x89PNG\xff")
    tree.commit()
    tree.git("rm", "-r", "skills/b/maps")
    tree.write(".standards/manifest.json", "{}")  # With an install of UDS, typography is an error.
    assert reported(tree) == {(f"skills/{name}/SKILL.md", True) for name in "abc"}


def test_a_long_run_ends_with_a_count_by_rule(tree):
    tree.write(
        "docs/SPEC-001.md", "# One\n\n" + "".join(f"See [[SPEC-{number}]].\n" for number in range(100, 121))
    )
    long, short = (tree.run("check", "--select", "graph", *more).stdout for more in ([], ["--statistics"]))
    assert (long.endswith(short), "SPEC-100" in long, "SPEC-100" in short) == (True, True, False)
    (counted,) = tree.json("check", "--statistics")["statistics"]
    assert short.split()[:3] == ["21", counted["severity"], "graph:unresolved-reference"]
