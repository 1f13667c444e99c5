"""Seeded trials on real translations: is exactly the section that was deleted or edited named?"""

import random
import re

import pytest

from uds_lsp.syntax.markdown import Markdown

pytestmark = pytest.mark.corpus


def headings(text):
    return list(Markdown(text).headings())


def test_exactly_the_deleted_or_edited_section_is_named(corpus):
    wrong = failed_trials(corpus("uds"), 200) | failed_trials(corpus("ecc"), 300)
    print(len(wrong), "of 500 are wrong:", *wrong.items(), sep="\n")
    assert len(wrong) <= 10


def failed_trials(tree, trials):
    chance = random.Random(14)
    whole = {}
    translated = tree.json("coverage", "--state", "current,drifted")["files"]
    for row in sorted(translated, key=lambda row: row["path"]):
        locale, variant = chance.choice(sorted(row["variants"].items()))
        if row["path"].endswith(".md"):
            levels = [
                [one.level for one in headings(tree.read(path))] for path in (row["path"], variant["path"])
            ]
            if levels[0] == levels[1] and len(levels[0]) > 2:
                whole[row["path"]] = locale, variant["path"]
    chosen = chance.sample(sorted(whole), trials)
    tree.commit()
    expected = {}
    for number, canonical in enumerate(chosen):
        kind, path = ("missing", whole[canonical][1]) if number % 2 else ("changed", canonical)
        text = tree.read(path)
        starts = [one.span.start for one in headings(text)] + [len(text)]
        at = chance.randrange(1, len(starts) - 1)
        expected[canonical] = {"missing": [], "changed": [], kind: [headings(tree.read(canonical))[at].text]}
        edited = re.sub(
            "\n", "\n\nThis now holds for everyone.\n", text[starts[at] : starts[at + 1]], count=1
        )
        tree.write(path, text[: starts[at]] + edited * (kind == "changed") + text[starts[at + 1] :])
    tree.commit("2026-02-01")
    rows = {row["path"]: row["variants"] for row in tree.json("coverage")["files"]}
    found = {path: rows[path][whole[path][0]]["sections"] for path in expected}
    return {
        whole[path][1]: (wanted, found[path])
        for path, wanted in expected.items()
        if any(found[path][kind] != names for kind, names in wanted.items())
    }
