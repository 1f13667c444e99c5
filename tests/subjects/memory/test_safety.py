"""Many writers, killed writers, broken stores and any text."""

import os
import subprocess
import sys
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.harness.services import in_process
from tests.harness.tree import Tree
from tests.subjects.memory.store import ADD, FILE, INDEX, entry, files, fill, load, log, mem, numbers
from uds_lsp.engine.checking import findings
from uds_lsp.engine.engine import Engine
from uds_lsp.subjects.memory.entries.facts import MemoryFacts
from uds_lsp.subjects.memory.store.bit_sets import BitSets
from uds_lsp.subjects.memory.store.words import alike, keys_of, terms
from uds_lsp.workspace.roots import Root

SEEDED = settings(derandomize=True, deadline=None, max_examples=40, database=None)
# Runs the command, and dies with the lock held just before it would replace the store's nth file.
KILLED = """
import os, sys
from uds_lsp.cli.main import main
left, replace = int(sys.argv.pop(1)), os.replace
def dying(source, target):
    global left
    if ".memory" in target and (left := left - 1) < 0:
        os._exit(9)
    replace(source, target)
os.replace = dying
main()
"""


def test_twenty_processes_at_once(tree):
    fill(tree, entry(1)).write(INDEX, "last_id: MEM-2026-0001\ntotal_entries: 1\n")

    def work(number):
        id = tree.json(*ADD, f"only{number}")["id"]
        tree.run("memory", "feedback", mem(1), "valid", "--note", f"from {number}", status=0)
        return id

    with ThreadPoolExecutor(20) as pool:
        ids = list(pool.map(work, range(20)))
    first, *added = load(tree)
    assert sorted(numbers(ids)) == numbers(added) == list(range(2, 22))
    assert {one["id"]: one["insight"] for one in added} == {id: f"only{n}" for n, id in enumerate(ids)}
    assert {one["note"] for one in first["feedback"]} == {f"from {number}" for number in range(20)}
    assert (first["stats"]["times_useful"], tree.findings()) == (20, [])


@pytest.mark.parametrize("written", [0, 1, 2, 3])
def test_a_kill_between_any_two_writes_loses_nothing(tree, written):
    fill(tree, entry(1, feedback=log("valid"))).write(INDEX, "total_entries: 2\n")
    fill(tree, entry(2, feedback=log("invalid")), name=".memory/pitfall-old.yaml")
    merge = ["memory", "merge", mem(1), mem(2)]
    assert subprocess.run([sys.executable, "-c", KILLED, str(written), *merge], cwd=tree.root).returncode == 9
    assert set(tree.rules()) <= {"memory:index-out-of-date", "memory:retire"}
    assert set(numbers(tree.json("memory", "query", "--archived")["entries"])) == {1, 2}
    tree.run(*merge, status=2 if written == 3 else 0)
    assert load(tree)[0]["feedback"] == log("valid", "invalid")
    assert (numbers(load(tree, ".memory/archive/pitfall-old.yaml")), tree.fix()) == ([2], [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".memory/pattern.yaml", "- id: MEM-2026-0002\n  tags: [open\n", "pattern.yaml:2: "),
        (".memory/pattern.yaml", "<<<<<<< HEAD\n- a: 1\n=======\n- a: 2\n>>>>>>> x\n", "conflict markers"),
        (".memory/pattern.yaml", "- insight: x".encode("utf-16"), "not UTF-8"),
        (".memory/pattern.jsonl", '{"id": "MEM-2026-0002"\n', "pattern.jsonl:1: "),
        (INDEX, "last_id: 'open\n", "_index.yaml:1: "),
    ],
)
def test_a_broken_store_is_reported_and_never_written(tree, name, content, cause):
    fill(tree, entry(1)).write(name, content)
    before = files(tree)
    for call in ((*ADD, "x"), ("memory", "feedback", mem(1), "valid"), ("memory", "retire", mem(1))):
        assert cause in tree.run(*call, status=2).stderr
    answered = tree.run("memory", "query", status=1)
    assert (mem(1) in answered.stdout, cause in answered.stderr) == (True, True)
    tree.run("check", status=1)
    assert files(tree) == before


def test_the_lock_stays_out_of_git(tree):
    fill(tree, entry(1)).commit()
    tree.run("memory", "feedback", mem(1), "valid", status=0)
    assert tree.git("status", "--porcelain", "-uall") == f" M {FILE}\n"


@pytest.mark.parametrize("settings", [".gitignore", ".uds/lsp.yaml"])
def test_an_ignored_or_excluded_store_still_counts(tree, settings):
    fill(tree, entry(7)).write(settings, ".memory/\n" if settings == ".gitignore" else "exclude: [.memory]\n")
    assert tree.json(*ADD, "x")["id"] == mem(8)


@pytest.mark.parametrize("link", [".memory", ".memory/.lock", ".memory/archive"])
def test_a_link_out_of_the_project_is_not_written_through(tree, tmp_path, link):
    (tmp_path / "outside").mkdir()
    if link != ".memory":
        fill(tree, entry(1))
    (tree.root / link).symlink_to(tmp_path / "outside")
    call = ("memory", "retire", mem(1)) if "archive" in link else (*ADD, "x")
    assert "outside the project" in tree.run(*call, status=2).stderr
    assert os.listdir(tmp_path / "outside") == []


PIECES = [
    *" \n\t#:-,[]{}'\"\\&*!|>%@`?\x00\x85\u2028\ufeff",
    "a",
    "連",
    "😀",
    "null",
    "yes",
    "1.10",
    "---",
    ": ",
    "2026-01-01",
]
SENTENCES = st.lists(st.lists(st.sampled_from("bcdfghjk"), max_size=9).map(" ".join), max_size=8)
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip)


@SEEDED
@given(TEXTS, st.sampled_from([(FILE, ""), (FILE, "[]"), (".memory/pitfall.jsonl", "")]))
def test_any_text_is_stored_as_that_text(text, start):
    with tempfile.TemporaryDirectory() as folder:
        tree = Tree(folder)
        tree.write(*start)
        assistant = in_process(tree)
        assistant("memory_record", insight=text, category="pitfall", tags=[text], bad=text)
        assistant("memory_feedback", id=mem(1), result="valid", note=text)
        assistant("memory_retire", id=mem(1))
        (saved,) = load(tree, start[0].replace("/", "/archive/"))
        assert {*saved["tags"], saved["feedback"][0]["note"]} == {text.strip()}
        # These two lose the indentation that their lines share.
        expected = textwrap.dedent(text).strip() if "\n" in text.strip() else text.strip()
        assert saved["insight"] == saved["example"]["bad"].lstrip() == expected


@SEEDED
@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 20), TEXTS), max_size=4), st.booleans())
def test_any_damage_gives_findings_within_the_text(damage, jsonl):
    entries = [
        entry(1, tags=["a"], related=[mem(2)], feedback=log("valid")),
        entry(2, validity={"type": "temporal"}),
    ]
    with tempfile.TemporaryDirectory() as folder:
        name = ".memory/pitfall.jsonl" if jsonl else FILE
        tree = fill(Tree(folder), *entries, name=name)
        text = tree.read(name)
        for at, length, typed in damage:
            text = text[:at] + typed + text[at + length :]
        project, path = Engine().open(Root(str(tree.root))), str(tree.root / name)
        project.set_text(path, text)
        file = project.files[path]
        assert project.facts(MemoryFacts, file) or project.text_facts(file).unreadable
        assert all(0 <= one.span.start <= one.span.end <= len(text) for one in findings(project, path))


@SEEDED
@given(st.lists(st.tuples(st.integers(0, 25), st.integers(0, 3), SENTENCES), max_size=6))
def test_after_any_edits_likeness_finds_what_comparing_every_pair_would(edits):
    index, texts = BitSets(keys_of), []
    for at, gone, added in edits:
        texts = texts[:at] + added + texts[at + gone :]
        index.follow(texts)
    assert index.having == BitSets(keys_of).follow(texts).having
    for text in texts:
        for above in (0.6, 0.8):
            own = terms(text)
            expected = {
                n
                for n, other in enumerate(map(terms, texts))
                if 2 * len(own & other) / (len(own) + len(other) or 1) > above
            }
            assert {number for number, _ in alike(index, text, above, (1 << len(texts)) - 1)} == expected
