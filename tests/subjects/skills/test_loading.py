"""Whether a skill loads, and how grave a fault is in each tool's folder."""

import frontmatter

from tests.subjects.adopter.scenarios import project_manifest


def skill(name, more="", description="Plans trips."):
    return f"---\nname: {name}\ndescription: {description}\n{more}---\n\nGo.\n"


def graded(tree, *arguments):
    return {(one["file"], one["rule"], one["severity"]) for one in tree.findings(*arguments)}


def test_a_frontmatter_that_tools_do_not_see_is_one_finding_and_is_mended(tree):
    tree.add("""
        == skills/blank/SKILL.md

        «---»
        name: blank
        description: Plans.
        ---
        == skills/comment/SKILL.md
        «<!-- Copyright us -->»
        ---
        name: comment
        description: Plans.
        ---
        Go.
        == skills/escaped/SKILL.md
        «\\---»

        name: escaped
        description: Plans.
        \\---
        == skills/dots/SKILL.md
        ---
        name: dots
        description: Plans.
        «...»
        == skills/long/SKILL.md
        ---
        name: long
        description: Plans.
        «----»

        Go.

        ---
        == skills/glued/SKILL.md
        ---
        name: glued
        description: Plans.
        «--- # Glued»
        == skills/indented/SKILL.md
        ---
        name: indented
        description: Plans.
        «  ---»

        Go.
        == skills/sound/SKILL.md
        ---
        name: sound
        description: Shows a frontmatter.
        ---
        ```
        ---
        name: other
        ...
        ```
    """)
    tree.write("skills/crlf/SKILL.md", "# Title\r\n\r\n" + skill("crlf").replace("\n", "\r\n"))
    tree.marks.append(("skills/crlf/SKILL.md", 1, 1, "# Title"))
    found = tree.expect("skill:frontmatter", select="skill")
    assert all("Claude Code, Codex and Copilot" in one["message"] for one in found)
    assert tree.fix("--unsafe-fixes") == []
    for name, data in tree.snapshot().items():
        assert data.startswith(b"---")
        assert frontmatter.loads(data.decode())["name"] == name.split("/")[1]
    assert tree.read("skills/comment/SKILL.md").endswith("---\n<!-- Copyright us -->\nGo.\n")
    assert "\n" not in tree.read("skills/crlf/SKILL.md").replace("\r\n", "")


def test_a_skill_that_is_saved_oddly_gets_one_error_that_names_the_cause(tree):
    causes = {
        "pasted": ("\u200b" + skill("pasted"), "invisible character"),
        "marks": ("\ufeff\ufeff" + skill("marks"), "invisible character"),
        "after": (skill("after").replace("---", "---\u00a0", 1), "invisible character"),
        "capital": (skill("capital").replace("desc", "Desc"), "`Description` means nothing"),
        "colon": (skill("colon").replace("tion: ", "tion："), "full-width colon"),
        "space": (skill("space").replace("tion: ", "tion:\u00a0"), "U+00A0"),
    }
    for name, (text, _) in causes.items():
        tree.write(f"skills/{name}/SKILL.md", text)
    tree.write("tests/fixtures/skills/bad/SKILL.md", "---\nname: a: b\n---\n")
    tree.write("templates/skill/SKILL.md", skill("[TODO: a name]", description="{{What}} it does"))
    errors = [one for one in tree.findings() if one["severity"] != "info"]
    assert [one["file"].split("/")[1] for one in errors] == sorted(causes)
    assert all(causes[one["file"].split("/")[1]][1] in one["message"] for one in errors)
    tree.run("check", "--fix", "skills")
    assert tree.read("skills/pasted/SKILL.md") == skill("pasted")


def test_a_fault_that_only_some_tools_mind_is_an_info_outside_their_folders(tree):
    faults = {
        "unlike": (skill("other"), "name-unlike-folder", {".github": "warn"}),
        "tag": (skill("tag", description="Use for List<T>."), "description-tag", {".github": "warn"}),
        "meta": (skill("meta", "metadata: ours\n"), "invalid-value", {".agents": "error"}),
        "switch": (
            skill("switch", "user-invocable: nope\n"),
            "invalid-value",
            {".claude": "warn", ".github": "warn"},
        ),
        "agent": (skill("agent", "agent: Explore\n"), "invalid-value", {".claude": "warn"}),
        "needs": (skill("needs", f"compatibility: {'x' * 501}\n"), "invalid-value", {}),
        "when": (skill("when", f"when_to_use: {'x' * 1530}\n"), "description", {".claude": "warn"}),
        "inner": (
            skill("inner", description="|\n  One.\n  ---\n  Two."),
            "frontmatter",
            {".agents": "error"},
        ),
        "tools": (skill("tools", "tools: Read\n"), "mistyped-key", {".claude": "warn"}),
        "claude-tea": (skill("claude-tea"), "name", {}),
    }
    expected = set()
    for top in ("plugin", ".claude", ".agents", ".github"):
        for name, (text, rule, raised) in faults.items():
            tree.write(path := f"{top}/skills/{name}/SKILL.md", text)
            expected.add((path, f"skill:{rule}", raised.get(top, "info")))
        tree.write(f"{top}/skills/bom/SKILL.md", "\ufeff" + skill("bom"))
        tree.write(f"{top}/skills/bare/SKILL.md", "---\ndescription: Plans.\n---\n")
    expected.add((".agents/skills/bom/SKILL.md", "skill:frontmatter", "error"))
    expected.add((".github/skills/bare/SKILL.md", "skill:name", "warn"))
    assert graded(tree) == expected
    tree.write(".uds/lsp.yaml", "rules:\n  skill:description-tag: error\n")
    assert {one["severity"] for one in tree.findings("--select", "skill:description-tag")} == {"error"}


def test_values_that_are_not_text_and_keys_that_are_nearly_known(tree):
    tree.add("""
        == skills/404/SKILL.md
        ---
        name: «404»
        description: «[Say what it does]»
        «disable-model-invocaton»: true
        «argumentHint»: city
        «allowed_tools»: Read
        agents: [a]
        mode: fast
        tags: [a]
        version: 1
        ---
        Run `awk '{print «$1»}'`, which costs $5.
        == skills/map/SKILL.md
        ---
        name: «[map]»
        «description»:
          en: Plans.
        ---
        Pass `$1` on, or all of $ARGUMENTS.
        == skills/typo/SKILL.md
        ---
        name: typo
        «descripton»: Plans.
        ---
    """)
    mistyped = ["skill:mistyped-key"]
    kinds = ["skill:name", "skill:description"]
    tree.expect(*kinds, *mistyped * 3, "skill:positional-argument", *kinds, *mistyped)
    left = tree.fix("--unsafe-fixes")
    assert frontmatter.loads(tree.read("skills/404/SKILL.md")).metadata.items() >= {
        ("name", "404"),
        ("description", "[Say what it does]"),
        ("disable-model-invocation", True),
        ("allowed_tools", "Read"),  # Granting tools is left to a person.
    }
    assert not [one for one in left if "typo" in one["file"]]


def test_two_skills_clash_only_where_they_are_loaded_together(tree):
    for folder in ("skills/a", "skills/more/b", "plugins/x/skills/a", ".claude/skills/a", "skills/_template"):
        tree.write(f"{folder}/SKILL.md", skill("a"))
    tree.write("skills/more/a/SKILL.md", "---\ndescription: Plans.\n---\n")
    whole = tree.findings("--select", "skill:duplicate-name")
    assert [one["file"] for one in whole] == [f"skills/{name}/SKILL.md" for name in ("a", "more/a", "more/b")]
    assert tree.findings("skills/a/SKILL.md", "--select", "skill:duplicate-name") == whole[:1]


def test_a_description_that_runs_on_is_one_finding_and_no_fix_cuts_it_short(tree):
    example = '<example>\nContext: Tea\nuser: "Brew"\nnote: hot\n</example>\n'
    meant = f"Use for tea. Examples:\n\n{example}\n{example}"
    text = skill("a", "\nauthor: Us\n", meant.rstrip()).replace("\n", "\r\n")
    tree.write("agents/a.md", text)
    assert [one["line"] for one in tree.findings()] == [3]
    tree.run("check", "--fix", status=1)
    assert tree.snapshot()["agents/a.md"] == text.encode()
    tree.run("check", "--fix", "--unsafe-fixes", status=0)
    keys = frontmatter.loads(tree.read("agents/a.md")).metadata
    assert keys == {"name": "a", "description": meant, "author": "Us"}


def test_agents_and_commands_get_invalid_yaml_unless_an_installer_put_them_there(tree):
    broken = "---\ndescription: Use when: asked\n---\n"
    ours = {
        "agents/a.md",
        ".claude/commands/git/b.md",
        "plugins/x/agents/c.md",
        ".github/prompts/d.prompt.md",
    }
    for name in (*ours, "docs/commands/e.md", ".claude/commands/tdd.md", "skills/a/assets/page.md"):
        tree.write(name, broken)
    project_manifest(tree, commandHashes={"claude-code/tdd.md": {"hash": "sha256:0"}})
    assert {one["file"] for one in tree.findings("--select", "yaml")} == ours
