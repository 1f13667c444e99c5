"""Each well-known fault gets its hint, and its harmless likenesses get none.

A case in `faults/` is a line `## ground`, a line `trigger | insight | resolution`, and its files.
"""

import re
from pathlib import Path

import pytest

from tests.subjects.memory.store import FILE, entry, fill
from uds_lsp.subjects.memory.hints.faults import LANGUAGES, catalogued


def cases_of(name):
    text = (Path(__file__).parent / "faults" / f"{name}.txt").read_text(encoding="utf-8")
    return [case.split("\n", 2) for case in re.split(r"(?m)^## ", text)[1:]]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", [*LANGUAGES, "common"])
def test_a_hint_is_at_the_fault_and_says_which(tree, name, newline):
    expected = []
    for number, (ground, lesson, files) in enumerate(cases_of(name)):
        trigger, insight, resolution = [*lesson.split(" | "), ""][:3]
        own = entry(1, insight=insight, resolution=resolution, triggers=[trigger])
        fill(tree, own, name=f"c{number}/{FILE}")
        files = re.sub(r"(?m)^== ", f"== c{number}/", files)
        marks = tree.add(files).marks[len(expected) :]
        assert marks, ground
        expected += [(*mark, ground) for mark in marks]
        for path in re.findall(r"(?m)^== (.*)", files):
            tree.write(path, tree.read(path).replace("\n", newline))
    lessons = tree.json("memory", "surface", ".")["lessons"]
    found = [(one["file"], one["line"], one["column"], one["text"], one["ground"]) for one in lessons]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize("name", LANGUAGES)
def test_every_fault_has_a_case(name):
    tested = [ground for ground, _, _ in cases_of(name) + cases_of("common")]
    grounds = [one.ground for one in catalogued(name)]
    assert [one for one in grounds if tested.count(one) < grounds.count(one)] == []
