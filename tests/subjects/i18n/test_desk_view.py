"""What `uds/desk` gives an editor to draw, and the steps that lead from there to a current translation."""

import random
import re

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.harness.editor import CONVERTER
from tests.subjects.i18n.test_desk import (
    BUILD,
    JA,
    KEYS,
    MARK,
    NEW,
    NOTIFY,
    OLD,
    OLD_WAY,
    SOURCE,
    TEST,
    TITLE,
)
from uds_lsp.syntax.text import Span
from uds_lsp.syntax.word_diff import changed_words

YAML, YAML_JA = "ai/standards/tea.ai.yaml", "locales/ja/ai/standards/tea.ai.yaml"


class Desk:
    def __init__(self, editor, variant):
        self.ed, self.variant = editor, variant
        editor.open(variant)

    async def look(self):
        self.seen = await self.ed.request("uds/desk", {"textDocument": {"uri": self.ed.uri(self.variant)}})
        return self.seen["summary"]

    async def take(self, step, section=""):
        arguments = [self.ed.uri(self.variant), step, section]
        await self.ed.execute(types.Command("", "uds.deskStep", arguments=arguments))
        return await self.look()

    def lines(self, side):
        return self.ed.text(self.ed.name(self.seen[side]["uri"])).replace("\r\n", "\n").split("\n")

    def bands(self, side):
        return [(one["state"], self.lines(side)[one["first"]]) for one in self.seen[side]["bands"]]

    def words(self, side):
        found = self.seen[side]["words"]
        places = self.ed.places(CONVERTER.structure(one["location"], types.Location) for one in found)
        return [(one["kind"], one["text"] or text) for one, (_, text) in zip(found, places, strict=True)]

    def facing(self, side, line):
        other = "canonical" if side == "variant" else "variant"
        return self.lines(other)[self.seen[side]["facing"][self.lines(side).index(line)]]

    def steps(self):
        return [one["step"] for one in self.seen["steps"]]


async def test_from_drifted_to_current_with_crlf_emoji_and_unsaved_edits(tree, editor):
    def saved(name, text):
        tree.write(name, "\ufeff" + text.replace("Build the", "🍵𠮷 Build the").replace("\n", "\r\n"))

    saved(SOURCE, OLD)
    saved(JA, KEYS + TITLE + BUILD + TEST + OLD_WAY + NOTIFY)
    tree.commit("2026-01-10")
    saved(SOURCE, NEW)
    tree.commit("2026-02-01")
    ed = await editor()
    desk = Desk(ed, JA)

    assert (await desk.look(), desk.steps()) == ("3 sections to do", ["insert"])
    assert desk.seen["restsOn"] == "by version, history, outline"
    assert "of 2026-01-10" in desk.seen["explanation"]
    assert desk.bands("canonical") == [("changed", "## Build"), ("missing", "## Roll back")]
    assert [state for state, _ in desk.bands("variant")] == ["changed", "removed", "missing"]
    changes = [("deleted", "keep the log of the run"), ("added", "sign it")]
    assert desk.words("canonical") == changes
    assert desk.facing("canonical", "## Notify") == "## 連絡"
    assert desk.facing("variant", "- 単体テストを実行します。") == "- Run the unit tests."
    assert "Show the sections to do" in await ed.titles(JA, "# デプロイ")

    await desk.take("done")
    assert ed.messages()[-1].startswith('Not marked as done. Finish "Roll back"')
    await desk.take("delete", "removed: テスト")
    assert ed.messages()[-1].startswith("Nothing was changed")
    assert TEST.strip().replace("\n", "\r\n") in ed.text(JA)

    # The changed words stay while the section is worked on, and an unsaved edit of the canonical joins them.
    ed.replace(JA, "ログを残します", "署名します")
    assert await desk.look() == "2 sections to do"
    assert (desk.bands("variant")[0], desk.words("canonical")) == (("edited", "## ビルド"), changes)
    ed.replace(SOURCE, "slow tests", "slow 🐢 tests")
    assert await desk.look() == "3 sections to do"
    assert ("added", "🐢") in desk.words("canonical")
    ed.close(SOURCE)

    said = len(ed.messages())
    await desk.take("insert")
    for band in desk.seen["variant"]["bands"][1:]:
        await desk.take(band["step"]["step"], band["step"]["section"])
    assert len(ed.messages()) == said
    ed.replace(JA, "--jobs 4", "--jobs 8")
    assert (await desk.look(), desk.steps()) == ("1 section to do", [])
    assert [kind for kind, text in desk.words("variant") if "8" in text] == ["differs"]
    ed.replace(JA, "--jobs 8", "--jobs 4")
    assert await desk.take("done") == "Current"
    assert (desk.bands("variant"), desk.steps(), desk.seen["evidence"][0]) == ([], [], "hash")
    assert "\n" not in ed.text(JA).replace("\r\n", "")
    assert not [text for text in (MARK, "旧方式") if text in ed.text(JA)]


async def test_the_keys_lead_to_each_change_that_is_far_down_a_section(tree, editor):
    def page(title, words):
        return f"# {title}\n\n" + "".join(f"{words} {number}.\n\n" for number in range(40))

    tree.write(SOURCE, page("Tea", "Pour cup"))
    tree.write(JA, page("お茶", "注ぐ"))
    tree.commit("2026-01-10")
    tree.write(SOURCE, re.sub(r"cup (1|20|21|39)\.", r"mug \1.", page("Tea", "Pour cup")))
    desk = Desk(await editor(), JA)
    await desk.look()
    stops = [[desk.lines(side)[at] for at in desk.seen[side]["stops"]] for side in ("canonical", "variant")]
    assert stops == [["# Tea", "Pour mug 20.", "Pour mug 39."], ["# お茶", "注ぐ 20.", "注ぐ 39."]]


async def test_yaml_keys_before_and_after_there_is_history(tree, editor):
    tree.write(
        YAML, "id: tea\nsteep:\n  time: Wait three minutes\n  cup: Warm the cup\npour: Pour it slowly\n"
    )
    tree.write(YAML_JA, "id: tea\nsteep:\n  time: 三分待つ\npour: ゆっくり注ぐ\n")
    ed = await editor()
    desk = Desk(ed, YAML_JA)
    assert await desk.look() == "1 key to do"
    assert desk.seen["restsOn"] == "no history, by outline"
    assert "changed wording cannot be shown" in desk.seen["explanation"]
    assert desk.bands("canonical") == [("missing", "  cup: Warm the cup")]

    tree.commit()
    ed.replace(YAML, "three", "four")
    await ed.eventually(desk.look, "2 keys to do")
    assert desk.words("canonical") == [("deleted", "three"), ("added", "four")]
    await desk.take("insert")
    ed.replace(YAML_JA, "Warm the cup", "碗を温める")
    assert await desk.take("translated", "steep.cup") == "1 key to do"
    assert desk.facing("variant", "pour: ゆっくり注ぐ") == "pour: Pour it slowly"
    assert await desk.take("done") == "Current"
    assert ed.messages()[-1].startswith("Marked as done, with 1 key left unedited. Save ")

    with pytest.raises(JsonRpcException, match="not a translation"):
        await Desk(ed, YAML).look()


def test_the_changed_words_turn_the_old_text_into_the_new():
    pieces = ["tea", "a", "pot", "1.2.0", "|", "-", "茶", "👩‍🍳", "é", " ", " ", "\n", "\r\n", "\n\n"]
    for seed in range(300):
        chance = random.Random(seed)
        parts = chance.choices(pieces, k=chance.randrange(40))
        old = "".join(parts)
        new = "".join(chance.choice(["", *pieces]) if chance.random() < 0.2 else one for one in parts)
        rebuilt, done = "", 0
        for was, now in changed_words(old, Span(0, len(old)), new, Span(0, len(new))):
            assert was.start >= done or was.start == was.end, seed
            rebuilt += old[done : was.start] + new[now.start : now.end]
            done = max(done, was.end)
        assert "".join((rebuilt + old[done:]).split()) == "".join(new.split()), seed
    assert not list(changed_words("one two\nthree", Span(0, 13), "one\r\n  two three", Span(0, 16)))


def test_a_marked_copy_that_is_out_of_place_is_not_copied_again(tree):
    steps = "".join(f"## Step {number}\n\nRun `step{number}`.\n\n" for number in range(4))
    tree.write(SOURCE, f"# A\n\n{steps}## Last\n\n- One\n- Two\n")
    own = steps.replace("Step", "手順").replace("Run", "実行")
    tree.write(JA, f"{KEYS}# あ\n\n#### Last\n{MARK}\n\n> あとで\n\n{own}")
    before = tree.snapshot()
    assert 'Nothing to copy: "Last"' in tree.run("translation", "sync", JA, status=2).stderr
    assert tree.snapshot() == before
