"""From code, through its callers and the evidence, to specs and tests."""

import pytest
from lsprotocol import types

from tests.harness.services import in_process

SHOP = """
== docs/specs/SPEC-001-cart.md
# SPEC-001 Cart

The total is in `src/cart.js`, and see `src/tax.js:rate`. Examples such as `src/log.js` and
`src/<name>.js` mean nothing, nor does `other/repo#src/log.js`. Run `check.sh` first.

- AC-1: The total has the tax.
== docs/specs/SPEC-002-invoice.md
---
implements: [cli/src/billing/]
---
# SPEC-002 Invoice
== docs/specs/SPEC-003-report.md
# SPEC-003 Report
== docs/specs/SPEC-004-export.md
# SPEC-004 Export
== docs/DEC-001.md
---
impacts: [SPEC-001]
---
== check.sh
== cli/src/money.js
export function round(n) { return n }
export function unused() {}
== cli/src/tax.js
import { round } from './money.js';
export function rate() { return round(2) }
export function zone() {
  return 'EU';
}
== cli/src/cart.js
import { rate } from './tax.js';
export function total() { return rate() }
== cli/src/report.js
import { total } from './cart.js';
// See docs/specs/SPEC-003-report.md
export function report() { return total() }

export function footer() {
  return 'SPEC-004';
}
== cli/src/billing/pdf.js
export function render() {}
== cli/src/csv.js
export function toCsv() {}
== cli/src/log.js
export function log() {}
== cli/scripts/once.js
function round() {}
== cli/tests/csv.test.js
import { toCsv } from '../src/csv.js';
describe('SPEC-004: export', () => { it('writes', () => { toCsv() }) });
== cli/tests/cart.test.js
import { total } from '../src/cart.js';
it('adds', () => { total() });
"""


def evidence(result, id):
    node = next(node for node in result["nodes"] if node["id"] == id)
    return [(one["kind"], one["path"], one["line"]) for one in node["evidence"]]


def test_each_kind_of_evidence_ties_and_says_where_it_is(tree):
    call = in_process(tree.add(SHOP))
    for target, spec, first in [
        ("cli/src/cart.js", "SPEC-001", ("path", "docs/specs/SPEC-001-cart.md", 3)),
        ("rate", "SPEC-001", ("symbol", "docs/specs/SPEC-001-cart.md", 3)),
        ("cli/src/billing", "SPEC-002", ("folder", "docs/specs/SPEC-002-invoice.md", 2)),
        ("cli/src/report.js:3", "SPEC-003", ("comment", "cli/src/report.js", 2)),
        ("toCsv()", "SPEC-004", ("test-call", "cli/tests/csv.test.js", 2)),
    ]:
        result = call("impact_analysis", nodeId=target)
        assert (result["affected"][0], evidence(result, spec)[0]) == (spec, first)
    for target in ("log", "zone", "footer", "check.sh"):
        result = call("impact_analysis", nodeId=target)
        assert result["affected"] == []
        assert "the paths and names in 5 documents" in result["notes"][0]
    result = call("impact_analysis", nodeId="SPEC-004")
    assert [node["id"] for node in result["nodes"]] == ["cli/src/csv.js:toCsv"]
    assert result["tests"] == ["cli/tests/csv.test.js"]


def test_a_change_climbs_to_the_nearest_tie(tree):
    result = tree.add(SHOP).json("impact", "round")
    assert (result["affected"], result["tests"]) == (["SPEC-001", "DEC-001"], ["cli/tests/cart.test.js"])
    assert result["nodes"][0]["chain"] == ["cli/src/money.js:round", "cli/src/tax.js:rate", "SPEC-001"]
    assert result["decisions"][0]["id"] == "DEC-001"
    assert "and not for cli/scripts/once.js:round" in result["notes"][0]
    tree.commit()
    several = tree.run(
        "impact", "../src/money.js:1", "toCsv", "nowhere", "csv.js", cwd="cli/tests", status=2
    ).stdout
    assert "Did you mean cli/src/csv.js?" in several
    assert "cli/src/money.js:round ← cli/src/tax.js:rate" in several
    assert "implements SPEC-004" in several
    assert "No document, file or function is named `nowhere`" in several


def test_a_helper_that_everything_calls_does_not_answer_with_everything(tree):
    tree.add("== log.py\ndef log(): ...\n")
    for n in range(1, 13):
        tree.add(f"== SPEC-{n}.md\n== m{n}.py\nfrom log import log\n# implements SPEC-{n}\ndef f(): log()\n")
    call = in_process(tree)
    result = call("impact_analysis", nodeId="log")
    assert result["affected"] == []
    assert "widely used. Left out: 12 more documents" in result["notes"][0]
    brief, full = (call("impact_analysis", nodeIds=["."], full=full) for full in (False, True))
    assert (len(brief["affected"]), len(full["affected"])) == (10, 12)


def test_hunks_map_to_functions_and_deleted_files_count(tree):
    tree.add(SHOP).commit()
    assert tree.json("impact", "--since", "HEAD")["notes"] == ["No file differs."]
    tree.write("cli/src/tax.js", tree.read("cli/src/tax.js").replace("'EU'", "'UK'").replace("\n", "\r\n"))
    (tree.root / "cli/src/report.js").unlink()
    (tree.root / "cli/src/billing/pdf.js").unlink()
    tree.write("docs/specs/SPEC-004-export.md", "# SPEC-004 Export | `all` <b>\n")
    assert tree.json("impact", "--since", "HEAD")["affected"] == ["SPEC-004", "SPEC-003", "SPEC-002"]
    tree.commit()
    comment = tree.run("impact", "--since", "HEAD~1", "--format", "markdown", status=0).stdout
    assert "| **SPEC-004** Export \\| " in comment
    assert "<b>" not in comment
    assert "comment at `cli/src/report.js, before the change`" in comment
    assert "- `cli/tests/csv.test.js`" in comment
    assert tree.json("impact", "cli/src/report.js")["affected"] == ["SPEC-003"]


UNCALLED = """
== limits.py
TRIES = 5
class Row:
    a: int
== old.py
def hashed(): ...
== new.py
def hashed(): ...
== login.py
'''Signs in.'''
from limits import (
    TRIES as MOST,
    Row,
)
from old import hashed
# implements SPEC-1
def lock(): return MOST
# implements SPEC-2
def show(row: Row): return row.TRIES  # Not MOST.
# implements SPEC-3
def sign(): return hashed()
== web/rates.ts
export const VAT = 20;
export interface Bill { sum: number }
export default function round() {}
== web/other.ts
export default function round() {}
== web/pay.ts
import * as rates from './rates';
import round, { Bill } from './rates';
// implements SPEC-4
export function pay() { return rates.VAT }
// implements SPEC-5
export function send(bill: Bill) { round() }
== old/limits.js
const MOST = 1;
module.exports = { MOST };
== old/use.js
const { MOST } = require('./limits');
// implements SPEC-6
function most() { return MOST }
== shop/limits.go
package shop
const Most = 5
== shop/cart.go
package shop
// implements SPEC-6
func Add() int { return Most }
== test_login.py
from login import lock
def test_lock(): lock()
"""


def test_a_change_reaches_code_that_does_not_call_it(tree):
    tree.add(UNCALLED + "".join(f"== SPEC-{n}.md\n" for n in range(1, 7))).commit()
    call = in_process(tree)
    for target, specs in [
        ("limits.py:1", {1, 2}),
        ("Row", {2}),
        ("web/rates.ts", {4, 5}),
        ("Bill", {5}),
        ("shop/limits.go", {6}),
        ("old/limits.js", {6}),
    ]:
        assert set(call("impact_analysis", nodeId=target)["affected"]) == {f"SPEC-{n}" for n in specs}
    result = call("impact_analysis", nodeIds=["limits.py", "limits.py:99"])
    assert (result["tests"], result["notes"]) == (["test_login.py"], ["limits.py has no line 99."])
    assert result["nodes"][0]["chain"] == ["limits.py:TRIES", "login.py:lock", "SPEC-1"]
    for path, old, new, affected in [
        ("login.py", "from old", "from new", ["SPEC-3"]),
        ("web/pay.ts", "round, { Bill } from './rates'", "round from './other'", ["SPEC-5"]),
        ("login.py", "Signs in.", "Logs in.", []),
        ("login.py", "    Row,", "    Row,\n    Cell,", []),
        ("old.py", "hashed", "digest", ["SPEC-3"]),
        ("old.py", "", None, ["SPEC-3"]),
    ]:
        text = tree.read(path)
        (tree.root / path).unlink() if new is None else tree.write(path, text.replace(old, new))
        assert in_process(tree)("impact_analysis", since="HEAD")["affected"] == affected, (path, new)
        tree.write(path, text)


def test_an_openspec_change_leads_to_the_spec_that_it_made(tree):
    tree.add("""
        == openspec/specs/cli-list/spec.md
        ### Requirement: Counting
        == openspec/changes/archive/2026-01-01-add-list/proposal.md
        Affected code: `src/list.ts`. No changes to `src/show.ts`.
        == openspec/changes/archive/2026-01-01-add-list/specs/cli-list/spec.md
        ## ADDED Requirements
        == src/list.ts
        == src/show.ts
        """)
    call = in_process(tree)
    assert call("impact_analysis", nodeId="src/list.ts")["affected"] == ["cli-list", "2026-01-01-add-list"]
    assert call("impact_analysis", nodeId="src/show.ts")["affected"] == []


async def test_any_function_has_the_action_and_a_move_updates_the_spec(editor):
    ed = await editor(
        SHOP + "== docs/specs/SPEC-005.md\nTests import `../src/tax.js`, or `../../cli/src/tax.js`.\n"
    )
    await ed.act("Show the impact of round", "cli/src/money.js", "return")
    assert "reaches SPEC-001  Cart" in ed.report()
    params = {"textDocument": {"uri": ed.uri("cli/src/money.js")}, "target": "cli/src/money.js:round"}
    edges = (await ed.request("uds/graph", params))["edges"]
    assert {"from": "cli/src/tax.js:rate", "to": "SPEC-001", "edge": "IMPLEMENTS"} in edges
    assert {"from": "cli/src/tax.js:rate", "to": "cli/src/money.js:round", "edge": "CALLS"} in edges
    moves = {"cli/src/tax.js": "cli/src/vat/rates.js", "cli/src/billing": "lib/billing"}
    files = [{"old_uri": ed.uri(old), "new_uri": ed.uri(new)} for old, new in moves.items()]
    ed.apply(await ed.request("workspace/willRenameFiles", files=[types.FileRename(**one) for one in files]))
    assert "`src/vat/rates.js:rate`" in ed.text("docs/specs/SPEC-001-cart.md")
    assert "`../src/vat/rates.js`, or `../../cli/src/vat/rates.js`" in ed.text("docs/specs/SPEC-005.md")
    assert "implements: [lib/billing/]" in ed.text("docs/specs/SPEC-002-invoice.md")


@pytest.mark.corpus
def test_upstreams_hasher_leads_to_its_spec(corpus):
    tree = corpus("uds")
    corpus("uds-code")  # It unpacks over the other.
    for target in ("computeFileHash", "cli/src/utils/hasher.js"):
        result = tree.json("impact", target)
        assert result["affected"][0] == "SHARED-03"
        assert "cli/tests/unit/utils/hasher.test.js" in result["tests"]


def test_names_that_are_equally_near_are_offered_in_the_same_order_in_every_run(tree):
    tree.write("src/steps.py", "".join(f"def step_{letter}(): ...\n" for letter in "hgfedcba"))
    assert "Did you mean step_a or step_b or step_c?" in tree.run("impact", "step_z", status=2).stderr
