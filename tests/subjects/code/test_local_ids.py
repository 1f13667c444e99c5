"""Requirements that code and tests cite, in an editor."""

from tests.harness.services import in_process

PROJECT = """
== docs/SPEC-001.md
# SPEC-001: Login
It is in `src/auth/login.py` and `src/session.py`.
- AC-1: Refuses
- AC-2: Locks
== docs/SPEC-002.md
# SPEC-002: Logout
- AC-1: Forgets
== .kiro/specs/route-search/requirements.md
### Requirement 1
1. WHEN I search THEN it SHALL list routes
== .kiro/specs/route-search/design.md
It changes `src/routes.py`.
== src/routes.py
def older():  # Requirements: 1.1, 2.7
    ...
def listed():  # Requirement 1.1
    ...
== src/auth/login.py
def lock():  # AC-2
    return "AC-1"
== src/session.py
# It forgets the session (AC-1).
== src/loose.py
# AC-2
== tests/test_both.py
# Tests of SPEC-001 and SPEC-002.

def test_ac_1_either(): ...
def test_ac_2_locks(): ...
== tests/logout.test.js
// SPEC-002
it("AC-1: forgets", () => {});
it("SPEC-001:AC-2 holds", () => {});
// AC- is next
== tests/search.test.ts
/**
 * Feature: route-search, Property 1: Some route
 * **Validates: Requirements 1.1**
 */
it("lists", () => {});
"""


async def test_a_bare_local_id_resolves_only_where_the_ties_leave_no_doubt(tree, editor):
    client = await editor(PROJECT)
    for where, places in [
        (("src/auth/login.py", "AC-2"), [("docs/SPEC-001.md", "AC-2")]),
        (("src/auth/login.py", "AC-1"), []),
        (("src/session.py", "AC-1"), []),
        (("src/loose.py", "AC-2"), []),
        (("src/routes.py", "1.1, 2.7"), []),
        (("src/routes.py", "1.1\n"), [(".kiro/specs/route-search/requirements.md", "1")]),
        (("tests/test_both.py", "ac_1"), []),
        (("tests/test_both.py", "ac_2"), [("docs/SPEC-001.md", "AC-2")]),
        (("tests/logout.test.js", "AC-1"), [("docs/SPEC-002.md", "AC-1")]),
        (("tests/logout.test.js", "AC-2"), [("docs/SPEC-001.md", "AC-2")]),
        (("tests/search.test.ts", "1.1"), [(".kiro/specs/route-search/requirements.md", "1")]),
    ]:
        assert await client.definition(*where) == places, where
    assert "SPEC-001:AC-2" in await client.hover("tests/test_both.py", "ac_2")
    citing = [("src/auth/login.py", "AC-2"), ("tests/logout.test.js", "AC-2"), ("tests/test_both.py", "ac_2")]
    assert await client.references("docs/SPEC-001.md", "AC-2") == citing
    found = in_process(tree)("lookup_artifact", nodeId="SPEC-001:AC-2")
    assert found["mentioned_in"] == [name for name, _ in citing]
    labels = await client.labels("tests/logout.test.js", " is next")
    assert sorted(labels) == ["AC-2", "SPEC-001:AC-1", "SPEC-002:AC-1"]

    client.replace("tests/test_both.py", "SPEC-001 and ", "")
    assert await client.definition("tests/test_both.py", "ac_1") == [("docs/SPEC-002.md", "AC-1")]
