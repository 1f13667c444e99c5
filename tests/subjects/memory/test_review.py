"""`memory review`: each condition and each health band, on both sides of its boundary."""

import json

import pytest

from tests.subjects.memory.store import ago, entry, fill, log, mem, numbers

V, I, R = "valid", "invalid", "needs-revision"  # noqa: E741


def review(tree, *entries):
    return (fill(tree, *entries) if entries else tree).json("memory", "review")


def stats(surfaced, useful=0):
    return {"times_surfaced": surfaced, "times_useful": useful}


def test_retirement(tree):
    entries = [
        entry(1, confidence=0.19),
        entry(2, confidence=0.2),
        entry(3, confidence=0.49, created_at=ago(180)),
        entry(4, confidence=0.49, created_at=ago(179)),
        entry(5, confidence=0.5, created_at=ago(900)),
        entry(6, confidence=0.49, created_at=ago(900), stats={"last_surfaced": ago(179)}),
        entry(7, confidence=0.49, created_at=ago(900), stats={"last_surfaced": ago(180)}),
        entry(8, feedback=log(I, V) * 5),
        entry(9, feedback=log(I, V) * 4),
    ]
    assert numbers(review(tree, *entries)["retire"]) == [1, 3, 7, 8]
    tree.write(".uds/lsp.yaml", "memory: {retire_below: 0.1, dormant_days: 200, retire_after: 4}\n")
    assert numbers(review(tree)["retire"]) == [8, 9]


def test_expiry(tree):
    kinds = [("temporal", 1), ("temporal", 0), ("evergreen", 1)]
    report = review(
        tree,
        *(
            entry(n, validity={"type": kind, "expires_at": ago(days)})
            for n, (kind, days) in enumerate(kinds, 1)
        ),
    )
    assert numbers(report["stale"]) == numbers(report["retire"]) == [1]


def test_version_bounds_against_the_manifests(tree):
    packages = {
        "dependencies": {"react": "^18.2.0", "next": "14.1.0", "vue": "2 || 3"},
        "engines": {"node": ">=20"},
    }
    tree.write("package.json", json.dumps(packages))
    tree.write(
        "pyproject.toml",
        '[project]\nrequires-python = ">=3.11"\ndependencies = ["Django[argon2]~=4.2; os_name"]',
    )
    tree.write("Cargo.toml", '[dependencies]\ntokio = { version = "1.30" }\n')
    tree.write("go.mod", "go 1.22\nrequire (\n\tgithub.com/a/b v1.4.0\n)\n")
    tree.write("requirements.txt", "numpy==1.10.0  # pinned\n")
    stale = [
        "react < 18",
        "react >= 19",
        "React == 17",
        "react <= 18.1",
        "Next.js > 14.1",
        "node < 20",
        "python < 3.11",
    ]
    stale += [
        "django >= 5",
        "tokio < 1",
        "go < 1.22",
        "github.com/a/b >= 2",
        "numpy < 1.9",
        "react >= 16, < 18",
    ]
    fine = [
        "react >= 18",
        "react <= 18",
        "react == 18",
        "react >= 18.3",
        "next >= 14.1",
        "node >= 22",
        "vue < 2",
    ]
    fine += [
        "numpy > 1.9",
        "left-pad < 1",
        "before the rewrite",
        "react < 18 on Safari",
        "react < " + "1  " * 60 + "?",
    ]
    bounds = stale + fine
    entries = (
        entry(n, validity={"type": "versioned", "version_bound": bound}) for n, bound in enumerate(bounds)
    )
    report = review(tree, *entries, entry(99, validity={"type": "evergreen", "version_bound": "react < 18"}))
    assert [bounds[number] for number in numbers(report["stale"])] == stale
    assert report["retire"] == report["stale"]
    tree.write("package.json", "[broken")
    assert len(review(tree)["stale"]) == 6


def test_revision(tree):
    tree.write("src/here.py", "")
    entries = [
        entry(1, feedback=log(R, V, R)),
        entry(2, feedback=log(R)),
        entry(3, stats=stats(10, 2)),
        entry(4, stats=stats(10, 3)),
        entry(5, stats=stats(9)),
        entry(6, feedback=log(I, I, I)),
        entry(7, feedback=log(I, I, I, V)),
        entry(8, resolution="See `src/gone.py`."),
        entry(9, resolution="See src/here.py, lib/elsewhere.py, https://example.com/src/a.py and src/*.py"),
        entry(10, feedback=log(R, R), revised_at=ago(30)),
    ]
    assert numbers(review(tree, *entries)["revise"]) == [1, 3, 6, 8]


@pytest.mark.parametrize(
    ("shared", "fields", "merged"),
    [
        (17, {}, True),
        (16, {}, False),
        (13, {"tags": ["A"]}, True),
        (12, {"tags": ["a"]}, False),
        (13, {"tags": ["a"], "category": "pattern"}, False),
    ],
)
def test_merge_above_eighty_percent_or_sixty_with_the_same_tags(tree, shared, fields, merged):
    def insight(own):
        return " ".join(f"{'both' if number < shared else own}{number}" for number in range(20))

    report = review(
        tree,
        entry(1, insight=insight("a"), tags=["a"]),
        entry(2, insight=insight("b"), confidence=0.6, **fields),
    )
    assert [(one["keep"], one["merge"]) for one in report["merge"]] == [(mem(2), mem(1))] * merged


def test_aggregation(tree):
    entries = [
        entry(1, related=[mem(2)], tags=["five", "four"]),
        entry(2, tags=["five", "four"]),
        entry(3, related=[mem(2)], tags=["five", "four"]),
        entry(4, related=[mem(5), mem(6)], tags=["Five", "four"]),
        entry(5, tags=["five"]),
        entry(6, category="pattern"),
    ]
    found = [(one["into"], numbers(one["ids"])) for one in review(tree, *entries)["aggregate"]]
    assert found == [("mental-model", [1, 2, 3]), ("topic-summary", [1, 2, 3, 4, 5])]
    model = entry(7, category="mental-model", related=[mem(1), mem(2), mem(3)])
    assert [one["into"] for one in review(tree, *entries, model)["aggregate"]] == ["topic-summary"]
    for categories in (["workaround"] * 3, ["mental-model"] * 3):
        chain = [entry(number, category=one, related=[mem(1)]) for number, one in enumerate(categories, 1)]
        assert [numbers(one["ids"]) for one in review(tree, *chain)["aggregate"]] == [[1, 2, 3]]


def test_file_sizes(tree):
    start = 1
    for name, size in (("a.yaml", 99), ("b.yaml", 100), ("c.yaml", 500), ("d.yaml", 501), ("e.jsonl", 501)):
        fill(tree, *map(entry, range(start, start := start + size)), name=f".memory/pitfall-{name}")
    advice = [(one["entries"], one["advice"]) for one in review(tree)["storage"]]
    assert advice == [(100, "split-by-topic"), (500, "split-by-topic"), (501, "use-jsonl")]


@pytest.mark.parametrize(
    ("percent", "bands"),
    [
        ((61, 61, 9, 14, 31), ["good"] * 5),
        ((60, 60, 10, 15, 30), ["warning"] * 5),
        ((40, 30, 25, 30, 0), ["warning"] * 5),
        ((39, 29, 26, 31, 0), ["action-needed"] * 4 + ["warning"]),
    ],
)
def test_health_bands(tree, percent, bands):
    confidence, useful, stale, orphans, verdicts = percent
    entries = [entry(number, confidence=confidence / 100) for number in range(100)]
    for one in entries[:stale]:
        one["validity"] = {"type": "temporal", "expires_at": ago(1)}
    for one in entries[orphans:]:
        one["stats"] = stats(1)
    entries[-1] |= {"stats": stats(1 + orphans, 0), "feedback": log(*[V] * verdicts, R)}
    for one in entries[orphans:][:useful]:
        one["stats"]["times_useful"] = 1
    metrics = review(tree, *entries)["metrics"]
    names = ("average_confidence", "hit_rate", "stale_share", "orphan_share", "feedback_ratio")
    assert [(round(metrics[name]["value"] * 100), metrics[name]["health"]) for name in names] == list(
        zip(percent, bands, strict=True)
    )


@pytest.mark.parametrize(
    ("new", "retired", "growth", "rate"),
    [
        (4, 0, "warning", "good"),
        (5, 1, "good", "warning"),
        (20, 3, "good", "good"),
        (21, 0, "warning", "good"),
    ],
)
def test_growth_and_retirement_in_the_last_thirty_days(tree, new, retired, growth, rate):
    gone = [entry(50 + number, retired_at=ago(29)) for number in range(retired)]
    fill(tree, *gone, entry(70, retired_at=ago(30)), name=".memory/archive/pitfall.yaml")
    entries = (entry(number, created_at=ago(29)) for number in range(new))
    metrics = review(tree, *entries, entry(80, created_at=ago(30)))["metrics"]
    assert (metrics["monthly_growth"]["value"], metrics["monthly_growth"]["health"]) == (new, growth)
    assert metrics["retirement_rate"]["health"] == rate


@pytest.mark.parametrize(("size", "covered", "health"), [(30, 6, "good"), (29, 5, "warning")])
def test_category_coverage(tree, size, covered, health):
    categories = ["pitfall", "pattern", "anti-pattern", "workaround", "performance", "tool-usage"]
    metric = review(tree, *(entry(n, category=categories[n // 5]) for n in range(size)))["metrics"][
        "covered_categories"
    ]
    assert (metric["value"], metric["health"]) == (covered, health)


def test_the_hit_rate_is_undefined_before_surfacing_and_at_most_one(tree):
    assert review(tree)["metrics"]["hit_rate"] == {"value": None, "health": "unknown", "healthy": "above 0.6"}
    assert review(tree, entry(1, stats=stats(1, 4)), entry(2))["metrics"]["hit_rate"]["value"] == 1
    assert [one["hit_rate"] for one in tree.json("memory", "query")["entries"]] == [1, None]


def test_the_report_for_people(tree):
    printed = fill(tree, entry(1, confidence=0.1)).run("memory", "review", status=0).stdout
    assert printed.startswith("1 entry, 0 retired, 1 suggestion\n\nRetire (uds-lsp memory retire ID)\n")
    assert "its confidence is below 0.2" in printed
