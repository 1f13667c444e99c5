"""The rows behind the editors' lists of changes and of gaps."""

import os

PROJECT = """
== docs/SPEC-001.md
# SPEC-001 Cart

The total is in `src/cart.py`.

- AC-1: The total has the tax.
- AC-2: An empty cart costs nothing.
== docs/SPEC-002.md
# SPEC-002 Invoice

See `src/pdf.py`.
== docs/SPEC-003.md
# SPEC-003 Report
== docs/SPEC-004.md
---
status: rejected
---
# SPEC-004 Fax
== docs/DEC-001.md
---
title: One currency
impacts: [SPEC-001]
---
== src/tax.py
RATE = 2

def rate():
    return 1
== src/cart.py
from tax import rate

def total():
    return rate()
== src/pdf.py
def render(): pass
== tests/test_cart.py
from cart import total

def test_spec_001_ac_1():
    assert total()
"""


def outline(worklist):
    def lines(rows, lead):
        for row in rows:
            place = f"{row['path']}:{row['line']}" if row["path"] else "no file"
            yield lead + " | ".join(filter(None, [row["label"], row["title"], row["reason"], place]))
            yield from lines(row["rows"], lead + "  ")

    return {section["label"]: list(lines(section["rows"], "")) for section in worklist["sections"]}


async def test_the_changes_with_what_each_row_rests_on(editor):
    ed = await editor(PROJECT)
    tree = ed.tree

    async def changes(**params):
        (found,) = await ed.request("uds/changes", params)
        return found

    assert (await changes())["summary"].startswith("This project is in no git repository")
    tree.git("init", "-q", "-b", "main")
    assert "has no commit yet" in (await changes())["summary"]
    tree.commit()
    # A view asks at any moment, so it must never lock git's index, not even to note a file's new time.
    os.utime(tree.root / "docs/DEC-001.md", (1e9, 1e9))
    index = (tree.root / ".git/index").read_bytes()
    assert (await changes())["summary"].startswith("No saved file differs from HEAD")
    assert (tree.root / ".git/index").read_bytes() == index
    assert "git knows no commit `trunk`" in (await changes(since="trunk"))["summary"]

    tree.write("notes.txt", "Buy tea.\n")
    assert "Looked at 1 file, the paths and names in 5 documents" in (await changes())["summary"]
    (tree.root / "notes.txt").unlink()

    tree.git("switch", "-qc", "work")
    ed.open("src/tax.py")
    ed.replace("src/tax.py", "return 1", "return RATE")
    ed.save("src/tax.py")
    (tree.root / "docs/SPEC-003.md").unlink()
    expected = {
        "Documents to review": [
            "SPEC-003 | no document | its file was deleted | no file",
            "SPEC-001 | Cart | tied to total, which uses rate | docs/SPEC-001.md:1",
            "  called by its test at test_cart.py:4 | tests/test_cart.py:4",
            "  file named at SPEC-001.md:3 | docs/SPEC-001.md:3",
            "DEC-001 | One currency | impacts SPEC-001 | docs/DEC-001.md:1",
            "  relation at DEC-001.md:3 | docs/DEC-001.md:3",
        ],
        "Tests to run": ["test_cart.py | 2 calls from tax.py | tests/test_cart.py:1"],
        "Changed files": [
            "SPEC-003.md | deleted: SPEC-003 | no file",
            "tax.py | changed: rate | src/tax.py:3",
        ],
    }

    async def shown(**params):
        return outline(await changes(**params))

    await ed.eventually(shown, expected)
    tree.commit()
    assert await shown() == {}
    assert await shown(since="main") == expected

    # Each file of a spec's folder counts, and its row leads to it.
    for name in ("spec", "tasks"):
        tree.write(f"specs/005-pay/{name}.md", "# Pay\n")
    tree.write("notes.txt", "Buy tea.\n")

    async def files():
        return (await shown())["Changed files"]

    await ed.eventually(
        files,
        [
            "spec.md | changed: 005-pay | specs/005-pay/spec.md:1",
            "tasks.md | changed: 005-pay | specs/005-pay/tasks.md:1",
            "notes.txt | changed | notes.txt:1",
        ],
    )

    # To delete one of them changes the spec, and to delete the spec tells what still names it.
    tree.write("docs/SPEC-006.md", "---\ndepends_on: [005-pay]\n---\n# SPEC-006 Refund\n")
    tree.commit()

    async def documents():
        return [
            row.partition(" | ")[0] for row in (await shown()).get("Documents to review", ()) if row[0] != " "
        ]

    (tree.root / "specs/005-pay/tasks.md").unlink()
    await ed.eventually(documents, ["005-pay", "SPEC-006"])
    (tree.root / "specs/005-pay/spec.md").unlink()
    await ed.eventually(documents, ["005-pay"])
    assert (await changes())["notes"][-1] == "005-pay is deleted, but is still named in docs/SPEC-006.md."


async def test_the_gaps_and_what_was_looked_at(editor):
    ed = await editor("== README.md\n# Shop\n")

    async def gaps():
        (found,) = await ed.request("uds/gaps", {})
        return found

    async def shown():
        return outline(await gaps())

    assert (await gaps())["summary"].startswith("No spec was found among 1 file.")
    ed.tree.add(PROJECT)
    expected = {
        "No code and no tests": ["SPEC-003 | Report | no code · no tests | docs/SPEC-003.md:1"],
        "No tests": [
            "SPEC-002 | Invoice | code in 1 file · no tests | docs/SPEC-002.md:1",
            "  pdf.py | file named at SPEC-002.md:3 | src/pdf.py:1",
        ],
        "Requirements without tests": [
            "SPEC-001 | Cart | code in 1 file · tests in 1 file · 1 requirement untested | docs/SPEC-001.md:1",
            "  AC-2 | An empty cart costs nothing. | no code · no tests | docs/SPEC-001.md:6",
            "  cart.py | called by its test at test_cart.py:4 | src/cart.py:1",
            "  test_cart.py | test's name at test_cart.py:3 | tests/test_cart.py:3",
        ],
    }
    await ed.eventually(shown, expected)
    found = await gaps()
    assert found["summary"].startswith("Found gaps in 3 of 3 specs.")
    assert found["notes"] == ["Left out: 1 spec no longer in force."]
