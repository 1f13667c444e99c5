"""Which variant an install takes for a file."""

import json

from tests.subjects.adopter.scenarios import (
    BREW,
    ENGLISH,
    JAPANESE,
    LOG,
    RECORD,
    SOURCES,
    edited_files,
    write_all,
)

VARIANT = "locales/ja/skills/brew/SKILL.md"


def test_install_pairs_the_files_that_coverage_pairs(tree, source, install):
    (source.root / "skills/brew").rename(source.root / "skills/steep")
    write_all(
        source,
        {
            VARIANT: JAPANESE.replace("skills/brew", "skills/steep"),
            "locales/ja/skills/brew/tebiki.md": "---\nsource: skills/steep/guide.md\n---\n# 手引き\n",
            "locales/ja/skills/brew/glossary.md": "# 用語\n",
            "core/urns.ai.yaml": "id: urns\n",
            "locales/ja/ai/standards/urns.ai.yaml": "source: ../../../../core/urns.ai.yaml\nid: 壺\n",
            "locales/ja/core/old-pots.md": "---\nsource: core/pots.md\n---\n# 古い\n",
        },
    )
    install("--locale", "ja")
    paired = {one["path"]: one["variants"]["ja"] for one in source.json("coverage")["files"]}
    assert [name for name, variant in paired.items() if variant["state"] != "missing"] == [
        "core/pots.md",
        "core/urns.ai.yaml",
        "skills/steep/SKILL.md",
        "skills/steep/guide.md",
    ]
    for name, variant in paired.items():
        installed = (
            f".claude/{name}" if name.startswith("skills/") else f".standards/{name.rpartition('/')[2]}"
        )
        taken = name if variant["state"] == "missing" else variant["path"]
        assert tree.read(installed).splitlines()[-1] == source.read(taken).splitlines()[-1]
    skill = [name.rpartition("/")[2] for name in sorted(tree.snapshot()) if "/steep/" in name]
    assert skill == ["SKILL.md", "glossary.md", "guide.md"]
    assert "allowed-tools: Read" in tree.read(".claude/skills/steep/SKILL.md")

    # The rule pairs them too, so with no record it still knows the copies.
    (tree.root / RECORD).unlink()
    tree.write(".uds/lsp.yaml", "roots: [../source]\n")
    assert edited_files(tree) == []


def test_a_drifted_variant_is_named_and_can_give_way_to_the_english(tree, source, install):
    newer = ENGLISH.replace("1.0.0", "2.0.0")
    source.write("skills/brew/SKILL.md", newer)
    warning = "The ja variant of 1 skill has drifted. `--drifted canonical` takes the English:\n  brew\n"
    assert warning in install("--locale", "ja").stderr
    assert "お茶" in tree.read(BREW)
    for options in (["--drifted", "canonical"], []):
        assert "has drifted. The English is taken:\n  brew\n" in install(*options).stderr
        assert (tree.read(BREW), tree.read(".standards/pots.md")) == (
            newer,
            SOURCES["locales/ja/core/pots.md"],
        )
    source.write(VARIANT, JAPANESE.replace("1.0.0", "2.0.0"))
    assert "drifted" not in install("--drifted", "variant").stderr
    assert ("お茶" in tree.read(BREW), LOG in tree.snapshot()) == (True, False)


def test_the_last_locale_holds_until_another_is_asked_for(tree, install):
    install("--locale", "ja")
    before = tree.snapshot()
    assert "locale changes" not in install().stderr
    assert tree.snapshot() == before
    install("--to", ".cursor")
    assert "お茶" in tree.read(".cursor/skills/brew/SKILL.md")
    assert "from ja to en" in install("--locale", "en").stderr
    assert json.loads(tree.read(RECORD))["locale"] == "en"
