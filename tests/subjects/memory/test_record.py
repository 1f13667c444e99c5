"""`memory add`, `retire` and `merge`: the operations that add and move entries."""

import json

import pytest
import yaml

from tests.subjects.memory.store import (
    ADD,
    FILE,
    INDEX,
    ago,
    dumped,
    entry,
    files,
    fill,
    load,
    log,
    mem,
    numbers,
)

ARCHIVED = ".memory/archive/pitfall.yaml"
ONE = "id: MEM-2026-0001\ninsight: 'First'  # why\ncategory: pitfall\nconfidence: 0.5\ncreated_at: 2026-05-01\nmine: 1"
TWO = ONE.replace("0001", "0002").replace("First", "Second")


def item(text, indent=0, dash="- "):
    margin = " " * indent
    return margin + dash + text.replace("\n", f"\n{margin}{' ' * len(dash)}") + "\n"


SHAPES = {
    "list": f"# Top\n{item(ONE)}\n# About two\n{item(TWO)}# End\n",
    "wide list": item(ONE, 2, "-   ") + item(TWO, 2, "-   "),
    "lone dashes": "".join("-\n" + item(one, 0, "  ") for one in (ONE, TWO)),
    "mapping": f"version: 1\nentries:\n{item(ONE, 2)}{item(TWO, 2)}updated: x\n",
    "flush mapping": f"entries:\n{item(ONE)}{item(TWO)}",
    "documents": f"{ONE}\n---\n{TWO}\n",
    "marked documents": f"---\n{ONE}\n---\n{TWO}\n---\n",
    "flow": json.dumps([entry(1, mine=1), entry(2, mine=1)], indent=2),
    "flow items": "".join(f"- {json.dumps(entry(number, mine=1))}\n" for number in (1, 2)),
    "crlf": "\ufeff" + (item(ONE) + item(TWO)).replace("\n", "\r\n").rstrip(),
}


def test_the_first_entry_starts_a_store(tree):
    done = tree.run(*ADD, "Close the pool first", "--tags", "db,fork", status=0)
    assert done.stdout == f"Recorded {mem(1)} in {FILE}, at level 1 of 3.\n"
    assert load(tree) == [entry(1, insight="Close the pool first", created_at=ago(0), tags=["db", "fork"])]
    assert yaml.safe_load(tree.read(INDEX)) == {
        "last_id": mem(1),
        "total_entries": 1,
        "by_category": {"pitfall": 1},
    }
    assert tree.findings() == []


def test_the_three_levels(tree):
    second = ("--context", "c", "--anti-pattern", "a", "--resolution", "r")
    third = ("--bad", "if x:\n    y()", "--good", "g", "--trigger", "f(a, b)", "--language", "go")
    options = [(), second[:4], second, second + third[:6], second + third]
    assert [tree.json(*ADD, f"n{number}", *one)["level"] for number, one in enumerate(options)] == [
        1,
        1,
        2,
        2,
        3,
    ]
    last = load(tree)[-1]
    assert last["example"] == {"bad": "if x:\n    y()", "good": "g"}
    assert (last["triggers"], last["applicability"]) == (["f(a, b)"], {"languages": ["go"]})
    assert tree.findings() == []


@pytest.mark.parametrize(
    ("live", "retired", "last", "expected"),
    [
        ("2026-0007", "2026-0002", "2026-0003", "2026-0008"),
        ("2026-0001", "2026-0007", "2026-0003", "2026-0008"),
        ("2026-0001", "2026-0002", "2026-0007", "2026-0008"),
        ("2025-0041", "2025-0042", "2025-0042", "2026-0001"),
        ("2026-9999", "2027-0002", "2027-0002", "2026-10000"),
    ],
)
def test_the_next_id(tree, live, retired, last, expected):
    fill(tree, entry(1, id=f"MEM-{live}"))
    fill(tree, entry(2, id=f"MEM-{retired}"), name=ARCHIVED).write(INDEX, f"last_id: MEM-{last}\n")
    assert tree.json(*ADD, "New")["id"] == f"MEM-{expected}"
    assert tree.findings() == []


@pytest.mark.parametrize(
    ("existing", "options", "expected"),
    [
        (["pattern.yaml"], [], "pitfall.yaml"),
        (["pitfall.yml"], [], "pitfall.yml"),
        (["pattern.jsonl"], [], "pitfall.jsonl"),
        (["lessons.yaml"], [], "lessons.yaml"),
        (["pitfall.yaml", "pitfall-async.yaml"], ["--tags", "Async"], "pitfall-async.yaml"),
        (["pitfall.yaml", "pitfall-async.yaml"], ["--tags", "sql"], "pitfall.yaml"),
        (["pitfall.yaml"], ["--topic", "sql"], "pitfall-sql.yaml"),
        (["pitfall/async.yaml"], ["--topic", "sql"], "pitfall/sql.yaml"),
        (["MEM-2026-0001.yaml"], [], "MEM-2026-0002.yaml"),
    ],
)
def test_the_file_follows_the_stores_habits(tree, existing, options, expected):
    for number, name in enumerate(existing, 1):
        fill(tree, entry(number), name=f".memory/{name}")
    assert tree.json(*ADD, "New", *options)["path"] == f".memory/{expected}"
    assert load(tree, f".memory/{expected}")[-1]["insight"] == "New"


@pytest.mark.parametrize(
    "empty", ["", "# Soon", "[]\n", "---\n", "null\n", "entries: []  # none\n", "entries:\nv: 1"]
)
def test_adding_to_an_empty_file(tree, empty):
    tree.write(FILE, empty)
    tree.run(*ADD, "New", status=0)
    assert numbers(load(tree)) == [1]
    assert all(word in tree.read(FILE) for word in ("Soon", "entries:", "# none", "v: 1") if word in empty)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_operation_keeps_the_shape_comments_and_unknown_keys(tree, shape):
    tree.write(FILE, SHAPES[shape])
    one, two = load(tree)
    tree.run(*ADD, "Third", status=0)
    letters = iter(tree.read(FILE))
    assert all(letter in letters for letter in SHAPES[shape]), "adding only inserts"
    assert load(tree)[:2] == [one, two]
    tree.run("memory", "feedback", mem(3), "valid", status=0)
    tree.run("memory", "retire", mem(2), status=0)
    assert (load(tree)[0], numbers(load(tree))) == (one, [1, 3])
    assert load(tree, ARCHIVED) == [two | {"retired_at": ago(0)}]
    tree.run("memory", "merge", mem(3), mem(1), status=0)
    tree.run("memory", "retire", mem(3), status=0)
    assert (load(tree), numbers(load(tree, ARCHIVED))) == ([], [2, 1, 3])
    both = tree.read(FILE) + tree.read(ARCHIVED)
    for kept in ("# Top", "# About two", "# End", "'First'  # why", "'Second'  # why", "updated: x"):
        assert both.count(kept) == SHAPES[shape].count(kept)
    assert "# About two" not in tree.read(FILE)
    tree.run(*ADD, "Fourth", status=0)
    assert (numbers(load(tree)), tree.findings()) == ([4], [])
    if shape == "crlf":
        assert tree.read(FILE).startswith("\ufeff")
        assert "\n" not in tree.read(FILE).replace("\r\n", "")


def test_jsonl_through_every_operation(tree):
    name = ".memory/pitfall.jsonl"
    fill(tree, entry(1, mine={"a": [1]}), entry(2, feedback=log("valid"), tags=["b"]), name=name)
    tree.run(*ADD, '連線 "逾時"', "--context", "two\nlines", status=0)
    tree.run("memory", "merge", mem(1), mem(2), status=0)
    first, third = load(tree, name)
    assert first == entry(1, mine={"a": [1]}, tags=["b"], feedback=log("valid"), merged_from=[mem(2)])
    assert (third["insight"], third["context"]) == ('連線 "逾時"', "two\nlines")
    assert numbers(load(tree, ".memory/archive/pitfall.jsonl")) == [2]


def test_a_near_duplicate_is_named(tree):
    fill(tree, entry(1, insight="Always close the connection pool before forking workers"))
    recorded = tree.json(*ADD, "Close connection pools before forking a worker")
    assert recorded["near_duplicate"]["id"] == mem(1)
    assert tree.json(*ADD, "Pin the time zone in tests")["near_duplicate"] is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["  "], "insight is empty"),
        (
            ["x", "--good", "login(token='ghp_" + "aB3" * 12 + "')"],
            "`good` holds what looks like a GitHub token",
        ),
        (["x", "--confidence", "nan"], "from 0 to 1"),
        (["x", "--expires-at", "soon"], "YYYY-MM-DD"),
        (["x", "--expires-at", "2027-01-01", "--version-bound", "a > 1"], "one of the two"),
        (["x", "--topic", "../../out"], "letters, digits and hyphens"),
        (["x", "--related", mem(9)], "no entry or document"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(tree, options, cause):
    assert cause in tree.run(*ADD, *options, status=2).stderr
    assert files(tree) == {}


def test_the_nearest_store_is_used(tree):
    fill(tree, entry(1)).commit()
    fill(tree, entry(5), name=f"web/{FILE}").write("web/src/app.js", "")
    assert tree.json(*ADD, "New", cwd="web/src")["path"] == f"web/{FILE}"
    assert tree.json(*ADD, "New")["id"] == mem(2)


@pytest.mark.parametrize("scope", [{"languages": ["ruby"]}, {}])
def test_a_merged_lesson_still_surfaces_where_it_did(tree, scope):
    kept = entry(1, applicability={"languages": ["python"]}, example={"bad": "a"})
    fill(tree, kept, entry(2, applicability=scope, triggers=["fork"], example={"bad": "b", "good": "c"}))
    tree.write("w.rb", "fork()\n")
    tree.run("memory", "merge", mem(1), mem(2), status=0)
    assert mem(1) in tree.run("memory", "surface", "w.rb").stdout
    assert load(tree)[0]["example"] == {"bad": "a", "good": "c"}


def test_retiring_a_document_takes_its_end_marker_along(tree):
    tree.write(FILE, "".join(f"---\n{yaml.safe_dump(entry(number))}...\n" for number in (1, 2)))
    tree.run("memory", "retire", mem(1), status=0)
    assert load(tree) == [entry(2)]


def test_merging_keeps_the_higher_confidence_and_both_logs(tree):
    stats = {"times_surfaced": 2, "times_useful": 1, "last_surfaced": ago(20)}
    kept = entry(1, tags=["a"], stats=stats, feedback=log("valid"))
    newer = {"times_surfaced": 3, "times_not_useful": 1, "last_surfaced": ago(9)}
    other = entry(
        2, confidence=0.8, tags=["A", "b"], resolution="r", stats=newer, feedback=log("invalid", days=9)
    )
    fill(tree, kept, other, entry(3, related=[mem(2)])).write(INDEX, "total_entries: 3\n")
    tree.run("memory", "merge", mem(1), mem(2), status=0)
    assert load(tree)[0] == kept | {
        "confidence": 0.8,
        "tags": ["a", "b"],
        "resolution": "r",
        "stats": {"times_surfaced": 5, "times_useful": 1, "times_not_useful": 1, "last_surfaced": ago(9)},
        "feedback": log("valid") + log("invalid", days=9),
        "merged_from": [mem(2)],
    }
    assert load(tree, ARCHIVED) == [other | {"retired_at": ago(0), "merged_into": mem(1)}]
    assert (tree.read(INDEX), tree.findings()) == ("total_entries: 2\n", [])
    assert "is retired" in tree.run("memory", "feedback", mem(2), "valid", status=2).stderr
    assert "two different" in tree.run("memory", "merge", mem(1), mem(1), status=2).stderr


def test_an_entry_that_others_alias_stays(tree):
    tags = ["shared"]
    tree.write(FILE, dumped([entry(1, tags=tags), entry(2, tags=tags)]))
    before = files(tree)
    for number in (1, 2):
        assert "left alone" in tree.run("memory", "retire", mem(number), status=2).stderr
    assert files(tree) == before
