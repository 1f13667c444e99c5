"""The store checks itself."""

import pytest
import yaml

from tests.subjects.memory.store import FILE, INDEX, ago, dumped, entry, fill, load, log, mem

HEAD = """\
- id: MEM-2026-0001
  insight: Close the pool before forking
  category: pitfall
  confidence: 0.5
  created_at: 2026-05-01
"""
FULL = entry(
    1,
    context="c",
    anti_pattern="a",
    resolution="r",
    example={"bad": "b", "good": "g"},
    tags=["pool", 404],
    applicability={"languages": ["go"], "frameworks": [], "universal": False, "exclusions": []},
    triggers=["os.fork"],
    related=[],
    validity={"type": "versioned", "version_bound": "any recent one", "expires_at": None},
    stats={"times_surfaced": 2, "times_useful": 1, "times_not_useful": 0, "last_surfaced": None},
    feedback=[{"date": "2026-05-02T10:00:00Z", "result": "valid", "note": "n"}],
    owner={"unknown": ["key"]},
)


def with_line(line):
    key = line.partition(":")[0].strip("«»")
    kept = [row for row in HEAD.splitlines() if not row[2:].startswith(key)]
    return "-" + "\n".join([*("  " + row[2:] for row in kept), "  " + line])[1:] + "\n"


@pytest.mark.parametrize("name", [FILE, ".memory/pitfall.jsonl", ".memory/pitfall/pools.yml"])
def test_every_field_of_the_standard_passes(tree, name):
    assert fill(tree, FULL, name=name).findings() == []


@pytest.mark.parametrize(
    ("line", "safety", "fixed"),
    [
        ("id: «mem-2026-7»", "unsafe", "id: MEM-2026-0007"),
        ("id: «seven»", None, None),
        ("«insight»:", None, None),
        ("insight: «[a, b]»", None, None),
        ("category: «Anti_Pattern»", "safe", "category: anti-pattern"),
        ("category: «'pitfal'»", "unsafe", "category: 'pitfall'"),
        ("category: «zzz»", None, None),
        ("confidence: «1.01»", "unsafe", "confidence: 1.0"),
        ("confidence: «-0.01»", "unsafe", "confidence: 0.0"),
        ("confidence: «85»", "unsafe", "confidence: 0.85"),
        ("confidence: «85%»", "safe", "confidence: 0.85"),
        ("confidence: «0,85»", "safe", "confidence: 0.85"),
        ('confidence: «"0.85"»', "safe", "confidence: 0.85"),
        ("confidence: «.nan»", None, None),
        ("created_at: «2026/5/1»", "safe", "created_at: 2026-05-01"),
        ("created_at: «2026年5月1日»", "safe", "created_at: 2026-05-01"),
        ("created_at: «01/05/2026»", None, None),
        ("created_at: «2026-02-30»", None, None),
        ("tags: «a, b»", "unsafe", 'tags: ["a", "b"]'),
        ("tags: [a, «{b: c}»]", None, None),
        ("example: «just text»", None, None),
        ("applicability: {universal: «maybe»}", None, None),
        ("validity: {type: «permanent»}", "safe", "validity: {type: evergreen}"),
        ("validity: {type: «temporal»}", None, None),
        ("validity: {type: «versioned»}", None, None),
        ("stats: {times_useful: «-1»}", None, None),
        ("stats: {times_useful: «1.5»}", None, None),
        ("feedback: [{date: 2026-05-02, result: «needs_revision»}]", "safe", "result: needs-revision"),
        ("feedback: [{«result»: valid}]", None, None),
        ("feedback: [«good»]", None, None),
    ],
)
def test_a_wrong_value_is_marked_and_fixed(tree, line, safety, fixed):
    (finding,) = tree.add(f"== {FILE}\n{with_line(line)}").expect("memory:schema")
    assert finding["fix"] == safety
    if fixed:
        assert tree.findings("--fix", "--unsafe-fixes", "--ignore", "memory:retire") == []
        assert fixed in tree.read(FILE)


def test_the_ends_of_the_confidence_range_are_valid(tree):
    assert fill(tree, entry(1, confidence=0), entry(2, confidence=1.0)).rules() == ["memory:retire"]


def test_missing_fields_are_named_and_added(tree):
    found = tree.add(f"== {FILE}\n- insight: Only this\n").findings()
    assert [one["message"].split("`")[1] for one in found] == ["id", "category", "confidence", "created_at"]
    assert [one["fix"] for one in tree.fix("--unsafe-fixes")] == ["manual", "manual"]
    assert load(tree) == [{"insight": "Only this", "category": "pitfall", "confidence": 0.5}]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "  \n\n").rstrip(),
        lambda text: text.replace("created_at", "Created-At").replace("insight", "INSIGHT"),
        lambda text: f"---\n# lessons\n{text}...\n",
    ],
)
def test_a_file_as_people_save_it(tree, saved):
    tree.write(FILE, saved(HEAD))
    assert tree.findings() == []
    assert tree.json("memory", "feedback", mem(1), "valid")["after"] == 0.55
    assert tree.findings() == []
    assert load(tree)[0]["feedback"] == [{"date": ago(0), "result": "valid"}]


def test_values_that_a_yaml_writer_aliased_are_read(tree):
    tags = ["shared"]
    fill(tree, entry(1, tags=tags), entry(2, tags=tags))
    assert "*id001" in tree.read(FILE)
    assert tree.findings() == []
    assert tree.json("memory", "query", "--tag", "shared")["total"] == 2


def test_other_tools_files_in_the_folder_are_left_alone(tree):
    tree.write(".memory/config.yaml", "model: small\nitems:\n  - name: x\n")
    tree.write(".memory/graph.jsonl", '{"type": "entity", "name": "x"}\n')
    assert tree.findings() == []


def test_a_syntax_error_hides_no_other_finding_and_invents_none(tree):
    broken = HEAD.replace("Close the pool", "«Close: the pool").replace("forking", "forking»")
    tree.add(
        f"== {FILE}\n{broken.replace('0.5', '«7»')}  related: [MEM-2026-0009]\n== {INDEX}\ntotal_entries: 4\n"
    )
    tree.expect("yaml:invalid", "memory:schema")


def test_a_line_that_is_not_json(tree):
    fill(tree, entry(1, insight="😀 \u2028 fine"), name=".memory/pitfall.jsonl")
    tree.write(".memory/pitfall.jsonl", tree.read(".memory/pitfall.jsonl") + '\n{"id": "MEM-2026-0002", \n')
    assert [(one["rule"], one["line"]) for one in tree.findings()] == [("memory:schema", 3)]


def test_duplicate_ids_within_a_store_and_its_archive(tree):
    fill(tree, entry(1), entry(2))
    fill(tree, entry(1, insight="another"), name=".memory/archive/pitfall.yaml")
    fill(tree, entry(2), name="package/.memory/pitfall.yaml")
    assert [(one["rule"], tree.text_of(one)) for one in tree.findings()] == [
        ("memory:duplicate-id", mem(1))
    ] * 2


def test_related_names_an_entry_a_retired_one_or_a_document(tree):
    fill(tree, entry(2), name=".memory/archive/pitfall.yaml")
    tree.add(f"== {FILE}\n{HEAD}  related: [{mem(2)}, SPEC-001, '«{mem(3)}»']\n== SPEC-001.md\n# A spec\n")
    tree.expect("memory:unresolved-related")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "# Index\nlast_id: 'MEM-2026-0001'  # newest\ntotal_entries: 9\nby_category:\n  pitfall: 1\n  workaround: 3\nx: y\n",
            "# Index\nlast_id: 'MEM-2026-0003'  # newest\ntotal_entries: 3\nby_category:\n  pitfall: 2\n  workaround: 0\n  pattern: 1\nx: y\n",
        ),
        (
            "by_category:\n  pitfall: [MEM-2026-0009, MEM-2026-0001, MEM-2026-0008]\n  workaround:\n    - MEM-2026-0003\n",
            "by_category:\n  pitfall: [MEM-2026-0001, MEM-2026-0002]\n  workaround: []\n  pattern: [MEM-2026-0003]\n",
        ),
        (
            "by_category:\n  pitfall:\n  - MEM-2026-0001\n  pattern: []\n",
            "by_category:\n  pitfall:\n  - MEM-2026-0001\n  - MEM-2026-0002\n  pattern: [MEM-2026-0003]\n",
        ),
        ("last_id:\nby_category: {}\n", "last_id: MEM-2026-0003\nby_category:\n  pitfall: 2\n  pattern: 1\n"),
    ],
)
def test_the_index_is_fixed_in_the_form_it_has(tree, before, after):
    fill(tree, entry(1), entry(2), entry(3, category="pattern")).write(INDEX, before)
    assert set(tree.rules()) == {"memory:index-out-of-date"}
    assert tree.fix() == []
    assert tree.read(INDEX) == after


def test_last_id_may_be_ahead(tree):
    fill(tree, entry(1)).write(INDEX, yaml.safe_dump({"last_id": mem(5), "total_entries": 1}))
    assert tree.findings() == []


def test_review_conditions_show_as_infos(tree):
    fill(
        tree,
        entry(1, confidence=0.1),
        entry(2, validity={"type": "temporal", "expires_at": ago(1)}),
        entry(3, feedback=log("needs-revision", "needs-revision")),
        entry(4),
        entry(5, insight=entry(4)["insight"]),
    )
    tree.write(".memory/archive/pitfall.yaml", dumped([entry(6, confidence=0.1)]))
    assert [(one["rule"], one["severity"], tree.text_of(one)) for one in tree.findings()] == [
        (f"memory:{rule}", "info", mem(number))
        for rule, number in (("retire", 1), ("stale", 2), ("revise", 3), ("merge", 5))
    ]


def test_the_example_store_is_clean_on_any_day(examples, monkeypatch):
    monkeypatch.setenv("UDS_LSP_TODAY", "2040-01-01")
    assert examples.findings("--select", "memory") == []
    assert examples.json("memory", "surface", "src/search.py")["lessons"]
