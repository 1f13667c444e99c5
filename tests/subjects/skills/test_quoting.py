"""The fix that puts a skill's value in quotes."""

import pytest

SKILL = "skills/a/SKILL.md"


@pytest.mark.parametrize("hint", ["&h [city]", "!!seq [city]", "[city, # where\n  day]"])
def test_no_anchor_tag_or_comment_becomes_text(tree, hint):
    tree.write(SKILL, f"---\nname: a\ndescription: &d Use for ticket #12\nargument-hint: {hint}\n---\n")
    assert tree.fix("--unsafe-fixes") == []
    assert f'description: &d "Use for ticket #12"\nargument-hint: {hint}\n' in tree.read(SKILL)
