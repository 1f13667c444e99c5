"""Requirements: how they are read, checked, and used in an editor."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.harness.services import in_process
from uds_lsp.base.errors import UserError

STYLES = """\
# SPEC-001: Login
| Requirement | Criteria |
|---|---|
| REQ-1 | AC-1, AC-2 |
| NFR-P1 | REQ-1 | Answers within a second |

## Requirements
### REQ-1: Passwords
- **AC-1**: A wrong password is refused,
  with a message.

  It names no user.
- [x] AC-2 — `login` locks the account
- AC-1, AC-2 are tested together
- **SHA-256**: is the hash
- **PERF-001**: It is quick
- **REQ-0007**: has a document of its own

### Requirement: Single Sign-On
**AC-3**: A token is enough.
Given one, it opens.

### Audit
**ID**: FR-010

## Notes
AC-4 is yet to come.
- **SEV-1**: is no requirement here
<!--
- AC-5: hidden
-->
```
- AC-6: an example
```
"""


@pytest.mark.parametrize("saved", [STYLES, "\ufeff" + STYLES.replace("\n", "\r\n")], ids=["clean", "windows"])
def test_the_styles_in_which_a_spec_states_requirements(tree, saved):
    tree.write("docs/SPEC-001.md", saved)
    call = in_process(tree.add("== docs/sessions.md\n---\nid: REQ-0007\n---\n"))
    assert call("lookup_artifact", nodeId="SPEC-001")["requirements"] == {
        "NFR-P1": "Answers within a second",
        "REQ-1": "Passwords",
        "AC-1": "A wrong password is refused,",
        "AC-2": "`login` locks the account",
        "PERF-001": "It is quick",
        "single-sign-on": "Single Sign-On",
        "AC-3": "A token is enough.",
        "FR-010": "Audit",
    }
    found = call("lookup_artifact", nodeId="spec-1:ac-01")
    assert (found["id"], found["kind"], found["line"]) == ("SPEC-001:AC-1", "requirement", 9)
    assert found["text"].splitlines() == STYLES.splitlines()[8:12]
    assert call("lookup_artifact", nodeId="docs/SPEC-001.md#Single Sign-On")["line"] == 19
    matches = call("search_artifacts", text="locks")["artifacts"]
    assert [one["id"] for one in matches] == ["SPEC-001:AC-2"]  # It stands for its spec.
    with pytest.raises(UserError, match="SPEC-001 has no requirement `AC-4`"):
        call("lookup_artifact", nodeId="SPEC-001:AC-4")


KIRO = """
== .kiro/specs/search/requirements.md
# Requirements Document
### Requirement 1
**User Story:** As a rider, I want routes.
#### Acceptance Criteria
1. WHEN I search THEN it SHALL list routes
   1. by time
   2. by price
2. WHEN none is found THEN it SHALL say so
3. WHEN I sort THEN it SHALL keep the order
### Requirement 2: Fares
- It has no numbers.
"""


def test_a_citation_of_a_requirement_that_the_spec_lacks(tree):
    tree.add(
        KIRO
        + """\
== .kiro/specs/search/tasks.md
- [ ] 1.7 Search
  - _Requirements: 1.1-1.3, «1.4», 2.5, «3.1»_
== .kiro/specs/crash/bugfix.md
### Current Behavior
1.1 WHEN it is empty THEN it crashes
== docs/SPEC-001.md
- AC-1: One
- AC-2: Two

The scenario below has another.
```gherkin
@AC-3
```
== docs/SPEC-002.md
It states none.
== docs/notes.md
SPEC-001:AC-1, «AC-7» and SPEC-001:AC-02a, SPEC-001:AC-3, SPEC-001:FR-1, SPEC-002:AC-1, SPEC-003:AC-1.
Write `SPEC-001:AC-8` to cite one. AC-9 is bare.
== src/login.js
// [Source: SPEC-001:«AC-9»]
const sample = "SPEC-001:AC-9";
"""
    )
    found = tree.expect("graph:unknown-requirement", select="graph:unknown-requirement")
    assert found[0]["message"].startswith("search has no requirement 1.4.")
    assert list(in_process(tree)("lookup_artifact", nodeId="crash")["requirements"]) == ["1.1"]


PROJECT = (
    KIRO
    + """\
== .kiro/specs/search/tasks.md
- _Requirements: 1.1-1.3_
- _Requirements: 1.2_
== specs/001-pay/spec.md
# Feature Specification: Pay
### User Story 1 - By card (Priority: P1)
## Requirements
- **FR-001**: It MUST take cards.
== specs/001-pay/tasks.md
- [ ] T001 [US1] Take cards (FR-001)
== openspec/specs/cli-list/spec.md
## Requirements
### Requirement: Task Counting
It SHALL count.
== openspec/changes/recount/specs/cli-list/spec.md
## MODIFIED Requirements
### Requirement: Task Counting
== docs/SPEC-001.md
# SPEC-001: Login
## Criteria
### AC-1: Refuses
### AC-2: Locks
After three tries.
== docs/SPEC-002.md
# SPEC-002: Logout
- AC-1: Forgets
- AC-2: Unlike SPEC-001 AC-2, or XSPEC-009 AC-1

It needs AC-1 of SPEC-001. TC-01: AC-1 tests it.
== docs/notes.md
See SPEC-001:AC-2, [[SPEC-001#AC-2]], search:1.2 and cli-list:task-counting. A bare AC-1 means nothing.
"""
)
TASKS, DELTA = ".kiro/specs/search/tasks.md", "openspec/changes/recount/specs/cli-list/spec.md"


async def test_requirements_in_an_editor(editor):
    client = await editor(PROJECT)
    for where, place in [
        (("docs/notes.md", "AC-2"), ("docs/SPEC-001.md", "AC-2")),
        (("docs/notes.md", "SPEC-001"), ("docs/SPEC-001.md", "SPEC-001")),
        (("docs/notes.md", "search"), (".kiro/specs/search/requirements.md", "2")),
        (("docs/notes.md", "task-"), ("openspec/specs/cli-list/spec.md", "Task Counting")),
        (("docs/SPEC-002.md", "AC-2, or"), ("docs/SPEC-001.md", "AC-2")),
        (("docs/SPEC-002.md", "AC-1 of"), ("docs/SPEC-001.md", "AC-1")),
        (("docs/SPEC-002.md", "AC-1 tests"), ("docs/SPEC-002.md", "AC-1")),
        ((TASKS, "1.3"), (".kiro/specs/search/requirements.md", "3")),
        (("specs/001-pay/tasks.md", "US1"), ("specs/001-pay/spec.md", "1")),
        (("specs/001-pay/tasks.md", "FR-001"), ("specs/001-pay/spec.md", "FR-001")),
        ((DELTA, "Counting"), ("openspec/specs/cli-list/spec.md", "Task Counting")),
    ]:
        assert await client.definition(*where) == [place], where
    assert await client.definition("docs/notes.md", "AC-1") == []
    assert await client.definition("docs/SPEC-002.md", "AC-1\n") == []
    hover = await client.hover("docs/notes.md", "AC-2")
    assert "SPEC-001:AC-2" in hover
    assert "After three tries." in hover
    assert await client.references("docs/SPEC-001.md", "AC-2") == [
        ("docs/SPEC-002.md", "AC-2"),
        *[("docs/notes.md", "AC-2")] * 2,
    ]
    assert await client.references(".kiro/specs/search/requirements.md", "2. WHEN") == [
        (TASKS, "-"),
        (TASKS, "1.2"),
        ("docs/notes.md", "1.2"),
    ]
    assert await client.references("openspec/specs/cli-list/spec.md", "Counting") == [
        ("docs/notes.md", "task-counting"),
        (DELTA, "Task Counting"),
    ]

    def names(symbols):
        return [name for one in symbols or () for name in (one.name, *names(getattr(one, "children", ())))]

    document = client.document(".kiro/specs/search/requirements.md")
    outline = await client.request("textDocument/documentSymbol", text_document=document)
    assert [name.split()[0] for name in names(outline)] == ["search", "1", "1.1", "1.2", "1.3", "2"]
    found = await client.request("workspace/symbol", query="SPEC-001:lock")
    assert [one.name.split()[0] for one in found] == ["SPEC-001:AC-2"]

    assert ":" in client.server.completion_provider.trigger_characters
    for name, typed, labels in [
        ("docs/notes.md", "Related:", []),
        ("docs/notes.md", "See SPEC-001:", ["AC-1", "AC-2"]),
        ("docs/notes.md", "See SPEC-001:AC-1, AC-", ["AC-2"]),
        ("docs/notes.md", "See cli-list:count", ["task-counting"]),
        ("docs/notes.md", "search:", []),
        ("specs/001-pay/tasks.md", "- [ ] T002 FR-", ["FR-001"]),
        (TASKS, "- _Requirements: 1.1, 1.", ["1.2", "1.3"]),
        (DELTA, "### Requirement: ", ["Task Counting"]),
    ]:
        client.change(name, f"Text\n\n{typed}\n")
        assert await client.labels(name, _end_of(client, name)) == labels, typed

    client.replace("docs/SPEC-001.md", "AC-1: Refuses", "AC-5: Refuses")
    client.change("docs/notes.md", "SPEC-001:AC-1 and SPEC-001:AC-2\n")
    await client.settles("docs/notes.md", [("graph:unknown-requirement", "AC-1")])
    assert "Change to AC-5 Refuses" in await client.titles("docs/notes.md", "AC-1")
    client.replace("docs/SPEC-001.md", "AC-5", "AC-1")
    await client.settles("docs/notes.md", [])


def _end_of(client, name):
    """Mark the end of a file's last line, and return the mark."""
    client.change(name, client.text(name).removesuffix("\n") + " ¶\n")
    return " ¶"


async def test_a_rename_carries_qualified_ids_and_refuses_requirements_and_folders(editor):
    client = await editor(
        """
        == specs/login/spec.md
        ---
        id: SPEC-001
        ---
        - AC-1: Refuses
        == specs/login/plan.md
        # SPEC-001: Plan
        == specs/pay/spec.md
        # Pay
        - FR-1: Takes cards
        == pay.py
        # implements pay
        url = "pay:FR-1"  # pay:FR-1, but we pay:nothing
        == notes.md
        SPEC-001:AC-1, [[SPEC-001:AC-1]], [[SPEC-001#AC-1]], login:AC-1 and [[pay]]
        """
    )
    for needle, reason in [("AC-1", "is a requirement"), ("pay", "named by its folder")]:
        with pytest.raises(JsonRpcException, match=reason):
            await client.rename("AC-2", "notes.md", needle)
    await client.rename("SPEC-007", "notes.md", "SPEC-001")
    assert client.text("notes.md").startswith(
        "SPEC-007:AC-1, [[SPEC-007:AC-1]], [[SPEC-007#AC-1]], login:AC-1"
    )
    assert client.text("specs/login/plan.md") == "# SPEC-007: Plan\n"
    await client.eventually(lambda: client.definition("notes.md", "AC-1"), [("specs/login/spec.md", "AC-1")])

    files = [types.FileRename(client.uri("specs/pay"), client.uri("specs/002-pay"))]
    client.apply(await client.request("workspace/willRenameFiles", files=files))
    assert client.text("notes.md").endswith("[[002-pay]]\n")
    assert (
        client.text("pay.py")
        == '# implements 002-pay\nurl = "pay:FR-1"  # 002-pay:FR-1, but we pay:nothing\n'
    )


@pytest.mark.corpus
def test_the_requirements_of_real_repositories(corpus):
    def stated(tree):
        call = in_process(tree)
        nodes = [node for node in tree.json("graph")["nodes"] if node["kind"] in ("spec", "document")]
        found = (call("lookup_artifact", nodeId=node["path"]) for node in nodes if node["path"])
        assert tree.findings("--select", "graph:unknown-requirement") == []
        return [list(one.get("requirements", ())) for one in found]

    openspec = stated(corpus("openspec"))
    assert (len(openspec), sum(map(len, openspec))) == (36, 251)
    assert sum(local.startswith("AC-") for spec in stated(corpus("uds")) for local in spec) == 599
