"""tools/build_catalogue.py, on a small repository laid out as upstream's is."""

import json
import subprocess
import sys
from pathlib import Path

from tests.harness.tree import needs_git
from tests.subjects.adopter.scenarios import ENGLISH, SOURCES, append, write_all

TOOL = Path(__file__).parents[3] / "tools" / "build_catalogue.py"


def build(tree, *options):
    command = [sys.executable, TOOL, tree.root, "--output", tree.root.parent / "catalogue.json", *options]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_it_lists_each_file_with_its_first_release_and_every_text(tree):
    tree.write("skills/claude-code/brew/SKILL.md", ENGLISH.replace("three", "two"))
    tree.commit()
    tree.git("tag", "v1.0.0-beta.2")
    tree.git("rm", "-rq", "skills")
    write_all(tree, SOURCES | {"skills/shared/README.md": "No skill.\n"})
    tree.commit()
    for tag in ("v1.0.0-beta.10", "v1.0.0", "nightly"):
        tree.git("tag", tag)
    append(tree, "skills/pour/SKILL.md")
    tree.write("skills/unreleased/SKILL.md", ENGLISH)
    tree.commit()
    append(tree, "skills/brew/guide.md")  # Never committed.

    assert build(tree).returncode == 0
    built = json.loads(tree.read("../catalogue.json"))
    assert built["releases"] == ["1.0.0-beta.2", "1.0.0-beta.10", "1.0.0"]
    assert built["support_folders"] == ["shared"]
    assert {name: (since, len(texts.split())) for name, (since, texts) in built["skills"].items()} == {
        "brew/SKILL.md": ("1.0.0-beta.2", 4),  # Two in English, the translation, and its installed form.
        "brew/guide.md": ("1.0.0-beta.10", 1),
        "pour/SKILL.md": ("1.0.0-beta.10", 2),
    }
    assert build(tree, "--check").returncode == 0
    tree.commit()
    assert "stale" in build(tree, "--check").stderr


@needs_git
def test_a_folder_that_is_no_clone_with_releases_writes_nothing(tree):
    assert "git cannot read" in build(tree).stderr
    write_all(tree, SOURCES)
    tree.commit()
    assert "no release tag" in build(tree).stderr
    assert not (tree.root.parent / "catalogue.json").exists()
