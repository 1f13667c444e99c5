"""Version numbers, as drift sees them."""

import pytest


@pytest.mark.parametrize(
    ("version", "drifted"), [("3.0.0", True), ("3.0.0-20-beta", True), ("2026-01-05", False)]
)
def test_a_prerelease_is_a_version_and_a_date_is_none(tree, version, drifted):
    tree.write("skills/a/SKILL.md", f"---\nname: a\nversion: {version}\n---\n")
    tree.write(
        "locales/ja/skills/a/SKILL.md",
        "---\nsource: ../../../../skills/a/SKILL.md\nsource_version: 1.0.0\ntranslation_version: 1.0.0\n---\n",
    )
    assert tree.json("coverage")["summary"]["ja"]["drifted"] == drifted
