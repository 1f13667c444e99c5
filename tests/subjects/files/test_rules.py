"""YAML, skills and files as people save them, through `check`."""

import json
import os

import frontmatter
import pytest

SKILL = "skills/trip/SKILL.md"


def skill(tree, lines):
    return tree.add(f"== {SKILL}\n---\n{lines}\n---\n# Trip\n")


@pytest.mark.parametrize(
    ("lines", "key", "value"),
    [
        ("description: «Plans trips. Use when: asked»", "description", "Plans trips. Use when: asked"),
        ("description: x\nargument-hint: «[from] [to]»", "argument-hint", "[from] [to]"),
        ("description: «[UDS] Plans trips» # note", "description", "[UDS] Plans trips"),
        ('description: «"Fast" trips, C:\\x»', "description", '"Fast" trips, C:\\x'),
        ("description: «@trip plans `it`»", "description", "@trip plans `it`"),
        (
            "description: «Plans trips.\n  Use when: asked»\nname: trip",
            "description",
            "Plans trips. Use when: asked",
        ),
    ],
)
def test_text_that_lacks_quotes_gets_them(tree, lines, key, value):
    skill(tree, lines).expect("yaml:invalid")
    assert tree.fix() == []
    assert frontmatter.loads(tree.read(SKILL))[key] == value


@pytest.mark.parametrize(
    "lines",
    [
        "description: Plans\n«trips for you»\nname: trip",
        "description: x\n«description»: y",
        "description: x\ntags: «[a, b»\nname: trip",
        "description: x\ntags: «[a,, b]»",
        'description: «"Plans trips»\nname: trip',
        "description: x\nmeta:\n  a: 1\n «b: 2»",
        "description: x\nmeta:\n«\ta: 1»",
        "description: x\nother: «*nowhere»",
        "description: x\nother: «a: b\n  - c\n  - d»",
        "description: Plans trips\n« allowed-tools: Read»\nname: trip",
        "description: x«\x0c»y",
    ],
)
def test_other_faults_are_pointed_at_and_left_to_a_person(tree, lines):
    [finding] = skill(tree, lines).expect("yaml:invalid")
    assert finding["fix"] is None


@pytest.mark.parametrize(
    ("line", "cause"), [("name:\u00a0trip", "U+00A0"), ("name：trip", "full-width colon")]
)
def test_a_lookalike_separator_is_named(tree, line, cause):
    [finding] = skill(tree, f"description: x\n«{line}»\nmodel: a").expect("yaml:invalid")
    assert cause in finding["message"]


def test_one_bad_key_hides_no_other_finding(tree):
    skill(tree, "argument-hint: «[a] [b]»\nname: «Trip»\ndescription: Plans «—» fast\nmodel: «a: b»")
    tree.expect("yaml:invalid", "skill:name", "canonical:description-must-be-ascii", "yaml:invalid")


def test_a_frontmatter_that_is_never_closed(tree):
    tree.add(f"== {SKILL}\n«---»\ndescription: x\n\n# Trip\n").expect("yaml:invalid")


@pytest.mark.parametrize(
    "text",
    [
        "---\ndescription: >-\n  Plans\n  trips\n---\n",
        "---\ndescription: |+\n  Plans\n\n  trips\n\n---\n",
        '---  \ndescription: "a --- b"\n--- \n',
        "---\ndescription: x # a comment\ncontext: fork\nname: trip\n---",
        "---\ndescription: x\nnote: a\u2028b\x85c\n---\n",
        "---\nbase: &a {x: 1}\ndescription: x\nmore: {<<: *a}\n---\n",
    ],
)
def test_valid_yaml_gives_no_finding(tree, text):
    tree.write(SKILL, text)
    assert tree.findings() == []


def test_values_that_yaml_reads_otherwise_than_meant(tree):
    found = skill(tree, "description: Use when ticket «#12 is open»\nargument-hint: «[city]»").expect(
        "skill:value-misread"
    )
    assert [finding["fix"] for finding in found] == ["unsafe", "safe"]
    assert tree.fix("--unsafe-fixes") == []
    assert frontmatter.loads(tree.read(SKILL)).metadata == {
        "description": "Use when ticket #12 is open",
        "argument-hint": "[city]",
    }


def test_a_description_is_counted_in_characters(tree):
    tree.add(f"""
        == .claude/skills/a/SKILL.md
        ---
        description: {"字" * 1024}
        ---
        == .claude/skills/b/SKILL.md
        ---
        «description»: {"x" * 1025}
        ---
        == skills/c/SKILL.md
        «# No frontmatter»
    """).expect("skill:description")


@pytest.mark.parametrize(
    ("name", "valid"),
    [("a", True), ("a" * 64, True), ("a" * 65, False), ("a--b", False), ("-a", False), ("a_b", False)],
)
def test_skill_names(tree, name, valid):
    assert skill(tree, f"name: {name}\ndescription: x").rules() == [
        "skill:name-unlike-folder" if valid else "skill:name"
    ]


def test_a_sites_other_pages_are_not_ours_to_judge(tree):
    tree.add("""
        == blog/post.md
        ---
        id: intro
        title: a: b
        confidence: 7
        ---
        == v2/post.md
        ---
        id: intro
        ---
        == config.yaml
        a: b: c
        == skills/notes.md
        ---
        title: «a: b»
        ---
        == docs/SPEC-001.md
        ---
        title: «a: b»
        ---
    """).expect("yaml:invalid")
    tree.write("blog/latin.md", b"caf\xe9")
    assert len(tree.findings()) == 2


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "big5", "cp1252"])
def test_another_encoding_gets_a_message_and_is_never_rewritten(tree, encoding):
    data = "---\ndescription: a — b\n---\n".encode(encoding)
    for name in (SKILL, "docs/SPEC-001.md"):
        tree.write(name, data)
    found = tree.fix("--unsafe-fixes")
    assert [(one["rule"], "UTF-8" in one["message"]) for one in found] == [("file:unreadable", True)] * 2
    assert set(tree.snapshot().values()) == {data}


def test_conflict_markers_give_one_clear_error(tree):
    keys = "".join(f"key{number}: 1\n" for number in range(20_000))
    tree.write("x.ai.yaml", f"{keys}<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> other\n")
    [finding] = tree.findings()
    assert (finding["line"], "conflict markers" in finding["message"]) == (20_001, True)


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
}
SPELLINGS = {
    "blank lines first": lambda text: "\n\n" + text,
    "blank lines and comments": lambda text: text.replace("\nstatus:", "\n\n# a note\nstatus:").replace(
        "\nsource:", "\n\n# from\nsource:"
    ),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "wide spacing": lambda text: (
        text.replace("id: ", "id:   ").replace("version: ", "version :  ").replace(", SPEC", " ,SPEC")
    ),
    "capital keys": lambda text: (
        text.replace("\nimpacts:", "\nImpacts:")
        .replace("\ndescription:", "\nDescription:")
        .replace("\nsource_version", "\nSource-Version")
    ),
    "quoted values": lambda text: (
        text.replace("1.0.0\n", "'1.0.0'\n")
        .replace("id: DEC-002", 'id: "DEC-002"')
        .replace("SPEC-003", '"SPEC-003"')
    ),
}


def _results(tree):
    found = [(one["file"], one["rule"], one["fix"]) for one in tree.findings()]
    return sorted(found, key=str), tree.json("graph"), tree.json("coverage")["summary"]


@pytest.mark.parametrize("form", [*FORMS, *SPELLINGS])
def test_files_as_people_save_them_give_the_same_result(examples, form):
    examples.run("check", "--ignore", "adopter")
    expected = _results(examples)
    for name, data in examples.snapshot().items():
        # A translation has the hash of core/refunds.md, which further blank lines rightly change.
        if not name.startswith(("adopter/", "src/", "core/")):
            examples.write(name, (FORMS | SPELLINGS)[form](data.decode()))
    # We read these two forms as well as any other, but the tools that load skills do not.
    if rule := {"blank lines first": "skill:frontmatter", "capital keys": "skill:mistyped-key"}.get(form):
        assert examples.rules("--select", rule)
        examples.write(".uds/lsp.yaml", f"rules:\n  {rule}: off\n")
    assert _results(examples) == expected


@pytest.mark.parametrize("form", FORMS)
def test_a_fix_keeps_the_form_of_the_file(examples, form):
    before = examples.snapshot()
    examples.fix("--unsafe-fixes")
    fixed = {name: data for name, data in examples.snapshot().items() if data != before[name]}
    assert len(fixed) >= 5
    for name, data in before.items():
        examples.write(name, FORMS[form](data.decode()) if name in fixed else data)
    examples.fix("--unsafe-fixes")
    assert {name: examples.read(name) for name in fixed} == {
        name: FORMS[form](data.decode()) for name, data in fixed.items()
    }


def test_roles_hold_in_any_letter_case_and_at_any_depth(tree):
    tree.add("""
        == a/b/Skills/trip/skill.md
        «---»
        description: «旅程»
        ---
        == a/X.AI.YAML
        description: «旅程»
        == a/.opencode/plugins/p/instructions.md
        ---
        description: «旅程»
        ---
        == docs/skill.md
        A page about skills.
    """).expect("skill:file-name", *["canonical:description-must-be-ascii"] * 3)


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_symbolic_links_end_the_walk_and_each_file_is_reported_once(tree):
    skill(tree, "description: a «—» b")
    (tree.root / ".claude").mkdir()
    (tree.root / ".claude/skills").symlink_to("../skills")
    (tree.root / "skills/loop").symlink_to(tree.root)
    (tree.root / "skills/gone.md").symlink_to("nowhere")
    os.mkfifo(tree.root / "skills/pipe.md")
    assert tree.findings(".claude/skills/trip/SKILL.md", SKILL) == tree.expect(
        "canonical:description-must-be-ascii"
    )


@pytest.mark.parametrize("manifest", ["{", "[]", json.dumps({"source": "another-tool", "fileHashes": 3})])
def test_another_tools_manifest_gives_no_finding(tree, manifest):
    tree.write(".claude/skills/.manifest.json", manifest)
    tree.write(".standards/manifest.json", manifest)
    tree.write(".claude/skills/mine/SKILL.md", "---\ndescription: x\n---\n")
    assert tree.findings() == []
