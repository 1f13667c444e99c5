"""What a merge, a verdict or a new entry must not lose."""

import pytest

from tests.subjects.memory.store import ADD, FILE, ago, entry, fill, load, mem


@pytest.mark.parametrize(
    ("kept", "merged", "shown"),
    [
        ({"frameworks": ["django"]}, {}, ["a.py", "a.go", "a.rs"]),
        ({"exclusions": ["go", "rust"]}, {"exclusions": ["rs", "python"]}, ["a.py", "a.go"]),
        ({"exclusions": ["go", "rust"]}, {"languages": ["golang"]}, ["a.py", "a.go"]),
        ({"languages": ["python"]}, {"exclusions": ["rust", "python"]}, ["a.py", "a.go"]),
    ],
)
def test_a_merged_lesson_applies_wherever_either_did_and_nowhere_else(tree, kept, merged, shown):
    names = ["a.py", "a.go", "a.rs"]
    tree.add("== requirements.txt\nflask\n" + "".join(f"== {name}\nfork()\n" for name in names))
    fill(
        tree,
        entry(1, triggers=["fork"], applicability=kept),
        entry(2, triggers=["fork"], applicability=merged),
    )
    tree.run("memory", "merge", mem(1), mem(2), status=0)
    assert [name for name in names if tree.json("memory", "surface", name)["total"]] == shown


def test_a_merged_lesson_lasts_as_long_as_either_did(tree):
    ends = [{"type": "temporal", "expires_at": ago(days)} for days in (5, -5)]
    fill(tree, entry(1, validity=ends[0]), entry(2, validity=ends[1]), entry(3))
    tree.run("memory", "merge", mem(1), mem(2), status=0)
    assert load(tree)[0]["validity"] == ends[1]
    tree.run("memory", "merge", mem(1), mem(3), status=0)
    assert load(tree)[0]["validity"]["type"] == "evergreen"


@pytest.mark.parametrize("way", ["<<: *base", "<<: [*base]", "stats: *stats", "stats: {<<: *stats}"])
def test_feedback_counts_on_from_stats_that_come_through_an_anchor(tree, way):
    common = f"insight: x, category: pitfall, confidence: 0.5, created_at: {ago(9)}"
    first = f"- &base {{id: {mem(1)}, {common}, stats: &stats {{times_useful: 7, times_surfaced: 9}}}}\n"
    tree.write(FILE, f"{first}- {{id: {mem(2)}, {common}, {way}}}\n")
    tree.run("memory", "feedback", mem(2), "valid", status=0)
    assert [one["stats"] for one in load(tree)] == [{"times_useful": n, "times_surfaced": 9} for n in (7, 8)]
    if "<<" in way:  # The second entry still takes other keys from the first.
        assert "anchor" in tree.run("memory", "feedback", mem(1), "valid", status=2).stderr


def test_indented_lines_stay_aligned(tree):
    tree.run(*ADD, "x", "--bad", "\r\n    if a:\r\n        b()\r\n", "--good", "      c()\n    d()", status=0)
    example = {"bad": "if a:\n    b()", "good": "  c()\nd()"}
    assert load(tree)[0]["example"] == example
    assert '"  c()\\nd()"' in tree.run("memory", "query", "--json").stdout


def test_a_list_may_be_written_in_brackets(tree):
    options = ["--tags", '["a","b"]', "--tags", "['c', 'd']", "--tags", "[e,", "f]", '"g h",i', "c++"]
    tree.run(*ADD, "x", *options, status=0)
    assert load(tree)[0]["tags"] == [*"abcdef", "g h", "i", "c++"]
    for tags in ('["a","b"', '[{"a": 1}]', '{"a": 1}'):
        assert "commas" in tree.run(*ADD, "y", "--tags", tags, status=2).stderr
