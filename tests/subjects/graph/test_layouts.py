"""Spec Kit, OpenSpec and Kiro projects, where a spec is a folder."""

import random

import pytest

from tests.harness.services import in_process
from uds_lsp.subjects.graph.export import nodes_around, picture
from uds_lsp.subjects.graph.graph import Graph

LAYOUTS = """
== specs/001-login/spec.md
# Feature Specification: Sign in
**Status**: Draft
- **FR-001**: It MUST ask for a password.
== specs/001-login/plan.md
# Implementation Plan
It builds on [[search]].
== specs/001-login/ADR-001-tokens.md
# ADR-001: Tokens
== specs/002-notes/plan.md
# A plan with no spec
== specs/003-named/spec.md
---
id: SPEC-003
depends_on: [001-login]
---
== specs/003-named/plan.md
# SPEC-003: Plan
== .kiro/specs/search/requirements.md
# Requirements Document
== .kiro/specs/search/design.md
# Design
== .kiro/specs/fix-tests/design.md
# Design comes first
== openspec/specs/cli-list/spec.md
# List Command Specification
== openspec/specs/shop/templates/spec.md
# Mail templates
== openspec/changes/add-sort/proposal.md
## Why
== openspec/changes/add-sort/specs/cli-list/spec.md
## MODIFIED Requirements
== openspec/changes/add-sort/specs/sorting/spec.md
## ADDED Requirements
== openspec/changes/archive/2025-01-13-add-list/specs/cli-list/spec.md
## ADDED Requirements
== packages/web/specs/001-login/spec.md
# Another project's
== test/fixtures/openspec/specs/alpha/spec.md
# What a test runs on
== src/list.py
# implements cli-list
def show(): ...

# implements the rest by hand, and so implements search in part
def other(): ...
"""


def test_a_spec_that_is_a_folder_has_its_name_and_a_change_impacts_what_its_deltas_name(tree):
    graph = tree.add(LAYOUTS).json("graph")
    assert {one["id"]: (one["kind"], one["title"], one["status"], one["stub"]) for one in graph["nodes"]} == {
        "001-login": ("spec", "Another project's", "", False),
        "001-login (specs/001-login/spec.md)": ("spec", "Sign in", "Draft", False),
        "ADR-001": ("decision", "Tokens", "", False),
        "SPEC-003": ("spec", "", "", False),
        "search": ("spec", "", "", False),
        "fix-tests": ("spec", "Design comes first", "", False),
        "cli-list": ("spec", "List Command", "", False),
        "templates": ("spec", "Mail templates", "", False),
        "sorting": ("spec", "", "", True),
        "add-sort": ("decision", "", "proposed", False),
        "2025-01-13-add-list": ("decision", "", "archived", False),
        "src/list.py:show": ("function", "show", "", False),
    }
    assert {(one["from"], one["edge"], one["to"]) for one in graph["edges"]} == {
        ("001-login (specs/001-login/spec.md)", "RELATED", "search"),
        ("SPEC-003", "DEPENDS_ON", "001-login (specs/001-login/spec.md)"),
        ("add-sort", "IMPACTS", "cli-list"),
        ("add-sort", "IMPACTS", "sorting"),
        ("2025-01-13-add-list", "IMPACTS", "cli-list"),
        ("src/list.py:show", "IMPLEMENTS", "cli-list"),
    }
    assert tree.findings("--select", "graph") == []
    call = in_process(tree)
    for target, id in [
        ("openspec/changes/add-sort", "add-sort"),
        (".kiro/specs/search/design.md", "search"),
        ("003-named", "SPEC-003"),
        ("sorting", "sorting"),
    ]:
        assert call("lookup_artifact", nodeId=target)["id"] == id


@pytest.mark.parametrize("seed", range(3))
def test_an_edited_graph_of_folders_equals_a_fresh_one(tree, seed):
    chance = random.Random(seed)
    names = [*tree.add(LAYOUTS).snapshot(), "specs/002-notes/spec.md", "openspec/specs/sorting/spec.md"]
    names = sorted(name for name in names if name.endswith(".md"))
    texts = [
        "# Title\n",
        "# SPEC-003: Title\n",
        "---\nid: SPEC-009\n---\n",
        "[[search]] [[SPEC-009]]\n",
        None,
    ]

    def drawn(project):
        graph = Graph.of(project)
        return picture(graph, nodes_around(graph, None))

    edited = in_process(tree).project
    for _ in range(25):
        drawn(edited)
        name, text = chance.choice(names), chance.choice(texts)
        tree.write(name, text or "")
        if text is None:
            (tree.root / name).unlink()
        edited.refresh([str(tree.root / name)])
        assert drawn(edited) == drawn(in_process(tree).project), (name, text)


def test_edits_while_a_large_graphs_mentions_are_being_filed_leave_it_equal_to_a_fresh_one(tree):
    chance = random.Random(0)

    def write(number):
        links = (f"[[{chance.choice(['SPEC', 'DEC'])}-{chance.randrange(290)}]]" for _ in range(2))
        return tree.write(f"SPEC-{number}.md", " ".join(links))

    def mentions(project):
        graph = Graph.of(project)
        return graph.kept_elsewhere("DEC-1"), graph.kept_elsewhere("SPEC-1"), graph.mentioned

    for number in range(280):
        write(number)
    edited = in_process(tree).project
    assert Graph.of(edited).work_ahead()
    for number in chance.sample(range(290), 90):
        write(number)
        if number % 3 == 0:
            (tree.root / f"SPEC-{number}.md").unlink()
        edited.refresh([str(tree.root / f"SPEC-{number}.md")])
    assert mentions(edited) == mentions(in_process(tree).project)
