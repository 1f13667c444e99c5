"""Patches, judged by the program that applies them."""

import random
import subprocess

from tests.harness.tree import needs_git
from uds_lsp.syntax.diff import unified_diff


@needs_git
def test_git_applies_any_patch_to_give_the_new_text(tree):
    chance, patches, expected = random.Random(0), [], {}
    for number in range(300):
        lines = [
            chance.choice(["\n", "same\n", "a\r\n", f"line {at}\n"]) for at in range(chance.randrange(40))
        ]
        before = "".join(lines) + chance.choice(["", "open"])
        for _ in range(chance.randrange(1, 5)):
            at = chance.randint(0, len(lines))
            lines[at : at + chance.randrange(3)] = chance.sample([*lines, "new\n", "\n"], chance.randrange(3))
        expected[f"{number}.txt"] = after = "".join(lines) + chance.choice(["", "open"])
        tree.write(f"{number}.txt", before)
        patches.append(unified_diff(before, after, f"a/{number}.txt", f"b/{number}.txt"))
        assert bool(patches[-1]) == (before != after)
    subprocess.run(
        ["git", "apply", "--whitespace=nowarn"], input="".join(patches).encode(), cwd=tree.root, check=True
    )
    assert {name: tree.read(name) for name in expected} == expected


def test_lines_that_only_moved_down_are_not_shown_as_changed():
    assert (
        unified_diff("A\n\nB\n", "X\nY\nA\n", "a", "b")
        == "--- a\n+++ b\n@@ -1,3 +1,3 @@\n+X\n+Y\n A\n-\n-B\n"
    )
