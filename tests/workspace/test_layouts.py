"""Translations outside `locales/`: which files count, and that the answer follows other files."""

import shutil

import pytest

LANGUAGE = "locale:description-must-match-language"
ASCII = "canonical:description-must-be-ascii"
ENGLISH = "# Guide\n\nThis is the guide to the tool, and how to use it with your team.\n"
JAPANESE = "# ガイド\n\nこれはツールの使い方を説明するガイドです。\n"
INDONESIAN = "# Panduan\n\nIni adalah panduan untuk alat ini dan cara pakai dengan tim.\n"
CHINESE = "# 指南\n\n这是本工具的使用指南，说明团队如何使用。\n"
ABOUT_IDS = "# Ids\n\nThe service gives an id to each order that is placed.\n"


def skill(description):
    return f"---\nname: trip\ndescription: {description}\n---\n"


def pairs(tree):
    """Return each existing variant with its locale and its canonical file."""
    return {
        one["path"]: (locale, row["path"])
        for row in tree.json("coverage")["files"]
        for locale, one in row["variants"].items()
        if one["state"] != "missing"
    }


def test_each_layout_is_found_with_no_setting_and_lookalikes_are_not(tree):
    variants = {
        "docs/ja/README.md": ("ja", "README.md"),
        "docs/ja/setup.mdx": ("ja", "docs/setup.mdx"),
        "docs/ja/rules/style.md": ("ja", "rules/style.md"),
        "site/zh_cn/intro.md": ("zh-CN", "site/en/intro.md"),
        "book/id/intro.md": ("id", "book/intro.md"),
        "README.zh-TW.md": ("zh-TW", "README.md"),
        "docs/README_CN.md": ("zh-CN", "README.md"),
        "README-id.md": ("id", "README.md"),
        "blog/post.ja.mdx": ("ja", "blog/post.en.mdx"),
        "lib/README.en.md": ("en", "lib/README.md"),
        **{f"kit/zh/{name}.md": ("zh", f"kit/common/{name}.md") for name in "abcd"},
    }
    for name, (locale, canonical) in variants.items():
        texts = {"ja": JAPANESE, "id": INDONESIAN, "en": ENGLISH}
        tree.write(name, texts.get(locale, CHINESE))
        tree.write(canonical, CHINESE if locale == "en" else ENGLISH)
    lookalikes = ("go/README.md", "id/README.md", "it/fixtures.md", "rules/cs/style.md", "rules/style-id.md")
    for name in (*lookalikes, "rules/style.cs.md", "orphan.ja.md", "fr/README.md"):
        tree.write(name, ABOUT_IDS)
    assert pairs(tree) == variants


def test_a_translated_skill_is_judged_as_one_and_needs_no_source_keys(tree):
    tree.add(f"""
== skills/trip/SKILL.md
{skill("Plans trips.")}
== docs/ja/skills/trip/SKILL.md
---
name: trip
description: 旅を計画します。
source: community
license: MIT
---
== docs/ja/skills/gone/SKILL.md
---
name: gone
description: 原文のないスキルです。
---
== docs/tr/skills/trip/SKILL.md
{skill("«Plans trips.»")}
== docs/pt-BR/skills/trip/SKILL.md
{skill("«Plans trips and books hotels for a team.»")}
== skills/trip/SKILL.ko.md
{skill("«Plans journeys.»")}""")
    before = tree.snapshot()
    found = tree.findings("--select", "canonical,skill,locale", "--fix", "--unsafe-fixes")
    assert tree.snapshot() == before
    assert {one["file"] for one in found if one["rule"] == LANGUAGE} == {name for name, *_ in tree.marks}
    assert {one["rule"] for one in found} <= {LANGUAGE, "locale:untranslated"}
    # One file, named from outside a project that nothing marks, gets the same answer.
    assert tree.json("check", tree.root / "docs/ja/skills/trip/SKILL.md", cwd="..")["findings"] == []


def test_cached_facts_are_read_again_when_other_files_change_a_place(tree):
    tree.write("ja/skills/trip/SKILL.md", skill("旅を計画します。"))
    assert tree.rules("--select", ASCII) == [ASCII]
    tree.write("skills/trip/SKILL.md", skill("Plans trips."))
    assert tree.rules("--select", ASCII) == []
    shutil.rmtree(tree.root / "skills")
    assert tree.rules("--select", ASCII) == [ASCII]


async def test_the_server_follows_originals_that_come_and_go(editor):
    name, closed = "docs/ja/skills/trip/SKILL.md", "docs/ja/guide.md"
    client = await editor(f"== {name}\n{skill('旅を計画します。')}== {closed}\n{JAPANESE}")
    tree = client.tree

    async def rules():
        return [rule for rule, _ in await client.problems(name)]

    assert await rules() == [ASCII]
    tree.write("skills/trip/SKILL.md", skill("Plans trips."))
    tree.write("guide.md", ENGLISH)
    await client.eventually(rules, [])

    async def translations():
        return [place[0] for place in await client.references("guide.md", "# Guide")]

    await client.eventually(translations, [closed])
    client.close("guide.md")
    shutil.rmtree(tree.root / "skills")
    (tree.root / "guide.md").unlink()
    await client.eventually(rules, [ASCII])


def test_the_translations_setting_takes_patterns_and_names_its_faults(tree):
    tree.add(f"""
== .uds/lsp.yaml
language: «English»
translations:
  - canonical: docs/<path>
    variant: i18n/<tag>/plugin/current/<path>
  - {{canonical: <path>/<name>.md, variant: <path>/nihongo/<name>.md, locale: ja}}
  - «docs/*/**»
  - «{{canonical: docs/*.md, variant: <tag>/*.md}}»
  - «{{canonical: <path>, variant: other/<path>}}»
  - «{{canonical: ../<path>, variant: <tag>/<path>}}»
  - «{{canonical: a.md, variant: <tag>/<path>}}»
== docs/a/intro.md
{ENGLISH}
== i18n/id/plugin/current/a/intro.md
{INDONESIAN}
== docs/a/nihongo/intro.md
{JAPANESE}""")
    tree.expect("settings:invalid", select="settings")
    assert pairs(tree) == {
        "i18n/id/plugin/current/a/intro.md": ("id", "docs/a/intro.md"),
        "docs/a/nihongo/intro.md": ("ja", "docs/a/intro.md"),
    }
    tree.write(".uds/lsp.yaml", "")
    assert pairs(tree) == {}


def test_a_new_locale_takes_the_place_that_the_originals_leave_for_it(tree):
    for name in ("docs/en/index.md", "blog/post.en.md"):
        tree.write(name, ENGLISH)
    tree.run("translation", "create", "docs/en/index.md", "blog/post.en.md", "--locale", "id", status=0)
    assert pairs(tree) == {
        "docs/id/index.md": ("id", "docs/en/index.md"),
        "blog/post.id.md": ("id", "blog/post.en.md"),
    }
    assert "source" not in tree.read("docs/id/index.md")


@pytest.mark.corpus
def test_eccs_translated_skills_are_variants(corpus):
    ecc = corpus("ecc")
    found = [one for one in ecc.findings("--i18n") if one["file"].startswith("docs/")]
    assert not [one for one in found if one["rule"].startswith("canonical:") or "source-front" in one["rule"]]
    untranslated = {one["file"] for one in found if one["rule"] == LANGUAGE}
    assert {"docs/tr/skills/laravel-tdd/SKILL.md", "docs/zh-TW/agents/e2e-runner.md"} <= untranslated
    variants = pairs(ecc)
    locales = {"ja-JP", "ko-KR", "pt-BR", "ru", "tr", "vi-VN", "zh", "zh-CN", "zh-TW"}
    assert {locale for locale, _ in variants.values()} == locales
    assert variants["docs/zh-CN/TROUBLESHOOTING.md"] == ("zh-CN", "TROUBLESHOOTING.md")
