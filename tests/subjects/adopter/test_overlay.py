"""The frontmatter that `install` writes for a translated skill."""

import pytest
import yaml
from ruamel.yaml import YAML

from tests.subjects.adopter.scenarios import BREW

CANONICAL, VARIANT = "skills/brew/SKILL.md", "locales/ja/skills/brew/SKILL.md"
FETCH = "WebFetch(https://x.test/?q=a)"


def installed_keys(tree):
    """Return the frontmatter, on which PyYAML, libyaml and ruamel.yaml must agree."""
    source = tree.read(BREW).split("---\n")[1]
    keys = yaml.safe_load(source)
    assert keys == yaml.load(source, yaml.CSafeLoader) == YAML(typ="safe", pure=True).load(source)
    return keys


@pytest.mark.parametrize(
    ("english", "japanese"),
    [
        (f"allowed-tools: [Read, {FETCH}]", "description: お茶"),
        (f"allowed-tools:\n  - Read\n  - {FETCH}", "{description: お茶}"),
        (f"allowed-tools: [Read, {FETCH}]", f"description:\tお茶 # note\nallowed-tools: [Read, {FETCH}]"),
        (f"allowed-tools: [Read, {FETCH}]", "description: &v1.2 お茶\nargument-hint: *v1.2 # note"),
    ],
)
def test_any_loader_reads_what_is_installed(tree, source, install, english, japanese):
    source.write(CANONICAL, f"---\ndescription: Brews tea.\n{english}\n---\n")
    source.write(VARIANT, f"---\n{japanese}\n---\n# お茶\n")
    assert "may refuse" not in install("--locale", "ja").stderr
    keys = installed_keys(tree)
    assert (keys["description"], keys["allowed-tools"]) == ("お茶", ["Read", FETCH])
    assert ("# note" in tree.read(BREW)) == ("# note" in japanese)
    assert tree.findings() == []
