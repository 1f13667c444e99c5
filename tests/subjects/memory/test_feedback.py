"""`memory feedback`: the standard's arithmetic."""

import pytest

from tests.subjects.memory.store import FILE, ago, entry, files, fill, load, log, mem

V, I, R = "valid", "invalid", "needs-revision"  # noqa: E741


def give(tree, result, *options):
    return tree.json("memory", "feedback", mem(1), result, *options)


@pytest.mark.parametrize(
    ("before", "earlier", "result", "after", "stats"),
    [
        (0.5, [], V, 0.55, {"times_useful": 1}),
        (0.5, [], I, 0.35, {"times_not_useful": 1}),
        (0.5, [], R, 0.45, None),
        (0.98, [], V, 1.0, {"times_useful": 1}),
        (0.1, [], I, 0.0, {"times_not_useful": 1}),
        (0.04, [], R, 0.0, None),
        (0.5, [V], V, 0.55, {"times_useful": 1}),
        (0.5, [V, V], V, 0.6, {"times_useful": 1}),
        (0.5, [V] * 3, V, 0.55, {"times_useful": 1}),
        (0.5, [V] * 5, V, 0.6, {"times_useful": 1}),
        (0.5, [V, R, V], V, 0.55, {"times_useful": 1}),
        (0.93, [I, V, V], V, 1.0, {"times_useful": 1}),
    ],
)
def test_steps_bounds_and_the_streak_bonus(tree, before, earlier, result, after, stats):
    fill(tree, entry(1, confidence=before, feedback=log(*earlier)))
    assert give(tree, result)["after"] == after
    (saved,) = load(tree)
    assert (saved["confidence"], saved.get("stats")) == (after, stats)
    assert saved["feedback"] == log(*earlier) + log(result, days=0)


def test_two_invalid_reach_exactly_the_threshold_and_a_third_passes_it(tree):
    fill(tree, entry(1))
    outcomes = [give(tree, I) for _ in range(3)]
    assert [(one["after"], one["entry"]["state"]) for one in outcomes] == [
        (0.35, "active"),
        (0.2, "active"),
        (0.05, "retire"),
    ]


def test_the_third_invalid_in_a_row_flags_for_review(tree):
    fill(tree, entry(1, confidence=1.0, feedback=log(I, V, I)))
    assert give(tree, I)["entry"]["state"] == "active"
    assert (
        "flagged for review: it was marked invalid 3 times in a row"
        in tree.run("memory", "feedback", mem(1), I).stdout
    )


@pytest.mark.parametrize(
    ("confidence", "stats", "state"),
    [
        (0.86, {"times_useful": 9}, "proven"),
        (0.85, {"times_useful": 9}, "active"),
        (0.86, {"times_useful": 8, "times_surfaced": 9}, "active"),
        (0.86, {"times_useful": 5, "times_surfaced": 10}, "proven"),
    ],
)
def test_proven(tree, confidence, stats, state):
    fill(tree, entry(1, confidence=confidence, stats=stats))
    assert give(tree, V)["entry"]["state"] == state


def test_only_that_entrys_lines_change(tree):
    other = (
        '- {id: MEM-2026-0002, insight: "b", category: pitfall,   confidence: 0.50, created_at: 2026-05-01}\n'
    )
    head = (
        "# Lessons\n- id: 'MEM-2026-0001'\n  mine: keep\n  confidence: {}   # so far\n  category: pitfall\n"
    )
    middle = "  created_at: 2026-05-01\n  stats:\n      times_useful: {} # n\n  feedback:{} # log\n{}  insight: >\n    a\n\n"
    tree.write(FILE, head.format("0.50") + middle.format(4, " []", "") + other)
    give(tree, V, "--note", "yes: it # helped")
    added = f'    - date: "{ago(0)}"\n      result: valid\n      note: "yes: it # helped"\n'
    assert tree.read(FILE) == head.format("0.55") + middle.format(5, "", added) + other


@pytest.mark.parametrize(
    ("fields", "arguments", "cause"),
    [
        ({}, [mem(2), V], f"Did you mean {mem(1)}?"),
        ({}, [mem(1), V, "--note", "key sk-" + "aB3" * 9], "`note` holds what looks like an API key"),
        ({"confidence": "high"}, [mem(1), V], "`confidence` of MEM-2026-0001 cannot be read"),
        ({"stats": {"times_useful": "many"}}, [mem(1), V], "`times_useful`"),
        ({"feedback": "good"}, [mem(1), V], "`feedback`"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(tree, fields, arguments, cause):
    before = files(fill(tree, entry(1, **fields)))
    assert cause in tree.run("memory", "feedback", *arguments, status=2).stderr
    assert files(tree) == before


def test_no_store_is_made_for_an_unknown_id(tree):
    tree.run("memory", "feedback", mem(1), V, status=2)
    assert tree.snapshot() == {}
