"""`uds-lsp install`: what goes where, in which locale."""

import json
import os

import frontmatter
import pytest

from tests.harness.tree import needs_posix
from tests.subjects.adopter.scenarios import (
    BREW,
    ENGLISH,
    JAPANESE,
    RECORD,
    SOURCES,
    append,
    edited_files,
    folder_manifest,
    project_manifest,
    sha256,
    write_all,
)

VARIANT = "locales/ja/skills/brew/SKILL.md"


def test_it_installs_skills_and_standards_and_records_them(tree, source, install):
    write_all(source, {"skills/shared/README.md": "No skill.\n", "core/README.md": "No standard.\n"})
    done = install()
    expected = {
        BREW: ENGLISH,
        ".claude/skills/brew/guide.md": SOURCES["skills/brew/guide.md"],
        ".claude/skills/pour/SKILL.md": SOURCES["skills/pour/SKILL.md"],
        ".standards/cups.ai.yaml": SOURCES["ai/standards/cups.ai.yaml"],
        ".standards/pots.md": SOURCES["core/pots.md"],
    }
    assert {name: tree.read(name) for name in tree.snapshot() if name != RECORD} == expected
    assert json.loads(tree.read(RECORD)) == {
        "format": 1,
        "locale": "en",
        "standards": "both",
        "files": {name: sha256(text) for name, text in expected.items()},
    }
    assert "2 skills in .claude/skills, 2 standards in .standards" in done.stdout
    assert done.stderr == ""
    assert tree.findings() == []
    append(tree, BREW)
    assert edited_files(tree) == [BREW]


def test_a_missing_variant_falls_back_to_english_with_a_warning(tree, install):
    warnings = install("--locale", "ja").stderr
    assert "お湯を沸かします" in tree.read(BREW)
    assert tree.read(".standards/pots.md") == SOURCES["locales/ja/core/pots.md"]
    assert tree.read(".claude/skills/pour/SKILL.md") == SOURCES["skills/pour/SKILL.md"]
    (line,) = warnings.splitlines()
    assert "1 skill, 1 companion file and 1 standard, falling back to English: pour." in line
    assert install("--verbose").stderr.endswith(": pour, brew/guide.md, cups.ai.yaml.\n")
    assert tree.findings() == []
    assert "brew, pour" in install("--locale", "ko").stderr
    assert tree.read(BREW) == ENGLISH


@pytest.mark.parametrize(
    "variant",
    [
        JAPANESE,
        "\ufeff" + JAPANESE.replace("\n", "\r\n"),
        JAPANESE.replace(
            "name: お茶\n", "allowed-tools:\n  - Bash\ndisable-model-invocation: false\nname:\n"
        ),
        "---\n{name: お茶, description: お茶を淹れます。, argument-hint: '[茶葉]'}\n---\n",
    ],
    ids=["plain", "bom and crlf", "other values", "flow"],
)
def test_a_variant_keeps_the_keys_that_tools_act_on(tree, source, install, variant):
    source.write(VARIANT, variant)
    install("--locale", "ja")
    skill = frontmatter.loads(tree.read(BREW))
    assert (skill["name"], skill["allowed-tools"]) == ("brew", "Read, Bash(kettle:*)")
    assert skill["disable-model-invocation"] is True
    assert (skill["description"][:3], skill["argument-hint"]) == ("お茶を", "[茶葉]")


def test_a_variant_gets_a_list_of_tools_and_no_tool_of_its_own(tree, source, install):
    tools = "allowed-tools:\n  - Read\n  - 'Bash(a, b: c)'\n"
    source.write("skills/brew/SKILL.md", ENGLISH.replace("allowed-tools: Read, Bash(kettle:*)\n", tools))
    source.write(VARIANT, "# お茶\n")
    source.write("locales/ja/skills/pour/SKILL.md", f"---\n{tools}description: 注ぎます。\n---\n")
    install("--locale", "ja")
    brew, pour = (frontmatter.loads(tree.read(BREW.replace("brew", name))) for name in ("brew", "pour"))
    assert (brew["allowed-tools"], brew["description"]) == (["Read", "Bash(a, b: c)"], "Brews tea.")
    assert pour.metadata == {"name": "pour", "description": "注ぎます。"}


def test_the_option_comes_before_the_settings_and_those_before_the_environment(tree, install):
    def locale(*options, variable="de_DE.UTF-8"):
        install(*options, env=os.environ | {"UDS_LOCALE": variable})
        return json.loads(tree.read(RECORD))["locale"]

    assert locale(variable="") == "en"
    assert locale() == "de-DE"
    tree.write(".uds/install.yaml", "\ufeff# Ours\r\nLocale: no\r\n")
    assert locale() == "no"
    assert locale("--locale", "ZH-tw") == "zh-TW"
    assert "from zh-TW to no" in install().stderr


@pytest.mark.parametrize(("folder", "tag"), [("ja", "ja-JP"), ("zh_tw", "zh-TW"), ("zh-TW", "zh-Hant")])
def test_a_tag_finds_its_folder_however_either_is_spelled(tree, source, install, folder, tag):
    (source.root / "locales/ja").rename(source.root / "locales" / folder)
    install("--locale", tag)
    assert "お茶" in tree.read(BREW)


def test_installing_again_changes_nothing_even_after_conversion_to_crlf(tree, install):
    install("--locale", "ja")
    for name in tree.snapshot():
        tree.write(name, tree.read(name).replace("\n", "\r\n"))
    before = tree.snapshot()
    assert "0 files written" in install("--locale", "ja").stdout
    assert tree.snapshot() == before
    install("--locale", "en")
    assert tree.read(BREW) == ENGLISH.replace("\n", "\r\n")


def test_a_dry_run_writes_nothing(tree, install):
    assert "5 files would be written" in install("--dry-run").stdout
    assert tree.snapshot() == {}


@pytest.mark.parametrize(
    ("to", "skill", "with_standards"),
    [
        ("new/app", f"new/app/{BREW}", True),
        ("app/.cursor/skills/", "app/.cursor/skills/brew/SKILL.md", False),
        (".gemini", ".gemini/skills/brew/SKILL.md", False),
    ],
)
def test_to_names_a_project_or_a_tools_folder(tree, install, to, skill, with_standards):
    install("--to", to)
    assert tree.read(skill) == ENGLISH
    assert any(".standards" in name for name in tree.snapshot()) == with_standards
    append(tree, skill)
    assert edited_files(tree) == [skill]


def test_a_later_install_renews_the_folders_and_the_standards_chosen_before(tree, install):
    install("--to", ".cursor/skills", "--standards", "ai")
    install("--locale", "ja")
    assert "お茶" in tree.read(".cursor/skills/brew/SKILL.md")
    assert [name for name in tree.snapshot() if name.startswith((".claude", ".standards"))] == [
        ".standards/cups.ai.yaml"
    ]


def test_upstreams_manifests_stay_true_and_only_chosen_options_are_renewed(tree, source, install):
    squash = ".standards/options/squash.ai.yaml"
    write_all(source, {f"ai/options/git/{name}.ai.yaml": f"id: {name}\n" for name in ("squash", "rebase")})
    write_all(tree, {BREW: "Old.\n", squash: "id: old\n"})
    folder_manifest(tree, locale="en")
    fields = {"format": "ai", "skills": {"names": ["brew"]}, "unknown": ["茶", 1.5]}
    inner = ".claude/skills/.manifest.json"
    project_manifest(tree, recorded={name: tree.read(name) for name in (BREW, squash, inner)}, **fields)
    install("--locale", "ja")
    manifest = json.loads(tree.read(".standards/manifest.json"))
    assert manifest["fileHashes"] == {squash: {"hash": sha256("id: squash\n"), "size": 11}}
    hashes = [entry["hash"] for entry in manifest["skillHashes"].values()]
    assert hashes == [sha256(tree.read(name)) for name in (BREW, inner)]
    assert (manifest["unknown"], manifest["skills"]["locale"]) == (["茶", 1.5], "ja")
    assert json.loads(tree.read(inner))["locale"] == "ja"
    assert not {".standards/options/rebase.ai.yaml", ".standards/pots.md"} & tree.snapshot().keys()


def test_another_tools_manifests_are_not_touched(tree, install):
    theirs = dict.fromkeys((".standards/manifest.json", ".claude/skills/.manifest.json"), '{"locale":"x"}')
    write_all(tree, theirs)
    install("--locale", "ja")
    assert {name: tree.read(name) for name in theirs} == theirs


def test_scripts_and_images_come_along(tree, source, install):
    files = {
        "brew/bin/boil.sh": b"#!/bin/sh\n",
        "brew/leaf.png": b"\x89PNG\r\n\xff",
        "brew/a.ps1": b"\xef\xbb\xbfx",
    }
    write_all(source, files | {"brew/.DS_Store": b"\0"}, under="skills/")
    (source.root / "skills/brew/bin/boil.sh").chmod(0o755)
    install()
    installed = tree.snapshot()
    assert {name: installed[f".claude/skills/{name}"] for name in files} == files
    assert ".claude/skills/brew/.DS_Store" not in installed
    assert os.access(tree.root / ".claude/skills/brew/bin/boil.sh", os.X_OK)
    assert tree.findings() == []
    tree.write(".claude/skills/brew/leaf.png", b"\xffours")
    assert "leaf.png was left as it is" in install().stderr
    assert tree.snapshot()[".claude/skills/brew/leaf.png"] == b"\xffours"


def test_a_file_that_the_tree_dropped_is_named_and_kept(tree, source, install):
    install()
    (source.root / "skills/brew/guide.md").unlink()
    assert "brew/guide.md" in install().stderr
    assert tree.read(".claude/skills/brew/guide.md")


@needs_posix
def test_faults_in_the_tree_are_named_and_block_nothing_else(tree, source, install):
    source.write(VARIANT, JAPANESE.encode("shift_jis"))
    source.write("skills/stir/skill.md", ENGLISH)
    source.write("skills/sip/SKILL.md", "---\ndescription: Use when: thirsty\n---\n")
    source.write("skills/brew/\x1b[31m.md", "")
    warnings = install("--locale", "ja").stderr
    for cause in (
        "not UTF-8",
        "must be named SKILL.md",
        "sip/SKILL.md is installed, but",
        "control character",
    ):
        assert cause in warnings
    assert "\x1b" not in warnings
    assert tree.read(BREW) == ENGLISH


def test_nothing_outside_the_tree_is_read(tree, source, install):
    write_all(tree, {"../private/note.md": "Secret", "../private/SKILL.md": "Secret"})
    source.write(".uds/lsp.yaml", "roots: [../private]\n")
    (source.root / "skills/brew/note.md").symlink_to("../../../private/note.md")
    (source.root / "skills/leak").symlink_to("../../private")
    (source.root / "skills/brew/loop").symlink_to(".")
    assert install().stderr.count("inside the tree") == 3
    assert not any(b"Secret" in content for content in tree.snapshot().values())


@pytest.mark.parametrize(
    ("link", "leads_to", "cause"),
    [(".claude/skills", "../skills", "not copies to replace"), (".standards", "../source/core", "outside")],
)
def test_a_link_never_leads_a_write_to_canonical_files(tree, source, install, link, leads_to, cause):
    write_all(tree, SOURCES)
    (tree.root / link).parent.mkdir(exist_ok=True)
    (tree.root / link).symlink_to(leads_to)
    before = tree.snapshot(), source.snapshot()
    assert cause in install("--locale", "ja", status=2).stderr
    assert (tree.snapshot(), source.snapshot()) == before


def test_a_link_to_another_tools_skills_is_followed(tree, install):
    for folder in (".claude", ".agents/skills"):
        (tree.root / folder).mkdir(parents=True)
    (tree.root / ".claude/skills").symlink_to("../.agents/skills")
    install()
    append(tree, BREW)
    assert edited_files(tree) == [".agents/skills/brew/SKILL.md"]


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({}, ["--from", "nowhere"], "nowhere is not a folder"),
        ({}, ["--from", "."], "nothing to install"),
        ({}, ["--locale", "../../etc"], "not a language tag"),
        ({}, ["--to", ".claude/skills/brew"], "inside an install"),
        ({"file": ""}, ["--to", "file"], "not a folder"),
        ({".claude": ""}, [], "cannot be written"),
        ({".uds/install.yaml": "locale: [ja"}, [], ".uds/install.yaml"),
        ({".uds/install.yaml": "locale: [ja, ko]"}, [], "not a language tag"),
        ({RECORD: "<<<<<<< ours"}, [], "not an install record"),
        ({RECORD: '{"format": 2, "files": []}'}, [], "newer uds-lsp"),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(tree, install, files, options, cause):
    write_all(tree, files)
    before = tree.snapshot()
    assert cause in install(*options, status=2).stderr
    assert tree.snapshot() == before


def test_a_file_that_the_user_added_stays_when_the_tree_gains_one_of_its_name(tree):
    tree.write("../source/skills/a/SKILL.md", "---\ndescription: A skill.\n---\n")
    tree.run("install", "--from", "../source", status=0)
    tree.write(".claude/skills/a/notes.md", "Mine\n")
    tree.write("../source/skills/a/notes.md", "Theirs\n")
    assert "notes.md" in tree.run("install", "--from", "../source", status=0).stderr
    assert (tree.read(".claude/skills/a/notes.md"), tree.findings()) == ("Mine\n", [])
