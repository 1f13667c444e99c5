"""A cache that CI restores: into a fresh clone at another path, for a fresh install at another path."""

import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

import uds_lsp
from tests.harness.tree import EXECUTABLE, Tree
from tests.index.test_on_demand import imported_by
from uds_lsp.engine.engine import Engine
from uds_lsp.index.versions import LIBRARIES
from uds_lsp.workspace.roots import Root

COMMANDS = (["check"], ["impact", "SPEC-001"], ["memory", "query", "timetable"], ["search", "seat"])


def answers(tree, **variables):
    time.sleep(0.05)  # A file written within one tick of the clock is compared again by the next run.
    return [tree.run(*words, "--json", env=os.environ | variables).stdout for words in COMMANDS]


def readers_used(tree):
    modules = set().union(*(imported_by(tree, *words) for words in COMMANDS))
    return {
        name for name in modules if name in ("uds_lsp.index.reading", "uds_lsp.subjects.i18n.code_blocks")
    }


def test_a_restored_cache_spares_reading_and_changes_no_answer(examples, tmp_path, monkeypatch):
    examples.write("notes.md", "See [[SPEC-001]].\n")
    examples.commit()
    monkeypatch.setenv("UDS_LSP_CACHE", str(tmp_path / "saved"))
    expected = answers(examples)

    clone = Tree(tmp_path / "another runner" / "with a longer path than a short string has")
    examples.git("clone", "-q", ".", str(clone.root))
    examples.root.rename(tmp_path / "gone")
    cache = Path(shutil.copytree(tmp_path / "saved", clone.root / ".cache", copy_function=shutil.copyfile))
    installed = Path(shutil.copytree(Path(uds_lsp.__file__).parent, tmp_path / "site/uds_lsp"))
    monkeypatch.setenv("UDS_LSP_CACHE", ".cache")
    monkeypatch.setenv("PYTHONPATH", str(installed.parent))
    assert readers_used(clone) == set()
    assert answers(clone) == expected
    assert len(list(cache.rglob("facts.msgpack"))) == 1  # That of the checkout which is gone has gone too.

    for name, old, new in (("notes.md", "SPEC-001", "SPEC-009"), (".memory/pitfall.yaml", "the", "thy")):
        before = (clone.root / name).stat()
        clone.write(name, clone.read(name).replace(old, new))
        os.utime(clone.root / name, ns=(before.st_atime_ns, before.st_mtime_ns))
    third = Tree(shutil.copytree(clone.root, tmp_path / "third"))
    edited = answers(third)
    assert expected != edited == answers(third, UDS_LSP_CACHE=str(tmp_path / "empty"))

    for path in (third.root / ".cache").rglob("*.*"):
        path.write_bytes(path.read_bytes().replace(b"SPEC-001", b"SPEC-002").replace(b"thy", b"the"))
    assert answers(third) == edited
    for path in (third.root / ".cache").rglob("*.sqlite"):
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TRIGGER own AFTER UPDATE ON files BEGIN DELETE FROM words; END")
    os.utime(third.root / ".memory/pitfall.yaml", (1e9, 1e9))
    assert answers(third) == edited

    # Other code, of the same size, does not use it.
    rules = installed / "index/rules.py"
    rules.write_bytes(rules.read_bytes().replace(b"the ", b"The ", 1))
    assert "uds_lsp.index.reading" in imported_by(third, "check")


def all_facts(root):
    """Return the files that were cached, and then every kind of facts of every file."""
    project = Engine().open(Root(str(root)))
    cached = {project.workspace.relative(path) for path, file in project.files.items() if file.facts}
    facts = {
        (path, kind): msgspec.msgpack.encode(project.facts(kind, file), order="deterministic")
        for path, file in project.files.items()
        for kind in project.subjects.readers[file.place.role]
    }
    project.save_cache()
    return cached, facts


def compare_moved_with_fresh(tree, tmp_path, monkeypatch):
    all_facts(tree.root)
    moved = tree.root.rename(tree.root.with_name("SPEC-777-名前"))
    cached, facts = all_facts(moved)
    monkeypatch.setenv("UDS_LSP_CACHE", str(tmp_path / "empty"))
    none, fresh = all_facts(moved)
    assert (none, [(key, facts[key], one) for key, one in fresh.items() if facts[key] != one]) == (set(), [])
    return cached


def test_every_kind_of_facts_moves_unless_the_text_names_the_old_place(examples, tmp_path, monkeypatch):
    examples.write("SPEC-008.md", f"# {examples.root / 'SPEC-008.md'}\n")
    examples.add(
        "== SKILL.md\n---\nname: x\n---\n== spec.md\n# A\n== specs/001-a/spec.md\n# A\n- **FR-001**: B\n"
    )
    cached = compare_moved_with_fresh(examples, tmp_path, monkeypatch)
    assert "SPEC-008.md" not in cached
    assert {".memory/pitfall.yaml", "locales/ja/skills/plan-trip/SKILL.md", "specs/001-a/spec.md"} <= cached


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["madr", "dev-autopilot"])
def test_the_facts_of_real_repositories_move(corpus, name, tmp_path, monkeypatch):
    assert compare_moved_with_fresh(corpus(name), tmp_path, monkeypatch)


def test_the_libraries_that_a_cache_is_tied_to_are_found():
    installed = [path.name.lower() for path in Path(msgspec.__file__).parents[1].glob("*-info")]
    assert [start for start in LIBRARIES if not any(name.startswith(start) for name in installed)] == []


@pytest.mark.parametrize("folder", ["", "app/"])
def test_a_history_that_grows_by_a_merge_is_as_one_read_whole(tree, tmp_path, folder):
    def trace(**variables):
        command = [EXECUTABLE, "trace", "--json"]
        return subprocess.check_output(command, cwd=tree.root / folder, env=os.environ | variables, text=True)

    spec = "---\nid: SPEC-001\n---\n# Seats\n\nA trip has {} seats.\n"
    tree.write(f"{folder}.uds/lsp.yaml", "{}\n")
    tree.write(f"{folder}SPEC-001.md", spec.format(2))
    tree.write(f"{folder}seats.py", "# implements SPEC-001\nSEATS = 1\n")
    tree.commit("2026-01-01")
    tree.git("checkout", "-qb", "side")
    tree.write(f"{folder}seats.py", "# implements SPEC-001\nSEATS = 2\n")
    tree.commit("2026-01-02")
    tree.git("checkout", "-q", "main")
    tree.write(f"{folder}SPEC-001.md", spec.format(3))
    tree.commit("2026-01-03")
    trace()
    tree.git("merge", "-q", "--no-edit", "side", date="2026-01-04")
    fresh = trace(UDS_LSP_CACHE=str(tmp_path / "empty"))
    assert "2026-01-02" in fresh  # The day of the code, which the spec has outdated.
    assert trace() == fresh


def test_the_users_files_in_the_named_folder_are_left_alone(examples, tmp_path):
    theirs = Tree(tmp_path / "theirs")
    names = [
        f"{folder}/{'a' * 16}/notes.txt" for folder in ("projects", "digests", "conversations", "reports")
    ]
    for name in names:
        theirs.write(name, "Mine.")
        os.utime((theirs.root / name).parent, (1e9, 1e9))
    examples.run("check", env=os.environ | {"UDS_LSP_CACHE": str(theirs.root)})
    found = {path.relative_to(theirs.root).as_posix() for path in theirs.root.rglob("*") if path.is_file()}
    assert {name for name in found if not name.startswith("uds-lsp/")} == set(names)
    assert theirs.read("uds-lsp/.gitignore") == "*\n"
