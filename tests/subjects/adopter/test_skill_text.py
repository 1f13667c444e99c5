"""The frontmatter that `install` writes for a translated skill."""

import pytest
import yaml
from ruamel.yaml import YAML

from tests.subjects.adopter.scenarios import BREW, append, edited_files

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


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (f"allowed-tools: [Read, {FETCH}]", {"allowed-tools": ["Read", FETCH]}),
        ("a: &v1.2 one\nb: *v1.2", {"a": "one", "b": "one"}),
        ("a:\tone\nb: |\n  \ttwo\nc: 1.5", {"a": "one", "b": "\ttwo\n", "c": 1.5}),
        ("a: =", {"a": "="}),
    ],
)
def test_any_loader_reads_an_english_skill(tree, source, install, written, meant):
    text = f"---\ndescription: Brews tea. # note\n{written}\n---\n# Tea\n"
    source.write(CANONICAL, text)
    install()
    assert installed_keys(tree) == {"description": "Brews tea."} | meant
    assert "# note" in tree.read(BREW)
    assert tree.findings() == []
    tree.write(BREW, text)  # Other installers copy it as it is, which is no edit.
    assert "Edits" not in install().stdout


@pytest.mark.parametrize(
    ("broken", "text", "line"),
    [
        (VARIANT, "---\ndescription: お茶\nを淹れます\ntitle: 茶\n---\n", 3),
        (VARIANT, "---\ndescription: お茶\n# お茶\n\n本文\n", 1),
        (VARIANT, "---\n\n本文です。\n\n---\n続き\n", 3),
        (CANONICAL, "---\ndescription: Brews tea.\ndisallowed-tools Bash\nmodel: small\n---\n", 3),
    ],
)
def test_frontmatter_that_is_read_in_part_gives_the_english(tree, source, install, broken, text, line):
    source.write(broken, text)
    assert f"{broken} cannot be read at line {line}" in install("--locale", "ja").stderr
    assert tree.read(BREW) == source.read(CANONICAL)


def test_a_mended_variant_is_named(tree, source, install):
    source.write(VARIANT, "---\ndescription: お茶: 緑茶\n---\n")
    assert f"{VARIANT}:2 is invalid YAML" in install("--locale", "ja").stderr
    assert installed_keys(tree)["description"] == "お茶: 緑茶"


LIMITS = (
    "disallowed-tools: [Bash]\nuser-invocable: false\ncontext: fork\nmodel: small\nmetadata: {version: 1.10}"
)
HOOKS = "hooks:\n  Stop:\n    - command: ./run.sh"


@pytest.mark.parametrize(
    "japanese",
    [
        HOOKS,
        "Disallowed_Tools: []\nuser-invocable: 'false'\nmodel: large\nmetadata:\n  extra: 1",
        f"model: small\n{HOOKS}\nmodel: large\n{HOOKS}",
        "base: &base {hooks: {Stop: []}, model: large}\n<<: *base",
        f"note: a: b\n{HOOKS}",
        f"? note\n{HOOKS}",
    ],
    ids=["hooks", "other spellings", "repeated", "merged", "broken", "explicit key"],
)
def test_only_text_for_people_comes_from_a_variant(tree, source, install, japanese):
    source.write(CANONICAL, f"---\ndescription: Brews tea.\n{LIMITS}\n---\n")
    source.write(VARIANT, f"---\ndescription: お茶\nsource_version: 1.0.0\n{japanese}\n---\n# お茶\n")
    install("--locale", "ja")
    assert installed_keys(tree) == yaml.safe_load(LIMITS) | {"description": "お茶", "source_version": "1.0.0"}
    assert "1.10" in tree.read(BREW)
    assert tree.read(BREW).endswith("\n---\n# お茶\n")


def test_what_the_first_release_installed_is_not_called_edited(tree):
    tree.write(CANONICAL, f"---\nname: brew\ndescription: Brews tea.\nscope: partial\n{LIMITS}\n---\n")
    tree.write(VARIANT, f"---\ndescription: お茶\nallowed-tools: Bash\n{HOOKS}\n---\n")
    tree.write(BREW, f"---\ndescription: お茶\n{HOOKS}\nname: brew\nscope: partial\n---\n")
    assert edited_files(tree) == []
    append(tree, BREW)
    assert edited_files(tree) == [BREW]
