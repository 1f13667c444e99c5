"""YAML that version 1.2 allows and libyaml rejects, through `check`."""

import os
import shutil

VALID = [
    "a: «&v1.2» one\nb: *v1.2",
    "a: «&名» one\nb: *名",
    "a: |\n  «\t»indented\n  text",
    "a: b\n«\t»\nc:\td\te",
    "«\t»# note\na: b",
    "a:\n-«\t»b",
    "a: [x, «:»symbol]",
    "a: {b\n  c«:» d}",
    '«a: "\\ud83d\\ude00"»',
    'a: "caf«\x80»"',
]


def test_valid_yaml_gets_a_warning_no_fix_and_is_read_to_its_end(tree):
    for number, lines in enumerate(VALID):
        tree.add(f"== skills/s{number}/SKILL.md\n---\n{lines}\nname: «Bad»\ndescription: x\n---\n")
    found = tree.expect(*["yaml:unportable", "skill:name"] * len(VALID))
    assert {(one["severity"], one["fix"]) for one in found} == {("warn", None)}


def test_a_real_error_beside_it_is_the_only_thing_fixed(tree):
    lines = "a: «&v1.2» one\ndescription: «Use when: asked»\nb: *v1.2\nc: «*bold* text»"
    tree.add(f"== skills/s/SKILL.md\n---\n{lines}\n---\n").expect("yaml:unportable", *["yaml:invalid"] * 2)
    assert [one["rule"] for one in tree.fix()] == ["yaml:unportable"]
    fixed = 'a: &v1.2 one\ndescription: "Use when: asked"\nb: *v1.2\nc: "*bold* text"'
    assert tree.read("skills/s/SKILL.md") == f"---\n{fixed}\n---\n"


def test_a_check_that_finds_no_broken_yaml_imports_neither_library(examples):
    examples.fix()
    shutil.rmtree(
        examples.root / "adopter"
    )  # It holds an edited skill, which is compared with a fresh install.
    examples.write("blog/post.md", "---\ntitle: not: ours\n---\n")
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "UDS_LSP_CACHE": str(examples.root.parent)}
    imported = {
        line.rpartition("|")[2].strip() for line in examples.run("check", env=environment).stderr.splitlines()
    }
    assert "yaml" in imported
    assert imported.isdisjoint({"ruamel.yaml", "frontmatter"})
