"""`memory edit`"""

import pytest

from tests.harness.services import assistant
from tests.subjects.memory.store import FILE, INDEX, TODAY, entry, files, fill, load, log, mem

WRITTEN = f"""\
# Ours.
- context: First of all
  id: {mem(1)}
  insight: Old  # Why.
  category: pitfall
  confidence: 0.5
  created_at: 2026-01-01
  mine: kept
  tags: [a, b]
  example:
    bad: x
  applicability: &shared
    languages: [go]
- id: {mem(2)}
  insight: Other
  category: pitfall
  confidence: 0.5
  created_at: 2026-01-01
  applicability: *shared
"""


def test_only_the_named_fields_change(tree):
    tree.write(FILE, WRITTEN.replace("\n", "\r\n"))
    options = ["--insight", "New: #1", "--tags", "c", "--clear", "context,bad"]
    assert tree.json("memory", "edit", mem(1), *options)["changed"] == ["insight", "tags", "context", "bad"]
    tree.run("memory", "edit", mem(2), "--languages", "rust", status=0)
    one, other = load(tree)
    assert (one["insight"], one["tags"], one["mine"]) == ("New: #1", ["c"], "kept")
    assert not one.keys() & {"context", "example"}
    assert [each["applicability"]["languages"] for each in (one, other)] == [["go"], ["rust"]]
    assert str(one["revised_at"]) == str(TODAY)
    assert tree.read(FILE).startswith("# Ours.\r\n- id:")
    assert "# Why.\r\n" in tree.read(FILE)


@pytest.mark.parametrize("ending", ["yaml", "jsonl"])
async def test_an_assistant_moves_a_lesson_to_another_category(tree, ending):
    old = entry(
        1, tags=["a"], feedback=log("valid"), validity={"type": "versioned", "version_bound": "x > 1"}
    )
    fill(tree, old, entry(2), name=f".memory/pitfall.{ending}").write(INDEX, "by_category:\n  pitfall: 2\n")
    async with assistant(tree) as call:
        await call("memory_edit", id=mem(1), category="pattern", expires_at="2030-01-01", tags=[], context="")
    (moved,) = load(tree, f".memory/pattern.{ending}")
    assert (moved["category"], moved["tags"], moved["feedback"]) == ("pattern", ["a"], log("valid"))
    assert {key: str(value) for key, value in moved["validity"].items()} == {
        "type": "temporal",
        "expires_at": "2030-01-01",
    }
    assert (load(tree, f".memory/pitfall.{ending}"), tree.findings()) == ([entry(2)], [])


def test_refusals(tree):
    before = files(fill(tree, entry(1)))
    for options, cause in [
        ([], "Give a field"),
        (["--insight", " "], "is empty"),
        (["--clear", "insight"], "cannot be cleared"),
        (["--related", mem(1)], "itself"),
        (["--context", "The password is ********"], "hidden credential"),
    ]:
        assert cause in tree.run("memory", "edit", mem(1), *options, status=2).stderr
    assert files(tree) == before
