"""The keys of a variant: which are the document's own, and which tell of the translation."""

import hashlib

import yaml

STANDARD = "ai/standards/fares.ai.yaml"
TRACING = "source: ../../../../skills/a/SKILL.md\nsource_version: 1.0.0\ntranslation_version: 1.0.0"


async def test_a_standard_keeps_its_own_status_and_its_first_hash_is_sha_256(editor):
    text = "id: fares\nversion: 1.0.0\nstatus: Active\n"
    ed = await editor(f"== {STANDARD}\n‸{text}== locales/ja/README.md\n")
    await ed.act("Create the ja variant")
    ed.save_all()
    name = f"locales/ja/{STANDARD}"
    keys = yaml.safe_load(ed.tree.read(name))
    assert (keys["status"], keys["translation_status"]) == ("Active", "needs-review")
    assert keys["source_hash"] == hashlib.sha256(text.rstrip().encode()).hexdigest()[:12]
    assert ed.tree.json("coverage")["summary"]["ja"]["drifted"] == 1
    await ed.act("Mark as synced", name, "id")
    ed.save_all()
    keys = yaml.safe_load(ed.tree.read(name))
    assert (keys["status"], keys["translation_status"]) == ("Active", "current")
    assert ed.tree.json("coverage")["summary"]["ja"]["current"] == 1


def test_a_version_under_metadata_is_read(tree):
    tree.add(
        "== skills/a/SKILL.md\n---\ndescription: x\nmetadata: {version: '2.0'}\n---\n"
        f"== locales/ja/skills/a/SKILL.md\n---\ndescription: お茶\n{TRACING.replace('1.0.0', '«1.0.0»', 1)}\n---\n"
    ).expect("translation-drift-warn")


def test_a_variant_that_differs_in_more_than_text_is_reported(tree):
    english = "allowed-tools: Read\ndisallowed-tools: Bash\nmodel: small\ncontext: fork\nlicense: MIT"
    japanese = "«hooks»: {Stop: []}\n«model»: large\nlicense: 'MIT'\nargument-hint: 茶葉\nstatus: current"
    found = tree.add(
        f"== skills/a/SKILL.md\n---\ndescription: x\nversion: 1.0.0\n{english}\n---\n"
        f"== locales/ja/skills/a/SKILL.md\n«---»\ndescription: お茶\n{japanese}\n{TRACING}\n---\n"
    ).expect("locale:keys-must-match-canonical")
    assert found[0]["message"].endswith("`disallowed-tools`, `context`.")
