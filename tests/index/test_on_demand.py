"""A command reads only what its rules or its question need, and the cache keeps each kind of facts."""

import os
import subprocess
import time

from tests.harness.tree import EXECUTABLE


def imported_by(tree, *words):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "PYTHONVERBOSE": "1"}
    done = subprocess.run(
        [EXECUTABLE, *words], cwd=tree.root, capture_output=True, text=True, env=environment
    )
    return {line.split("'")[1] for line in done.stderr.splitlines() if line.startswith("import '")}


def test_each_command_reads_its_own_facts_once(examples):
    time.sleep(0.05)  # A file written within one tick of the clock is not cached.
    graph, languages, memory = (
        f"uds_lsp.subjects.{name}.read" for name in ("graph", "i18n", "memory.reading")
    )
    readers = {graph, languages, memory, "tree_sitter"}
    assert imported_by(examples, "check", "--i18n") & readers == {languages}
    assert imported_by(examples, "impact", "SPEC-001") & readers == {graph, memory, "tree_sitter"}
    assert imported_by(examples, "impact", "SPEC-001") & readers == set()
    assert imported_by(examples, "check", "--i18n") & readers == set()


def test_a_command_imports_no_other_commands_operations(examples):
    for words in (["impact", "SPEC-001"], ["memory", "query"], ["coverage"]):
        modules = {
            name.rpartition(".")[2] for name in imported_by(examples, *words) if ".operations." in name
        }
        assert modules - {"common"} == {"_".join(words).removesuffix("_SPEC-001")}
