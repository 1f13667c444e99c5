"""The work of translating, section by section: in the editor, on the command line and over MCP."""

import itertools
from functools import partial

import pytest
import yaml
from lsprotocol import types

from tests.harness.services import assistant, in_process
from uds_lsp.base.errors import UserError

SOURCE, JA = "core/a.md", "locales/ja/core/a.md"
OLD = """\
# Deploying

**Version**: 1.0.0

## Build

Build the image before every release, and keep the log of the run.

```sh
make image --jobs 4
```

## Test

- Run the unit tests.
- Run the slow tests.

## Legacy

> Use the old script on machines that were set up before the move.

## Notify

Tell the team in the channel that the release has gone out.
"""
ROLL_BACK = """\
## Roll back

Go back to the last tag if [the tests](#test) fail, as [the guide](b.md) says.

```sh
git checkout v2
```

"""
LEGACY = OLD[OLD.index("## Legacy") : OLD.index("## Notify")]
NEW = (
    OLD.replace("keep the log of the run", "sign it")
    .replace(LEGACY, "")
    .replace("gone out.\n", "gone out.\n\n" + ROLL_BACK.rstrip() + "\n")
)
KEYS = "---\nsource: ../../../core/a.md\nsource_version: 1.0.0\ntranslation_version: 1.0.0\n---\n"
BUILD = "## ビルド\n\nリリースの前にイメージを作り、ログを残します。\n\n```sh\nmake image --jobs 4\n```\n\n"
TEST = "## テスト\n\n- 単体テストを実行します。\n- 遅いテストを実行します。   \n\n\n"
OLD_WAY = "## 旧方式\n\n> 移行前のマシンでは古いスクリプトを使います。\n\n"
NOTIFY = "## 連絡\n\nリリースしたことをチームに伝えます。"
TITLE = "# デプロイ\n\n**バージョン**: 1.0.0\n\n"
MARK = "<!-- uds-lsp: translate -->"


@pytest.fixture
def drifted(tree):
    """The canonical file has changed one section, lost one and gained one since it was translated."""
    tree.write(SOURCE, OLD)
    tree.write("core/b.md", "# B\n")
    tree.write(JA, KEYS + TITLE + BUILD + TEST + OLD_WAY + NOTIFY)
    tree.commit()
    tree.write(SOURCE, NEW)
    tree.commit("2026-02-01")
    return tree


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
async def test_an_assistant_brings_a_file_up_to_date_and_the_rest_stays(drifted, newline):
    path = drifted.root / JA
    path.write_bytes(b"\xef\xbb\xbf" + path.read_text().replace("\n", newline).encode())
    drifted.write(".uds/lsp.yaml", "glossary:\n  ja:\n    tag: {use: タグ, avoid: [ラベル]}\n")
    build = BUILD.replace("ログを残します", "署名します")
    back = "## 切り戻し\n\n[テスト](#テスト)が失敗したら、[手引き](../../../core/b.md)に従って前のタグに戻します。\n\n```sh\ngit checkout v2\n```\n"
    async with assistant(drifted) as call:
        work = await call("translation_sections", path=JA)
        assert [(one["section"], one["state"]) for one in work["sections"]] == [
            ("Build", "changed"),
            ("Roll back", "missing"),
            ("removed: 旧方式", "removed"),
        ]
        changed, missing, _ = work["sections"]
        assert ("keep the log" in changed["oldSource"], "sign it" in changed["source"]) == (True, True)
        assert changed["translation"] == BUILD.rstrip() + "\n"
        assert "(#テスト)" in missing["source"]
        assert "(../../../core/b.md)" in missing["source"]
        assert work["terms"] == [{"source": "tag", "use": "タグ", "avoid": ["ラベル"]}]

        before = path.read_bytes()
        for section, text, why in [
            ("Roll back", missing["source"], "no ja text"),
            ("Roll back", back.replace("v2", "v3"), "must have `git checkout v2`"),
            ("Roll back", back.replace("タグ", "ラベル"), "Write タグ for ラベル"),
            ("Roll back", back.replace("## ", "### "), "a heading `##`"),
            ("Roll back", back + "\n## 余分\n", "no other"),
            ("Roll back", back[: back.index("```")], "0 code blocks"),
            ("Roll back", back.replace("\n\n", f"\n{MARK}\n\n", 1), "still has the comment"),
            ("Build", build.rstrip().removesuffix("```"), "the sections around it"),
            ("Test", "## テスト\n\n- 単体テストを実行します。\n", "1 list item"),
            ("Test", "", "empty"),
            ("Rollback", back, "Did you mean Roll back"),
            ("frontmatter: source", "x", "no section"),
        ]:
            assert why in await call.refused("translation_write", path=JA, section=section, text=text)
        assert '"Roll back"' in await call.refused("translation_done", path=JA)
        assert path.read_bytes() == before

        for section, text, remaining in [
            ("Roll back", back, ["Build", "removed: 旧方式"]),
            ("removed: 旧方式", "", ["Build"]),
            ("Build", build, []),
        ]:
            assert (await call("translation_write", path=JA, section=section, text=text))[
                "remaining"
            ] == remaining
        body = (TITLE + build + TEST + NOTIFY + "\n\n" + back).replace("\n", newline).encode()
        assert path.read_bytes() == b"\xef\xbb\xbf" + KEYS.replace("\n", newline).encode() + body
        assert (await call("translation_done", path=JA))["state"] == "current"
        assert path.read_bytes().endswith(body)
        assert (await call("translation_sections", path=JA))["sections"] == []


async def test_the_editor_leads_from_section_to_section_and_inserts_the_missing(drifted, editor):
    ed = await editor("")
    assert await ed.definition(JA, "連絡") == [(SOURCE, "## Notify")]
    assert await ed.definition(SOURCE, "Notify") == [(JA, "## 連絡")]
    hover = await ed.hover(JA, "ビルド")
    assert "changed since it was translated" in hover
    assert "-Build the image before every release, and keep" in hover
    assert "+Build the image before every release, and sign it." in hover
    assert "no longer has this" in await ed.hover(JA, "旧方式")
    assert "missing" in await ed.hover(SOURCE, "Roll back")

    before = ed.text(JA)
    await ed.act("Insert the 1 missing section", JA, "デプロイ")
    assert ed.text(JA).startswith(f"{before}\n\n## Roll back\n{MARK}\n\nGo back")
    assert {rule for rule, _ in await ed.problems(JA)} >= {"locale:untranslated"}
    assert "locale:missing-section" not in dict(await ed.problems(JA))
    await ed.act("Mark this section as translated", JA, "Go back")
    assert MARK not in ed.text(JA)


def test_diff_and_sync_on_the_command_line(drifted):
    shown = drifted.run("translation", "diff", "a.md", cwd="locales/ja/core", status=0).stdout
    assert f'{JA}:10: "Build" has changed' in shown
    assert "  +Build the image before every release, and sign it." in shown
    assert f'{JA}: "Roll back" is missing' in shown
    assert "canonical file of locales/ja" in drifted.run("translation", "diff", SOURCE, status=2).stderr
    assert drifted.json("translation", "sync", JA)["sections"] == ["Roll back"]
    after = drifted.read(JA)
    assert drifted.json("translation", "sync", JA)["sections"] == []
    assert drifted.read(JA) == after
    drifted.commit("2026-03-01")  # A copy is no translation, so the changed section is still to do.
    assert '"Build" has changed' in drifted.run("translation", "diff", JA).stdout


async def test_yaml_is_done_by_keys_in_the_variants_own_indentation(tree):
    tree.add(
        """
        == ai/standards/a.ai.yaml
        id: a
        rules:
          - id: first
            text: Do the first thing
          - id: second
            text: |
              Do the second thing
            limit: 3
        notes: Keep it short
        == locales/ja/ai/standards/a.ai.yaml
        id: a
        rules:
        - id: first
          text: 最初のことをする  # kept
        """
    )
    name = "locales/ja/ai/standards/a.ai.yaml"
    before = tree.read(name)
    assert tree.json("translation", "sync", name)["sections"] == ["rules.second", "notes"]
    assert tree.read(name).startswith(before + "# uds-lsp: translate\n- id: second\n")
    async with assistant(tree) as call:
        work = await call("translation_sections", path=name)
        assert [one["state"] for one in work["sections"]] == ["untranslated"] * 2
        for text, why in [("- id: second\n  text: 次\n", "lacks the key"), ("- id: [", "not valid YAML")]:
            assert why in await call.refused(
                "translation_write", path=name, section="rules.second", text=text
            )
        await call(
            "translation_write",
            path=name,
            section="rules.second",
            text="- id: second\n  text: 次\n  limit: 3",
        )
        await call("translation_write", path=name, section="notes", text="notes: 短く")
    assert tree.read(name) == before + "- id: second\n  text: 次\n  limit: 3\nnotes: 短く\n"
    assert yaml.safe_load(tree.read(name))["rules"][1]["text"] == "次"


def test_a_new_locale_follows_the_projects_layout_and_stays_drifted_until_done(tree):
    page = "# Start\n\nRead [the steps](steps.mdx) first, and then come back to this page for more.\n\n## More\n\nText.\n"
    tree.write("docs/en/start.md", page)
    tree.write("docs/en/steps.mdx", "# Steps\n\nDo one thing at a time.\n")
    tree.write("docs/ja/start.md", "# 開始\n\n手順を読みます。\n\n## 続き\n\n本文。\n")
    assert "not a locale" in tree.run("translation", "create", "docs/en", "--locale", "../x", status=2).stderr
    made = tree.json("translation", "create", "docs/en", "--locale", "ko")
    assert made == {"created": ["docs/ko/start.md", "docs/ko/steps.mdx"], "existing": []}
    assert tree.read("docs/ko/start.md") == page.replace("t\n\nR", f"t\n{MARK}\n\nR").replace(
        "e\n\nT", f"e\n{MARK}\n\nT"
    )
    assert tree.read("docs/ko/steps.mdx").startswith("# Steps\n{/* uds-lsp: translate */}\n")

    tree.write(
        "docs/ko/start.md",
        f"# 시작\n\n단계를 먼저 읽고 이 페이지로 돌아오세요.\n\n## More\n{MARK}\n\nText.\n",
    )
    assert tree.json("translation", "create", "docs/en/start.md", "--locale", "ko")["created"] == []
    assert '"More"' in tree.run("translation", "done", "docs/ko/start.md", status=2).stderr
    tree.commit()
    tree.write("docs/en/start.md", page.replace("Text.", "Other text."))
    assert tree.json("translation", "diff", "docs/ja/start.md")["state"] == "drifted"
    assert tree.json("translation", "done", "docs/ja/start.md")["state"] == "current"
    assert tree.read("docs/ja/start.md").startswith(
        "# 開始\n\n手順を読みます。\n\n## 続き\n\n本文。\n\n<!-- uds-lsp: synced "
    )


EN, DE = "docs/en/tea.md", "docs/de/tea.md"


def test_a_written_section_is_not_taken_for_its_like_and_overwritten(tree):
    tree.write(EN, "# Tea\n\n## Water\n\nHeat it.\n\n## Leaves\n\nAdd them.\n\n## Cups\n\nWarm them.\n")
    sections = {"Water": "## Wasser\n\nErhitzen.\n", "Leaves": "## Blätter\n\nHinzugeben.\n"}
    sections["Cups"] = "## Tassen\n\nVorwärmen.\n"
    for order in itertools.permutations(sections):
        tree.write(DE, "# Tee\n")
        call = in_process(tree)
        for name in order:
            left = call("translation_write", path=DE, section=name, text=sections[name])["remaining"]
            assert set(left) == set(order[order.index(name) + 1 :])
        assert tree.read(DE) == "\n".join(["# Tee\n", *sections.values()])


def test_what_serves_the_whole_file_outlives_its_section_and_comes_with_a_copy(tree):
    start = "# Tea\n\nSee [the shop][s].[^1]\n\n"
    end = "\n[s]: https://shop.example\n[^1]: A note.\n"
    tree.write(EN, f"{start}## Pots\n\n- Rinse 2.\n\n## Cups\n\n> Warm 4.\n{end}")
    kept = "[s]: https://laden.example\n[^1]: Eine\n    Notiz.\n\n<!-- uds-lsp: synced 0123456789ab -->\n"
    title, pots = "# Tee\n\nSiehe [den Laden][s].[^1]\n\n", "## Kannen\n\n- 2 spülen.\n\n"
    tree.write(DE, f"{title}{pots}## Tassen\n\n> 4 wärmen.\n\n[unused]: x\n{kept}")
    tree.commit()
    call = in_process(tree)
    with pytest.raises(UserError, match="Close each"):
        call("translation_write", path=DE, section="Cups", text="## Tassen\n\n> 4.\n\n<!-- offen")
    call("translation_write", path=DE, section="Cups", text="## Tassen\n\n> 4 vorwärmen.")
    assert tree.read(DE) == f"{title}{pots}## Tassen\n\n> 4 vorwärmen.\n\n{kept}"

    tree.commit("2026-02-01")
    tree.write(EN, f"{start}## Pots\n\n- Rinse 2.\n{end}")
    in_process(tree)("translation_write", path=DE, section="removed: Tassen", text="")
    assert tree.read(DE) == title + pots + kept

    milk = "Milk\n----\n\n| [Cows][c] |\n|---|\n\n"
    tree.write(EN, f"{start}{milk}## Pots\n\n- Rinse 2.\n{end}\n[c]: cows.md\n")
    assert tree.json("translation", "sync", DE)["sections"] == ["Milk"]
    copy = milk.replace("----\n", f"----\n{MARK}\n")
    assert tree.read(DE) == f"{title}{copy}[c]: ../en/cows.md\n\n{pots}{kept}"


def test_a_copy_keeps_its_underlined_headings_and_its_imports(tree):
    tree.write("core/a.mdx", "import { Tab } from './tab.js'\n\nTea\n===\n\nHeat it.\n")
    in_process(tree)("translation_create", paths=["core/a.mdx"], locale="de")
    assert tree.read("locales/de/core/a.mdx").endswith(
        "\nimport { Tab } from '../../../core/tab.js'\n\nTea\n===\n{/* uds-lsp: translate */}\n\nHeat it.\n"
    )


def test_yaml_is_refused_as_a_copy_or_without_the_translations_own_keys(tree):
    aim, name = "aim: Keep it short and simple for all who read this\n", "locales/de/ai/standards/a.ai.yaml"
    tree.write("ai/standards/a.ai.yaml", "notes:\n  tone: Short\n" + aim)
    tree.write(name, "notes:\n  tone: Kurz\n  address: Sie\n")
    write = partial(in_process(tree), "translation_write", path=name)
    for section, text, why in [
        ("aim", aim, "no de text"),
        ("notes", "notes:\n  tone: Knapp", "notes.address"),
    ]:
        with pytest.raises(UserError, match=why):
            write(section=section, text=text)
    write(section="notes", text="notes:\n  tone: Knapp\n  address: Sie")
    assert tree.read(name) == "notes:\n  tone: Knapp\n  address: Sie\n"


def test_a_skill_is_done_once_its_description_is_translated(tree):
    tree.write("skills/a/SKILL.md", "---\nname: a\ndescription: Plans a trip by rail\n---\n# A\n")
    (name,) = tree.json("translation", "create", "skills", "--locale", "ja")["created"]
    assert "Translate the description" in tree.run("translation", "done", name, status=2).stderr
    tree.write(name, tree.read(name).replace("a trip by rail", "a journey"))
    assert "Translate the description" in tree.run("translation", "done", name, status=2).stderr
    tree.write(name, tree.read(name).replace("Plans a journey", "鉄道の旅を計画します"))
    assert tree.json("translation", "done", name)["state"] == "current"


def test_a_history_that_begins_after_the_translation_clears_no_section(examples):
    command = ("translation", "diff", "locales/ja/core/refunds.md")
    without = examples.run(*command).stdout.splitlines()[1:]
    assert 'locales/ja/core/refunds.md:16: "After a delay" may need an update' in without
    examples.commit()
    assert examples.run(*command).stdout.splitlines()[1:] == without


async def test_links_follow_a_heading_that_is_translated(tree, editor):
    other = "locales/ja/core/b.md"
    tree.add("""
        == core/a.md
        # Tea

        See [water](#water), [it again](#water-1), [cups](#cups) and [pots][p].

        ## Water

        Heat it, and see [the leaves](#leaves).

        ## Leaves

        - Add them to [the water](#water), as [this section](#leaves) says.

        ## Water

        > Pour it.

        ## Cups

        | Warm | them |
        |---|---|

        ## Pots

        1. Rinse them.

        [p]: #pots
        == core/b.md
        # Cake

        Bake it for [tea](a.md#water).
        == locales/ja/core/b.md
        # ケーキ

        [お茶](a.md#water)、[茶碗](./a.md#%63ups)、[急須](a.md#pots)、[原文](../../../core/a.md#water)と `a.md#water`。
    """)
    tree.run("translation", "create", SOURCE, "--locale", "ja", status=0)
    tree.commit()
    tree.write("core/b.md", tree.read("core/b.md").replace("Bake", "Buy"))
    tree.commit("2026-02-01")

    async with assistant(tree) as call:
        names = [one["section"] for one in (await call("translation_sections", path=JA))["sections"]]
        write = partial(call, "translation_write", path=JA)
        done = await write(section=names[1], text="## 水\n\n温めて、[茶葉](#leaves)を見ます。\n")
        assert done["relinked"] == [other]
        assert "[water](#水), [it again](#water)," in tree.read(JA)
        await write(section=names[3], text="## 注ぐ水\n\n> 注ぎます。\n")
        # This text was written from the source as it was before any of that.
        await write(section=names[2], text="## 茶葉\n\n- [この節](#leaves)のとおり[水](#water)に入れます。\n")
    assert "温めて、[茶葉](#茶葉)" in tree.read(JA)
    assert "[この節](#茶葉)のとおり[水](#水)" in tree.read(JA)

    ed = await editor("")
    ed.open(JA)
    ed.change(JA, ed.text(JA).replace("## Cups", "## 茶碗").replace("## Pots", "## 急須"))
    await ed.act("Mark this section as translated", JA, "Warm")
    await ed.execute(types.Command("", "uds.deskStep", arguments=[ed.uri(JA), "translated", names[5]]))
    ed.save_all()
    assert "[water](#水), [it again](#注ぐ水), [cups](#茶碗) and" in tree.read(JA)
    assert "[p]: #急須" in tree.read(JA)
    assert tree.read(other).endswith(
        "(a.md#水)、[茶碗](./a.md#%E8%8C%B6%E7%A2%97)、[急須](a.md#急須)、[原文](../../../core/a.md#water)と `a.md#water`。\n"
    )
    # A link that has followed does not pass for the update that its section still needs.
    for _ in range(2):
        assert tree.rules("--select", "link,locale:behind-canonical", other) == ["locale:behind-canonical"]
        assert tree.rules("--select", "link") == []
        tree.write("notes.txt", str(_))
        tree.commit("2026-03-01")
