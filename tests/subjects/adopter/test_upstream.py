"""Living beside what upstream's `uds` has installed."""

import json

import pytest

from tests.subjects.adopter.scenarios import (
    BREW,
    ENGLISH,
    LOG,
    RECORD,
    RULE,
    append,
    edited_files,
    project_manifest,
    sha256,
    write_all,
)

FOLDERS = {
    ".codex/skills": "codex",
    ".agent/skills": "antigravity",
    ".antigravity/skills": "antigravity",
    ".clinerules/skills": "cline",
    ".copilot/skills": "copilot",
    ".codeium/windsurf/skills": "windsurf",
    ".config/opencode/skill": "opencode",
    ".gemini/antigravity/skills": "antigravity",
}
COMMANDS = {
    ".cursor/commands/commit.md": "cursor",
    ".gemini/commands/commit.toml": "gemini-cli",
    ".github/prompts/commit.md": "copilot",
    ".opencode/command/commit.md": "opencode",
    ".roo/commands/commit.md": "roo-code",
    ".claude/commands/commit.md": "claude-code",
}
BILINGUAL = ENGLISH.replace("Brews tea.", "Brews tea | 泡茶")
MANIFEST = json.dumps({"version": "6.1.1", "source": "universal-dev-standards", "locale": "ja"})


def standards(tree):
    return sorted(
        name.removeprefix(".standards/") for name in tree.snapshot() if name.startswith(".standards/")
    )


def test_every_skills_folder_of_any_release_holds_installed_files(tree, install):
    project_manifest(tree, "6.1.1", skills={"names": ["brew"], "installations": [{"agent": "codex"}]})
    for folder in FOLDERS:
        write_all(tree, {"brew/SKILL.md": BILINGUAL, ".manifest.json": MANIFEST}, under=f"{folder}/")
    tree.write(
        ".agents/skills/brew/SKILL.md", ENGLISH
    )  # Codex's later folder, which this release left alone.
    assert tree.findings() == []
    install()
    assert all("お茶" in tree.read(f"{folder}/brew/SKILL.md") for folder in FOLDERS)
    assert (tree.read(".agents/skills/brew/SKILL.md"), BREW in tree.snapshot()) == (ENGLISH, False)
    for folder in FOLDERS:
        append(tree, f"{folder}/brew/SKILL.md")
    assert edited_files(tree) == sorted(f"{folder}/brew/SKILL.md" for folder in FOLDERS)


def test_to_knows_those_folders_and_refuses_the_ones_beside_them(tree, install):
    for to in (".codex", ".agent/skills", ".config/opencode/skill", ".codeium/windsurf"):
        install("--to", to)
    folders = {
        name.partition("/brew/")[0] for name in json.loads(tree.read(RECORD))["files"] if "/brew/" in name
    }
    assert folders == {".codex/skills", ".agent/skills", ".config/opencode/skill", ".codeium/windsurf/skills"}
    for to in (".cursor/commands", ".codex/agents"):
        assert "not a folder for skills" in install("--to", to, status=2).stderr


@pytest.mark.parametrize(
    ("chosen", "registered"),
    [(["ai/standards/cups.ai.yaml"], False), (["cups"], False), (["drinking-vessels"], True)],
    ids=["path", "id", "id of another name"],
)
def test_only_the_standards_that_the_manifest_chose_are_installed(tree, source, install, chosen, registered):
    write_all(source, {"ai/standards/urns.ai.yaml": "id: urns\n", "core/cups.md": "# Cups\n"})
    if registered:
        entry = {"id": chosen[0], "source": {"ai": "ai/standards/cups.ai.yaml", "human": "core/cups.md"}}
        source.write("cli/standards-registry.json", json.dumps({"standards": [entry]}))
    project_manifest(tree, format="ai", standards=[*chosen, "ai/options/git/urns.ai.yaml"])
    install()
    assert standards(tree) == ["cups.ai.yaml", "manifest.json"]
    assert "`uds update` deletes" in install("--standards", "both").stderr
    assert standards(tree) == ["cups.ai.yaml", "cups.md", "manifest.json"]
    assert "yours to delete:\n  .standards/cups.md" in install().stderr


async def test_an_edited_command_is_reported_and_restored(tree, editor):
    text = "# Commit\n\nWrite a message.\n"
    hashes = {
        f"{agent}/{name.rpartition('/')[2]}": {"hash": sha256(text)} for name, agent in COMMANDS.items()
    }
    project_manifest(tree, commandHashes=hashes)
    write_all(tree, dict.fromkeys([*COMMANDS, ".cursor/commands/ours.md"], text.replace("\n", "\r\n")))
    tree.commit()
    assert tree.findings() == []
    for name in (*COMMANDS, ".cursor/commands/ours.md"):
        append(tree, name, "Sign it.\r\n")
    found = tree.findings()
    assert [(one["file"], tree.text_of(one)) for one in found] == [
        (name, "Sign it.") for name in sorted(COMMANDS)
    ]
    assert "`uds update --commands`" in found[0]["message"]

    ed, name = await editor(), ".cursor/commands/commit.md"
    assert await ed.problems(name) == [(RULE, "Sign it.")]
    await ed.act("Restore the original", name, "Sign")
    await ed.settles(name, [])
    assert "+Sign it." in tree.read(LOG)

    project_manifest(
        tree, commandHashes=hashes, commands={"installations": [{"agent": "copilot", "level": "user"}]}
    )
    assert edited_files(tree) == []
