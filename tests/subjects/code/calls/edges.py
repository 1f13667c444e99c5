"""Scenarios that say in comments what each line calls: `store.save() // -> lib/store.js:Store.save`."""

import json
import re


def drawn(tree, *arguments):
    return json.loads(tree.run("graph", *arguments, "--code", "--format", "json", status=0).stdout)


def pairs(picture, *kinds):
    return {(edge["from"], edge["to"]) for edge in picture["edges"] if edge["edge"] in kinds}


def expect_calls(tree):
    """The files and what they call are the arrows in their comments, one to one."""
    picture = drawn(tree)
    expected = {
        (name, callee if ":" in callee else f"{name}:{callee}")
        for name, content in tree.snapshot().items()
        for listed in re.findall(r"(?://|#) -> (.+)", content.decode())
        for callee in listed.split()
    }
    found = {
        (caller.partition(":")[0], callee) for caller, callee in pairs(picture, "CALLS", "CALLS_INTERFACE")
    }
    assert sorted(found) == sorted(expected)
    return picture
