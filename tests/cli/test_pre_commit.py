"""The hooks of .pre-commit-hooks.yaml, called as pre-commit calls them."""

import re

import pytest
import yaml

from tests.harness.tree import EXAMPLES

HOOKS = {
    hook["id"]: hook for hook in yaml.safe_load((EXAMPLES.parent / ".pre-commit-hooks.yaml").read_text())
}
SKILL = "---\nname: {0}\ndescription: Plans trips. Use when asked for a route.\n---\n# Trips\n"
PROJECT = """
    == .uds/lsp.yaml
    rules:
      graph:unresolved-reference: error
    == docs/specs/login.md
    ---
    id: SPEC-001
    ---
    == docs/SPEC-002.md
    ---
    id: SPEC-002
    ---
    == docs/DEC-001.md
    ---
    id: DEC-001
    impacts: [SPEC-001]
    ---
    == docs/DEC-002.md
    ---
    id: DEC-002
    impacts: [SPEC-404]
    ---
"""


def run_hook(tree, id, status):
    """Return the files with an error. pre-commit names the staged files that are still there."""
    hook = HOOKS[id]
    staged = tree.git("diff", "--cached", "--name-only", "--diff-filter=d", "-z").split("\0")[:-1]
    names = [name for name in staged if re.search(hook.get("files", ""), name)]
    assert names or hook.get("always_run")
    done = tree.run(*hook["entry"].split()[1:], *names * hook.get("pass_filenames", True), status=status)
    return re.findall(r"(?m)^(\S+):\d+:\d+: error", done.stdout)


@pytest.fixture
def committed(tree):
    """DEC-002 has an old error, which is no reason to stop another commit."""
    tree.add(PROJECT).commit()
    return tree


def test_a_staged_source_file_is_checked_without_the_untracked_specs(committed):
    committed.add("== a.py\n# implements SPEC-003\n== docs/SPEC-003.md\n---\nid: SPEC-003\n---\n")
    committed.write("skills/new/SKILL.md", "---\nname: [\n---\n")
    committed.git("add", "a.py")
    assert run_hook(committed, "uds-lsp", 1) == ["a.py"]
    committed.write("node_modules/x/a.js", "// implements SPEC-404\n")
    committed.git("add", "docs", "node_modules")
    assert run_hook(committed, "uds-lsp", 0) == []
    committed.run("check", "--pre-commit", "skills/new/SKILL.md", status=1)


@pytest.mark.parametrize("change", [("rm",), ("rm", "--cached"), ("add",)])
def test_a_spec_that_goes_or_changes_its_id_fails_where_it_was_named(committed, change):
    if change == ("add",):
        committed.write("docs/specs/login.md", "---\nid: SPEC-007\n---\n")
    committed.git(*change, "docs/specs/login.md")
    assert run_hook(committed, "uds-lsp", 1) == ["docs/DEC-001.md"]


def test_the_first_commit_and_a_folder_without_git(tree):
    assert "no git repository" in tree.add(PROJECT).run("check", "--pre-commit", status=2).stderr
    tree.git("init", "-q")
    tree.git("add", "-A")
    assert run_hook(tree, "uds-lsp", 1) == ["docs/DEC-002.md"]


def test_coverage_counts_what_is_committed_and_its_advice_cures_it(tree):
    for folder in ("skills/a", "skills/b", "locales/ja/skills/a"):
        tree.write(f"{folder}/SKILL.md", SKILL.format(folder[-1]))
    tree.run("coverage", "--output", "locales/COVERAGE.md", status=0)
    tree.commit()
    tree.write("skills/draft/SKILL.md", SKILL.format("draft"))
    run_hook(tree, "uds-lsp-coverage", 0)
    tree.git("rm", "-r", "skills/b")
    run_hook(tree, "uds-lsp-coverage", 1)
    advice = tree.run("coverage", "--check", "--tracked").stderr.partition("Run: uds-lsp ")[2]
    tree.run(*advice.split(), status=0)
    run_hook(tree, "uds-lsp-coverage", 0)
    assert "draft" not in tree.read("locales/COVERAGE.md")
