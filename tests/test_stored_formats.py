"""What users stored with an earlier release opens whole. stored-0.1.0.txt is as that release wrote it."""

from pathlib import Path

import pytest

from tests.subjects.memory.store import load, mem, numbers

SKILL = ".claude/skills/brew/SKILL.md"


@pytest.fixture
def stored(tree, monkeypatch):
    monkeypatch.setenv("UDS_LSP_TODAY", "2026-06-16")
    tree.write("../company/RFC-001.md", "# RFC-001: Elsewhere\n")
    return tree.add(Path(__file__).with_name("stored-0.1.0.txt").read_text("utf-8"))


def test_the_store_is_read_in_full_and_keeps_every_field_when_written(stored):
    assert stored.findings() == []
    found = {one["id"]: one for one in stored.json("memory", "query", "--archived")["entries"]}
    assert {id: one["state"] for id, one in found.items()} == {
        mem(1): "active",
        mem(2): "retired",
        mem(3): "active",
        mem(4): "retired",
    }
    first = found[mem(1)]
    assert (first["confidence"], first["hit_rate"], first["context"]) == (0.55, 1.0, "A pool: shared sockets")
    assert first["example"] == {"bad": "pool = open()\nos.fork()", "good": "os.fork()"}
    (before,) = load(stored)
    assert stored.json("memory", "add", "--insight", "New", "--category", "workaround")["id"] == mem(5)
    stored.run("memory", "retire", mem(1), status=0)
    archived = load(stored, ".memory/archive/pitfall.yaml")
    assert (numbers(archived), archived[1], stored.findings()) == (
        [2, 1],
        before | {"retired_at": "2026-06-16"},
        [],
    )


def test_every_setting_holds(stored):
    stored.add("== SPEC-001.md\n---\nimpacted_by: [RFC-001, RFC-002]\n---\n== a.draft.md\n[[SPEC-404]]\n")
    (finding,) = stored.findings()
    assert (finding["severity"], stored.text_of(finding)) == ("warn", "RFC-002")
    assert [one["title"] for one in stored.json("impact", "SPEC-001")["decisions"]] == ["Elsewhere", ""]
    surfaced = stored.json("memory", "surface", "--task", "os.fork")
    assert (surfaced["level"], surfaced["total"]) == (3, 1)


def test_the_install_record_still_tells_an_edit_from_an_untouched_file(stored):
    stored.write(SKILL, stored.read(SKILL) + "Mine\n")
    assert [(one["file"], one["rule"]) for one in stored.findings()] == [
        (SKILL, "adopter:must-match-installed-locale")
    ]
    stored.write("../source/skills/brew/SKILL.md", "---\nname: brew\ndescription: Brews tea.\n---\nNew\n")
    stored.write("../source/core/water.md", "# Fresh water\n")
    stored.run("install", "--from", "../source", "--locale", "en", status=0)
    log = stored.read("UDS-CUSTOMIZATION.md")
    assert ("+Mine" in log, "water.md" in log, stored.read(".standards/water.md")) == (
        True,
        False,
        "# Fresh water\n",
    )
