"""A check of the whole project keeps its findings, and gives just what a check with no cache would."""

import os
import random
import re
import shutil
import time

import pytest

from tests.index.test_on_demand import imported_by

SKILL = """
    == .gitignore
    built/
    == skills/maps/SKILL.md
    ---
    name: maps
    description: Draws maps.
    ---
    See [the scales](../../docs/scales.md#metric), [a map](../../built/map.png) and [the key](../../key/key.txt).
    == docs/scales.md
    # Metric
    == docs/specs/maps.md
    ---
    id: SPEC-007
    depends_on: [SPEC-008]
    ---
    == docs/specs/keys.md
    ---
    id: SPEC-008
    ---
    == built/key/key.txt
    North is up.
"""


def settled(tree, *words):
    time.sleep(0.03)  # Nothing is kept of a file that was written within one tick of the clock.
    return tree.findings(*words)


def test_a_change_reaches_each_file_whose_findings_rest_on_it(tree):
    tree.add(SKILL)
    (tree.root / "key").symlink_to("built/key")

    def found():
        return [(one["file"].rpartition("/")[2], one["rule"]) for one in settled(tree)]

    assert found() == []
    assert not [name for name in imported_by(tree, "check") if ".rules." in name]
    tree.write("docs/scales.md", "# Imperial\n")
    tree.write("docs/specs/keys.md", "---\nid: SPEC-009\n---\n")
    others = [("maps.md", "graph:unresolved-reference"), ("SKILL.md", "link:broken-anchor")]
    assert found() == others
    for ignored, left in (("graph", ["link:broken-anchor"]), ("link", ["graph:unresolved-reference"])) * 2:
        assert tree.rules("--ignore", ignored) == left
    tree.write(".gitignore", "/built/key\n")  # The map is no longer a file that a build makes.
    assert found() == [*others, ("SKILL.md", "link:broken")]
    (tree.root / "built/key/key.txt").unlink()  # It is ignored, and behind a link.
    assert found() == [*others, ("SKILL.md", "link:broken"), ("SKILL.md", "link:broken")]
    reports = [("--format", "sarif"), ("--show-infos",)]
    kept = [tree.run("check", *words).stdout for words in reports]
    shutil.rmtree(os.environ["XDG_CACHE_HOME"])
    assert kept == [tree.run("check", *words).stdout for words in reports]


def test_findings_follow_the_history_however_git_keeps_it(examples, tmp_path):
    def behind(**variables):
        time.sleep(0.03)
        found = examples.json("check", env=os.environ | variables)["findings"]
        return [one["file"].split("/")[1] for one in found if one["rule"] == "locale:behind-canonical"]

    examples.commit()
    examples.git("pack-refs", "--all")
    examples.write("core/refunds.md", examples.read("core/refunds.md") + "\nSay when it will arrive.\n")
    examples.write(name := "locales/ja/core/refunds.md", examples.read(name).replace("答え方", "答えかた"))
    (tmp_path / "config").write_text("[broken")  # Git then refuses, as it does in another user's checkout.
    assert behind(GIT_CONFIG_GLOBAL=str(tmp_path / "config")) == []
    assert behind() == ["ja", "zh-TW"]
    # What that run has added to the cache is no change.
    assert "uds_lsp.subjects.i18n.judging" not in imported_by(examples, "check")
    examples.commit()
    examples.git("pack-refs", "--all")  # The branch has no file of its own, just as before.
    assert behind() == ["zh-TW"]


def _edited(text, texts, choose):
    lines = text.splitlines(keepends=True) or [""]
    at = choose.randrange(len(lines))
    match choose.randrange(5):
        case 0:
            del lines[at : at + choose.randint(1, 3)]
        case 1:
            lines.insert(at, choose.choice(choose.choice(texts).splitlines(keepends=True) or ["\n"]))
        case 2:
            lines.insert(min(at, 1), "\n")
        case 3:
            return re.sub(r"(?<=-00)\d", str(at % 6), text, count=1)
        case _:
            return choose.choice(texts)
    return "".join(lines)


@pytest.mark.slow
def test_after_any_changes_the_findings_are_those_of_a_fresh_check(examples, tmp_path):
    tree, choose = examples.add(SKILL), random.Random(0)
    tree.commit()
    originals = {name: data.decode() for name, data in tree.snapshot().items()}
    # Other changes have everything checked again, and so would prove little if they came often.
    usual = [name for name in originals if name.endswith((".md", ".py", ".ai.yaml"))]
    for step in range(28):
        for name in choose.sample(usual if step % 6 else list(originals), choose.randint(1, 2)):
            alike = [text for other, text in originals.items() if other[-3:] == name[-3:]]
            text = tree.read(name) if (tree.root / name).exists() else ""
            tree.write(name, _edited(text if choose.random() < 0.5 else originals[name], alike, choose))
        if step % 13 == 12:
            (tree.root / name).unlink()
        if step % 17 == 16:
            tree.commit()
        fresh = os.environ | {"UDS_LSP_CACHE": str(tmp_path / f"cache-{step}")}
        time.sleep(0.03)
        sarif = ("check", "--format", "sarif")  # It has the related places too.
        assert tree.run(*sarif).stdout == tree.run(*sarif, env=fresh).stdout, step
