"""`memory query` and `memory surface`."""

import pytest

from tests.harness.tree import needs_git
from tests.subjects.memory.store import ago, entry, files, fill, found, log, mem, surfaced


def lesson(number, **fields):
    return entry(number, **{"triggers": ["os.fork"]} | fields)


@pytest.fixture
def code(tree):
    tree.write("app.py", "import os\npid = OS.Fork()\n")
    return tree


def test_the_order_is_relevance_confidence_hit_rate_recency(tree):
    def rate(useful):
        return {"times_surfaced": 4, "times_useful": useful}

    fill(
        tree,
        entry(1, insight="async", context="race", confidence=1.0),
        entry(2, insight="async race", stats=rate(1), created_at=ago(9)),
        entry(3, insight="async race", stats=rate(1), created_at=ago(8)),
        entry(4, insight="async racing", stats=rate(2), created_at=ago(50)),
        entry(5, insight="Async races", confidence=0.6),
        entry(6, insight="embrace"),
    )
    assert found(tree, "async race") == [5, 4, 3, 2, 1]
    assert found(tree, mem(6)) == found(tree, "mem-2026-6") == [6]


def test_filters_alone_and_together(tree):
    fill(
        tree,
        entry(1, tags=["react", "hooks"], confidence=0.7, applicability={"languages": ["JS"]}),
        entry(
            2, tags=["React"], confidence=0.69, category="pattern", applicability={"languages": ["python"]}
        ),
        entry(3, tags=["react-native"], applicability={"universal": True, "exclusions": ["python"]}),
    )
    fill(tree, entry(4, confidence=0.1), name=".memory/archive/pitfall.yaml")
    assert found(tree, "--archived") == [1, 2, 3, 4]
    assert found(tree, "--tag", "react") == [1, 2]
    assert found(tree, "--tag", "react", "--tag", "hooks") == [1]
    assert found(tree, "--category", "pitfall") == [1, 3]
    assert found(tree, "--language", "python") == [2]
    assert found(tree, "--language", "javascript") == [1, 3]
    assert found(tree, "--min-confidence", "0.7") == [1]
    assert found(tree, "--tag", "react", "--category", "pattern") == [2]
    assert "must be one of" in tree.run("memory", "query", "--category", "x", status=2).stderr


def test_an_entry_cannot_steer_the_terminal(tree):
    fill(tree, entry(1, insight="a\x1b[2Jb\nc"))
    assert tree.run("memory", "query").stdout.startswith(f"{mem(1)}  a\ufffd[2Jb c\n")


def test_a_trigger_is_literal_whole_words_in_any_case(tree):
    triggers = ["Promise.all", "a.*b", "async iterator", "連線池", "c++", "map", "(unclosed"]
    fill(tree, *(entry(number, triggers=[one]) for number, one in enumerate(triggers, 1)))
    for text, expected in [
        ("Promise.allSettled(axxb, bitmap, PromiseXall)", set()),
        ("İİ promise.ALL(a.*b)", {1, 2}),
        ("Async  Iterators 關閉連線池後 in C++17", {3, 4, 5}),
        ("f(unclosed", {7}),
    ]:
        tree.write("notes.txt", text)
        assert set(surfaced(tree, "notes.txt")) == expected


def test_the_confidence_floor_and_the_cooldown(code):
    def last(days):
        return {"last_surfaced": ago(days)}

    fill(code, lesson(1), lesson(2, confidence=0.49), lesson(3, stats=last(7)), lesson(4, stats=last(6)))
    assert surfaced(code, "app.py") == [3, 1]
    code.write(".uds/lsp.yaml", "memory:\n  cooldown_days: 8\n  min_confidence: 0.4\n")
    assert surfaced(code, "app.py") == [1, 2]


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"applicability": {"universal": True, "languages": []}}, True),
        ({"applicability": {"universal": False, "languages": []}}, True),
        ({"applicability": {"languages": ["ruby", "Python"]}}, True),
        ({"applicability": {"languages": ["ruby"]}}, False),
        ({"applicability": {"universal": True, "exclusions": ["c"]}}, True),
        ({"applicability": {"universal": True, "exclusions": ["py"]}}, False),
        ({"applicability": {"frameworks": ["Django"]}}, True),
        ({"applicability": {"frameworks": ["flask"]}}, False),
        ({"validity": {"type": "temporal", "expires_at": ago(1)}}, False),
    ],
)
def test_applicability(code, fields, shown):
    fill(code, lesson(1, **fields)).write("requirements.txt", "django==5.0\n")
    assert surfaced(code, "app.py") == [1] * shown


@pytest.mark.parametrize(
    ("level", "shown", "total", "text"),
    [
        (0, [], 0, ""),
        (1, [], 7, "7 relevant memories"),
        (2, [7, 6, 5], 7, "4 more in"),
        (3, [7, 6, 5, 4, 3], 7, "Resolution: r"),
    ],
)
def test_push_levels_with_proven_entries_first(code, level, shown, total, text):
    others = (lesson(number, confidence=0.94 + number / 100, resolution="r") for number in range(1, 7))
    fill(code, *others, lesson(7, confidence=0.91, stats={"times_useful": 10}))
    code.write(".uds/lsp.yaml", f"memory:\n  push_level: {level}\n")
    assert (surfaced(code, "app.py"), code.json("memory", "surface", "app.py")["total"]) == (shown, total)
    printed = code.run("memory", "surface", "app.py", status=0).stdout
    assert text in printed
    assert (bool(printed), "Resolution" in printed) == (level > 0, level == 3)


@pytest.mark.parametrize(("times", "days", "level"), [(2, 0, 2), (3, 6, 1), (3, 7, 2)])
def test_three_invalid_in_a_week_drop_to_a_count(code, times, days, level):
    fill(code, lesson(1), *(entry(number + 2, feedback=log("invalid", days=days)) for number in range(times)))
    assert code.json("memory", "surface", "app.py")["level"] == level
    assert surfaced(code, "app.py", "--level", "3") == [1]


@needs_git
def test_staged_text_is_read_and_nothing_is_written(code):
    fill(code, lesson(1), entry(2, triggers=["unstaged"])).write("old.py", "os.fork()")
    assert "needs a git repository" in code.run("memory", "surface", "--staged", status=2).stderr
    code.commit()
    code.write("src/新 file.py", "\nos.fork()\n")
    code.write("logo.png", b"\x89\0os.fork")
    code.git("add", "-A")
    code.write("src/新 file.py", "unstaged")
    before = code.snapshot()
    assert (
        code.run("memory", "surface", "--staged", status=0).stdout
        == f"src/新 file.py:2:1: {mem(1)}  alpha1 beta1 gamma1\n"
    )
    assert code.snapshot() == before


@needs_git
@pytest.mark.parametrize(("end", "name"), [("\n", "app.py"), ("\r\n", "app.py"), ("\n", "moved.py")])
def test_an_older_fault_does_not_hide_the_one_that_is_being_committed(tree, end, name):
    calls = [f"step_{name}()" for name in ("one", "two", "three", "four")]
    lessons = [entry(at, triggers=[call], every_use=True) for at, call in enumerate(calls, 1)]
    fill(tree, *lessons).write("app.py", "\n".join([*calls, "a = 1", "b = 2", ""]))
    tree.commit()
    (hidden,) = {1, 2, 3, 4} - set(surfaced(tree, "app.py"))
    (tree.root / "app.py").unlink()
    tree.write(name, end.join(["import os", *calls, "a = 1", calls[hidden - 1], "b = 2", ""]).encode())
    tree.git("add", "-A")
    first = tree.json("memory", "surface", "--staged")["lessons"][0]
    assert (first["entry"]["id"], first["file"], first["line"]) == (mem(hidden), name, 7)


def test_a_counted_push_starts_the_cooldown(code):
    fill(code, lesson(1), lesson(2), entry(3))
    before = files(code)
    assert surfaced(code, "app.py", "--count") == [2, 1]
    assert (surfaced(code, "app.py", "--count"), files(code)) == ([], before)


def test_files_that_cannot_be_surfaced(code):
    (code.root.parent / "outside.py").write_text("os.fork()")
    fill(code, lesson(1))
    for arguments, cause in [
        ([], "Name some files"),
        (["gone.py"], "does not exist"),
        (["../outside.py"], "outside"),
    ]:
        assert cause in code.run("memory", "surface", *arguments, status=2).stderr
