"""Real installs, and installing the real UDS."""

import json

import frontmatter
import pytest
from lsprotocol import types

from tests.subjects.adopter.scenarios import LOG, RULE, append, edited_files

pytestmark = pytest.mark.corpus
INSTALLS = ["adopter-en", "adopter-zh-tw", "dev-autopilot"]
# Only the first has a recorded hash in every install that has any.
TDD, BDD = (f".claude/skills/{name}-assistant/SKILL.md" for name in ("tdd", "bdd"))


def edited_skills(tree):
    return [name for name in edited_files(tree) if not name.startswith(".standards/")]


@pytest.mark.parametrize("name", INSTALLS)
@pytest.mark.parametrize("hashes", [True, False])
def test_only_an_edited_skill_is_reported(corpus, name, hashes):
    tree = corpus(name)
    if not hashes:
        manifest = json.loads(tree.read(".standards/manifest.json"))
        tree.write(".standards/manifest.json", json.dumps(manifest | {"skillHashes": {}}))
    standards = edited_files(tree)
    assert edited_skills(tree) == []
    assert len(standards) == (4 if name == "dev-autopilot" else 0)  # It did edit those.
    for path, content in tree.snapshot().items():
        tree.write(path, content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert edited_files(tree) == standards
    append(tree, TDD)
    assert edited_skills(tree) == [TDD]
    assert [tree.text_of(found) for found in tree.findings(TDD)] == ["Serve with lemon."]
    tree.write(BDD, tree.read(BDD).replace("allowed-tools: ", "allowed-tools: WebFetch, "))
    assert edited_skills(tree) == [BDD, TDD]


@pytest.mark.parametrize("name", INSTALLS)
def test_a_newer_tree_at_hand_blames_no_skill(corpus, name):
    corpus("uds")
    tree = corpus(name)
    tree.write(".uds/lsp.yaml", "roots: [../uds]\n")
    assert edited_skills(tree) == []


@pytest.mark.parametrize("name", ["adopter-en", "adopter-zh-tw", "uds"])
def test_untouched_copies_give_no_file_or_language_finding(corpus, name):
    found = corpus(name).findings("--ignore", "graph")
    assert [
        one for one in found if one["file"].startswith((".claude/skills", ".gemini/skills", ".stand"))
    ] == []


@pytest.mark.parametrize("locale", ["en", "zh-TW", "zh-CN", "ja"])
def test_a_fresh_install_is_clean(corpus, tree, locale):
    uds = corpus("uds")
    tree.run("install", "--from", uds.root, "--locale", locale, status=0)
    assert tree.findings() == []
    canonicals = sorted(uds.root.glob("skills/*/SKILL.md"))
    assert len(canonicals) == 55
    for path in canonicals:
        canonical = frontmatter.load(path)
        installed = frontmatter.load(tree.root / ".claude" / path.relative_to(uds.root))
        for key in ("name", "allowed-tools", "disable-model-invocation"):
            assert installed.get(key) == canonical.get(key)
        assert (installed.content == canonical.content) == (locale in ("en", "ja"))


def test_installing_over_an_old_install_keeps_its_own_skills_and_its_edits(corpus):
    uds, tree = corpus("uds"), corpus("dev-autopilot")

    def own():
        folders = (".claude/skills/plan/", ".claude/skills/orchestrate/")
        return {name: content for name, content in tree.snapshot().items() if name.startswith(folders)}

    before = own()
    append(tree, BDD)
    for _ in range(2):
        done = tree.run("install", "--from", uds.root, "--locale", "zh-TW", status=0)
        assert done.stderr.count("is your own, so") == 2
        assert own() == before
        assert edited_files(tree) == []
    assert tree.read(LOG).count("+Serve with lemon.") == 1
    assert tree.read(LOG).count("\n## .claude/") == 1


async def test_a_released_text_is_restored_from_git_with_no_recorded_hash(corpus, editor):
    tree = corpus("adopter-en")
    installed = tree.read(BDD)
    tree.commit()
    append(tree, BDD)
    tree.commit()
    ed = await editor(on=tree)
    (found,) = await ed.diagnostics(BDD)
    assert (found.code, found.severity) == (RULE, types.DiagnosticSeverity.Warning)
    await ed.act("Restore the original", BDD, "Serve with lemon")
    await ed.settles(BDD, [])
    assert ed.text(BDD) == installed
