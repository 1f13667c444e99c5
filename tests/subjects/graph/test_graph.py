"""Ids, edges and the graph's rules and commands, through the command line."""

import json

import frontmatter
import pytest


def edges(tree):
    return {(edge["from"], edge["edge"], edge["to"]) for edge in tree.json("graph")["edges"]}


def nodes(tree):
    return {node["id"]: node for node in tree.json("graph")["nodes"]}


def test_where_an_id_comes_from(tree):
    tree.add("""
        == SPEC-900-name.md
        ---
        id: SPEC-001
        title: From frontmatter
        ---
        == SPEC-AGENT-COMM-002-talk.md
        # [SPEC-901] From the name
        == a.md
        # [SPEC-009] Feature: From the heading
        == b.md
        # ADR 0001: Spaced
        == c.md
        # From a header line
        **Feature ID**: CLI-LANG-001
        == CLI-002-taught.md
        Underlined
        ==========
        == UTF-8-notes.md
        # SHA-256 sums
        == .project-context/d.md
        ---
        id: "PRJ-2026-0001"
        summary: Context
        ---
        == e.yaml
        id: DEC-007
        title: In YAML
        == adr-template.md
        # ADR-0002: Template
        == templates/spec.md
        # SPEC-002: Template
        == f.md
        ---
        id: SPEC-XXX
        ---
        == g.md
        ```
        # SPEC-003: In a fence
        ```
        == .claude/skills/x/SPEC-004.md
        == locales/ja/a.md
        # [SPEC-009] 翻訳
    """)
    assert {id: (node["kind"], node["title"]) for id, node in nodes(tree).items()} == {
        "SPEC-001": ("spec", "From frontmatter"),
        "SPEC-AGENT-COMM-002": ("spec", "From the name"),
        "SPEC-009": ("spec", "Feature: From the heading"),
        "ADR-0001": ("decision", "Spaced"),
        "CLI-LANG-001": ("document", "From a header line"),
        "CLI-002": ("document", "Underlined"),
        "PRJ-2026-0001": ("context", "Context"),
        "DEC-007": ("decision", "In YAML"),
    }


def test_each_field_makes_its_edge_and_both_ends_make_one(tree):
    tree.add("""
        == DEC-001.md
        ---
        impacts: [SPEC-001]
        superseded-by: DEC-002
        ---
        [[SPEC-002]] and [[DEC-003]], but SPEC-003 is only mentioned. `[[SPEC-003]]`
        == DEC-002.md
        ---
        supersedes: [DEC-001]
        ---
        == SPEC-001.md
        ---
        impacted_by: [DEC-001]
        related: [SPEC-002]
        depends_on: SPEC-003
        ---
        == SPEC-002.md
        ---
        related: [SPEC-001]
        implements: [SPEC-003]
        ---
    """)
    assert len(tree.json("graph")["edges"]) == 7
    assert edges(tree) == {
        ("DEC-001", "IMPACTS", "SPEC-001"),
        ("DEC-001", "IMPACTS", "SPEC-002"),
        ("DEC-001", "RELATED", "DEC-003"),
        ("DEC-002", "SUPERSEDES", "DEC-001"),
        ("SPEC-001", "RELATED", "SPEC-002"),
        ("SPEC-001", "DEPENDS_ON", "SPEC-003"),
        ("SPEC-002", "IMPLEMENTS", "SPEC-003"),
    }
    assert (nodes(tree)["SPEC-003"]["stub"], nodes(tree)["SPEC-003"]["confidence"]) == (True, 0.5)


@pytest.mark.parametrize(
    "text",
    [
        "---\ndepends_on:\n  - SPEC-002\n  - 'SPEC-003' # why\n---\n",
        "---\ndepends_on: SPEC-002, spec-3\n---\n",
        '---\ndepends_on: ["[[SPEC-002-b]]", "[[SPEC-003|third]]"]\n---\n',
        "---\ndepends_on: [[SPEC-002]], [[SPEC-003 The third]]\n---\n",
        "---\ndepends_on: [SPEC-002 (not SPEC-004), SPEC-003, N/A, none, src/SPEC-004.py, see SPEC-004]\n---\n",
        "---\ndepends_on:\n  - id: SPEC-002\n  - SPEC-003: the cache\n---\n",
        "# T\n\n- **Depends-on**: SPEC-002 (依賴, SPEC-004), SPEC-003, `core/x.md`, other#SPEC-004\n",
        "# T\n\n**Depends on**: SPEC-002,\nSPEC-003\nSPEC-004 is not needed.\n",
        "# T\n\n- **Depends on**:\n  - SPEC-002\n  - SPEC-003\n- SPEC-004\n",
        "# T\n\n**前置**：SPEC-002（品質）、SPEC-003\n",
        "# T\n\n> **Dependencies:** [SPEC-002 Two, SPEC-003 Three]\n",
        "# T\n\n## Metadata\n\n| Key | Value |\n|---|---|\n| **Depends on** | SPEC-002 and SPEC-003 |\n",
        "# T\n\nDepends on: [SPEC-004](SPEC-002-b.md), [third](./SPEC-003.md#top)\n\n## Task\n**Depends on**: SPEC-004\n",
    ],
)
def test_relations_as_people_write_them(tree, text):
    tree.add("== SPEC-002-b.md\n== SPEC-003.md\n== SPEC-004.md\n").write("SPEC-001.md", text)
    assert edges(tree) == {("SPEC-001", "DEPENDS_ON", "SPEC-002"), ("SPEC-001", "DEPENDS_ON", "SPEC-003")}


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("Accepted. Supersedes ADR-002.", {("ADR-001", "SUPERSEDES", "ADR-002")}),
        ("Deprecated and superseded by ADR-002", {("ADR-002", "SUPERSEDES", "ADR-001")}),
        ("已被 ADR-002 取代", {("ADR-002", "SUPERSEDES", "ADR-001")}),
        ("Accepted (not superseded by ADR-002). Will be superseded by ADR-003.", set()),
    ],
)
def test_relations_in_a_status(tree, status, expected):
    assert edges(tree.add(f"== ADR-001.md\n# T\n**Status**: {status}\n")) == expected


def test_the_exact_spelling_wins_over_zero_padding(tree):
    tree.add("""
        == SPEC-T-01.md
        == SPEC-T-001.md
        == SPEC-ADR-001.md
        == ADR-001.md
        ---
        impacts: [SPEC-T-001, SPEC-ADR-1]
        ---
    """).expect()
    assert edges(tree) == {("ADR-001", "IMPACTS", "SPEC-T-001"), ("ADR-001", "IMPACTS", "SPEC-ADR-001")}


def test_numbered_records(tree):
    tree.add("""
        == .adr-dir
        log
        == log/0001-old.md
        # 1. Old

        ## Status

        Superceded by [2. New](0002-new.md)
        == log/0002-new.md
        # ADR-0009: New
        == svc/docs/adr/0001-own.md
        ---
        status: superseded by ADR-0002
        ---
        == svc/docs/adr/0002-next.md
        == svc/decisions/20240105-dated.md
        == posts/0001-hello.md
    """).expect()
    assert edges(tree) == {
        ("ADR-0002", "SUPERSEDES", "ADR-0001"),
        ("ADR-0002 (svc/docs/adr/0002-next.md)", "SUPERSEDES", "ADR-0001 (svc/docs/adr/0001-own.md)"),
    }
    assert len(nodes(tree)) == 5
    assert nodes(tree)["20240105-dated"]["kind"] == "decision"


def test_only_relations_and_wiki_links_can_be_unresolved(tree):
    tree.add("""
        == DEC-001.md
        ---
        impacts: [«SPEC-009», docs/x.md, the whole parser, UTF-8]
        ---
        😀 [[«SPEC-010»#goal]], SPEC-011, [[SPEC-XXX]], [[other#SPEC-012]], [[a note]].
        [note], [^1], [[1, 2], [3]], if [[ -f x ]] and `[[SPEC-013]]`.
        \\[[SPEC-015]] <!-- [[SPEC-016]] -->

            [[SPEC-017]]

        ```
        [[SPEC-014]]
        ```
    """).expect("graph:unresolved-reference")


def test_a_prefix_kept_in_another_repository_is_not_reported(tree):
    for number in range(1, 4):
        tree.write(f"SPEC-00{number}.md", f"---\nrelated: [XSPEC-{number}]\n---\nSee XSPEC-1{number}.\n")
    assert tree.findings() == []


def test_further_roots_resolve_ids_and_get_no_findings(tree):
    tree.add("""
        == .uds/lsp.yaml
        roots: [../specs]
        prefixes: {RFC: decision}
        == RFC-1.md
        ---
        impacts: [SPEC-001, «SPEC-002»]
        ---
        == ../specs/SPEC-001.md
        [[SPEC-404]]
    """).expect("graph:unresolved-reference")
    assert nodes(tree)["SPEC-001"]["path"] == "../specs/SPEC-001.md"
    assert "outside the project" in tree.run("feedback", "SPEC-001", "test_pass", status=2).stderr


def test_duplicates_but_not_companions(tree):
    tree.add("""
        == a/SPEC-001-one.md
        # «SPEC-001»: One
        == b/two.md
        ---
        id: «SPEC-001»
        ---
        == SPEC-002-x.md
        == SPEC-002-atdd.md
        # SPEC-002 tests
        **Related**: SPEC-003
        == SPEC-002-x-traceability.md
        == SPEC-003-four-layer-traceability.md
    """).expect("graph:duplicate-id")
    assert ("SPEC-002", "RELATED", "SPEC-003") in edges(tree)


def test_wrong_kinds_only_where_both_are_known(tree):
    tree.add("""
        == DEC-001.md
        ---
        impacts: [«DEC-002», FEAT-1]
        supersedes: [«SPEC-001»]
        ---
        == DEC-002.md
        == SPEC-001.md
        == SPEC-002.md
        ---
        supersedes: SPEC-001
        ---
        == f.md
        ---
        id: FEAT-1
        implements: [DEC-002]
        ---
    """).expect("graph:wrong-target-kind")


def test_a_circle_of_supersedes(tree):
    tree.add("""
        == DEC-001.md
        ---
        supersedes: [«DEC-002»]
        superseded_by: «DEC-003»
        ---
        == DEC-002.md
        ---
        supersedes: [«DEC-003», DEC-005]
        ---
        == DEC-003.md
        == DEC-004.md
        ---
        supersedes: «DEC-004»
        ---
        == DEC-005.md
    """).expect("graph:supersedes-cycle")


def test_confidence_out_of_range_is_clamped(tree):
    for name, value in {"1": "«1.5»", "2": "«0»", "3": "0.1", "4": "high"}.items():
        tree.add(f"== SPEC-00{name}.md\n---\nconfidence: {value}\n---\n")
    tree.expect("graph:confidence-range")
    assert tree.fix("--unsafe-fixes") == []
    assert [node["confidence"] for node in nodes(tree).values()] == [1.0, 0.1, 0.1, 1.0]


def test_related_standards(tree):
    tree.add("""
        == ai/a.ai.yaml
        standard:
          id: alpha
          related_standards:
            - beta
            - b.ai.yaml
            - {id: beta}
            - prose.md
            - «betta»
        == ai/b.ai.yaml
        id: beta
        == core/prose.md
    """).expect("graph:unknown-standard")
    assert edges(tree) == {("alpha", "RELATED", "beta")}


@pytest.mark.parametrize(
    ("name", "source", "owners"),
    [
        (
            "a.py",
            '"""Implements SPEC-1."""\nclass A:\n    # @spec SPEC-1\n    @cached\n    def m(self): ...\ndef f():\n    """中文 [Source: SPEC-1 AC-2]"""\nx = "implements SPEC-1"\n',
            ["", ":A.m", ":f"],
        ),
        (
            "a.js",
            "/** @SPEC-1 */\nexport const f = () => 1\nclass A { m() { // implements SPEC-1\n} }\n// implements SPEC-1\nit('logs in', () => {})\n",
            [":A.m", ":f", ":logs in"],
        ),
        ("a.ts", "// implements SPEC-1\n\n// implements SPEC-2, SPEC-1\nexport class A<T> {}\n", ["", ":A"]),
        (
            "a.go",
            "package a\n// Run implements SPEC-1.\nfunc (s *Server) Run() {}\n// implements SPEC-1\ntype T struct{}\n",
            [":Server.Run", ":T"],
        ),
        (
            "a.rs",
            "//! implements SPEC-1\nimpl<T> A<T> {\n    /// implements SPEC-1\n    #[inline]\n    fn m() {}\n}\n",
            ["", ":A.m"],
        ),
        ("A.java", "class A {\n  /** implements SPEC-1 */\n  @Test void m() {}\n}\n", [":A.m"]),
        ("Makefile", "# implements SPEC-1\nall:\n", [""]),
        ("a.rb", "# implements SPEC-1\ndef f; end\n", [""]),
        ("a.feature", "@smoke @SPEC-1\nFeature: x\n", [""]),
        ("b.py", "# See SPEC-1\n", []),
    ],
)
def test_code_nodes(tree, name, source, owners):
    tree.write("SPEC-1.md", "")
    tree.write(name, source)
    assert sorted(start for start, _, end in edges(tree) if end == "SPEC-1") == [
        name + owner for owner in owners
    ]


CHAIN = """
    == src/run.py
    # implements SPEC-003

    class Runner:
        # implements SPEC-001
        def execute(self): ...
        def idle(self): ...
    == SPEC-001.md
    ---
    title: Running
    related: [SPEC-002]
    ---
    == SPEC-002.md
    ---
    related: [SPEC-004]
    ---
    == DEC-001.md
    ---
    title: Old
    impacts: [SPEC-001]
    confidence: 0.4
    ---
    == DEC-002.md
    ---
    title: New
    supersedes: [DEC-001]
    ---
"""


def test_impact_has_the_standard_shape(tree):
    result = tree.add(CHAIN).json("impact", "SPEC-001")
    assert [(node["id"], node["hops"]) for node in result["nodes"]] == [
        ("SPEC-002", 1),
        ("src/run.py:Runner.execute", 1),
        ("DEC-001", 1),
        ("DEC-002", 2),
    ]
    assert result | {"nodes": result["nodes"][2]} == {
        "nodeId": "SPEC-001",
        "maxHops": 3,
        "mode": "degraded",
        "affected": ["DEC-001", "SPEC-002", "DEC-002"],
        "tests": [],
        "nodes": {
            "id": "DEC-001",
            "kind": "decision",
            "title": "Old",
            "path": "DEC-001.md",
            "hops": 1,
            "from": "SPEC-001",
            "edge": "IMPACTS",
            "direction": "in",
            "confidence": 0.4,
            "stub": False,
            "evidence": [{"kind": "relation", "path": "DEC-001.md", "line": 3}],
        },
        "decisions": [
            {"id": "DEC-001", "title": "Old", "via": "direct"},
            {"id": "DEC-002", "title": "New", "via": "supersedes"},
        ],
    }


@pytest.mark.parametrize(
    ("target", "reached"),
    [
        ("execute", ["SPEC-001", "SPEC-003", "DEC-001"]),
        ("src/run.py:Runner.execute", ["SPEC-001", "SPEC-003", "DEC-001"]),
        ("src/run.py", ["SPEC-001", "SPEC-003", "DEC-001"]),
        ("idle()", ["SPEC-003"]),
        ("spec-4", ["SPEC-002"]),
        ("DEC-002.md", ["DEC-001", "SPEC-001"]),
    ],
)
def test_impact_from_a_function_a_path_or_a_stub(tree, target, reached):
    assert [
        node["id"] for node in tree.add(CHAIN).json("impact", target, "--max-hops", 2)["nodes"]
    ] == reached


def test_wrong_calls_of_impact(tree):
    tree.add(CHAIN + "    == b.py\n    # implements SPEC-001\n    def execute(): ...\n")
    assert "Did you mean DEC-001" in tree.run("impact", "DCE-001", status=2).stderr
    assert "b.py:execute" in tree.run("impact", "execute", status=2).stderr
    assert "1 to 10" in tree.run("impact", "SPEC-001", "--max-hops", 11, status=2).stderr


def test_titles_stay_text_in_diagrams(tree):
    title = 'a"] --> b; <i>&amp; `c` \\N %%'
    tree.write("SPEC-001.md", f"---\ntitle: {json.dumps(title)}\n---\n")
    label = tree.run("graph").stdout.splitlines()[1].removeprefix('  n0["SPEC-001<br>').removesuffix('"]')
    assert not set(label) & set('"<>[]`%\\&')
    assert r'a\"] --> b; <i>&amp;amp; `c` \\N %%"' in tree.run("graph", "--format", "dot").stdout
    assert nodes(tree)["SPEC-001"]["title"] == title


def test_feedback_steps_and_clamps(tree):
    tree.write("SPEC-001.md", "# SPEC-001: One\r\n")
    steps = [
        "test_pass",
        "test_fail",
        "status_change",
        "human_fix",
        "test_fail",
        "test_fail",
        "test_fail",
        "test_fail",
        "test_pass",
    ]
    assert [tree.json("feedback", "SPEC-001", step)["after"] for step in steps] == [
        1,
        0.75,
        0.75,
        0.9,
        0.65,
        0.4,
        0.15,
        0.1,
        0.2,
    ]
    assert tree.read("SPEC-001.md") == "---\r\nconfidence: 0.2\r\n---\r\n\r\n# SPEC-001: One\r\n"
    assert frontmatter.loads(tree.read("SPEC-001.md"))["confidence"] == 0.2


@pytest.mark.parametrize(
    "text",
    [
        "---\nconfidence: high\n---\n",
        "---\nconfidence:\n  level: high\n---\n",
        "+++\na = 1\n+++\n",
        "---\na: [\n---\n",
    ],
)
def test_feedback_leaves_what_it_cannot_read(tree, text):
    tree.write("SPEC-001.md", text)
    tree.run("feedback", "SPEC-001", "test_fail", status=2)
    assert tree.read("SPEC-001.md") == text


def test_a_later_check_sees_that_an_edit_of_another_file_shows_a_prefix_to_be_kept_elsewhere(tree):
    tree.add("== a.md\n[[DEC-001]] [[DEC-002]]\n== b.md\nDEC-003 DEC-004\n== c.md\n== SPEC-001.md\n")
    assert tree.findings() == tree.findings() != []
    tree.write("c.md", "DEC-005\n")
    assert tree.findings() == []
