"""Users' text stays text in a terminal and in a CI log, and SARIF has what code scanning asks for."""

import json
import os
import re

import pytest

from tests.subjects.memory.store import entry, fill

ODD = "x\x1b[2J\x9b\n  ::error::boo\r::warning::w ##[error]y"
UNQUOTED = "---\ntitle: Tea: green\n---\n"


def assert_inert(text):
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]|##\[", text), text
    assert not re.search(r"(?m)^\s*::(?!\w+ file=[^:]*::)", text), text


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_no_command_lets_a_name_or_a_value_steer(tree):
    quoted = json.dumps(ODD)
    tree.write(f"core/{ODD}3.md", UNQUOTED)
    tree.write(f"docs/SPEC-001-{ODD}.md", f"---\nid: SPEC-001\ntitle: {quoted}\nstatus: {quoted}\n---\n")
    tree.write(f"src/{ODD}.py", "# implements SPEC-001\ndef enter(): login()\n")
    tree.write(f"src/{ODD}2.py", b"# implements SPEC-001 \xff\n")
    tree.write(f"core/{ODD}.md", "# Tea\n")
    tree.write(f"locales/ja/core/{ODD}.md", "# 茶\n")
    fill(
        tree,
        entry(
            1, insight=f"Avoid login: pool {ODD}", context=ODD, tags=[ODD], triggers=["login"], category=ODD
        ),
    )
    tree.write(f".memory/pitfall-{ODD}.yaml", "- id: [\n")
    with_json = [
        "check --show-infos",
        "coverage",
        "impact SPEC-001",
        "graph",
        "memory query pool",
        "memory review",
    ]
    plain = ["check --format github", "check --format sarif", "check --diff", "coverage --format markdown"]
    calls = [words.split() for words in (*with_json, *plain, *(f"{one} --json" for one in with_json))]
    calls += [["check", f"gone{ODD}.md"], ["check", f"--{ODD}"], [ODD], ["impact", ODD], ["explain", ODD]]
    calls += [["memory", "surface", f"src/{ODD}.py", "--level", "3"], ["memory", "retire", "MEM-2026-0001"]]
    for words in calls:
        done = tree.run(*words)
        assert done.stdout or done.stderr, words
        assert_inert(done.stdout + done.stderr)
    assert f"core/{ODD}3.md" in [one["file"] for one in tree.findings()]
    tree.write("../fix.patch", tree.run("check", "--diff").stdout)
    tree.git("apply", "../fix.patch")
    assert tree.read(f"core/{ODD}3.md") != UNQUOTED
    tree.write(f"core/{ODD}3.md", UNQUOTED)
    assert_inert(tree.run("check", "--fix").stdout)


def test_a_patch_goes_without_the_lines_that_would_steer(tree):
    tree.write("core/near.md", UNQUOTED + "::error::boo\n")
    tree.write("core/on.md", UNQUOTED.replace("green", "##[error]"))
    done = tree.run("check", "--diff", status=1)
    assert_inert(done.stdout)
    assert done.stderr.startswith("core/on.md is left out")
    tree.write("../fix.patch", done.stdout)
    tree.git("apply", "../fix.patch")
    assert [one["file"] for one in tree.findings()] == ["core/on.md"]


def test_sarif_describes_each_rule_and_keeps_an_alert_through_edits_elsewhere(tree):
    def run():
        return json.loads(tree.run("check", "--format", "sarif").stdout)["runs"][0]

    def fingerprints():
        return [one["partialFingerprints"]["primaryLocationLineHash"] for one in run()["results"]]

    for rule in run()["tool"]["driver"]["rules"]:
        assert all(0 < len(rule[name]["text"]) <= 1024 for name in ("shortDescription", "fullDescription"))
        assert rule["help"]["text"]
    twice = ("SPEC-404\n" + "word " * 30 + "\n") * 2
    tree.write("docs/SPEC-001.md", "# SPEC-001\n" + twice.replace("SPEC-404", "[[SPEC-404]]"))
    before = fingerprints()
    assert [one.partition(":")[2] for one in before] == ["1", "2"]
    tree.write(
        "docs/SPEC-001.md", tree.read("docs/SPEC-001.md").replace("\n", "\n\nNew.\n", 1).replace("\n", "\r\n")
    )
    assert fingerprints() == before
