"""The chimera and translation rules, with their fixes, through `check`."""

import hashlib
import subprocess

import frontmatter
import pytest
from ruamel.yaml import YAML

from tests.harness.tree import skip_without_git

ASCII = "canonical:description-must-be-ascii"
LANGUAGE = "locale:description-must-match-language"
SOURCE_KEYS = "locale:must-have-source-frontmatter"
TEMPLATE = "canonical:l3-language-consistency"
DRIFT, CONTENT_DRIFT = "translation-drift-warn", "translation-content-drift-warn"
SKILL = "skills/trip/SKILL.md"


def skill(description="Plans trips.", more="", body=""):
    return f"---\nname: trip\ndescription: {description}\n{more}---\n{body}"


def variant(description="規劃旅程。", source="1.0.0", translation=None, more="", body=""):
    keys = f"source: ../../../../{SKILL}\nsource_version: {source}\ntranslation_version: {translation or source}\n"
    return skill(description, keys + more, body)


def pair(tree, canonical, translated, locale="zh-TW"):
    return tree.add(f"== {SKILL}\n{canonical}== locales/{locale}/{SKILL}\n{translated}")


def blob_hash(text):
    skip_without_git()
    return subprocess.check_output(["git", "hash-object", "--stdin"], input=text.encode()).decode()[:12]


def sha_hash(text):
    return hashlib.sha256(text.rstrip().encode()).hexdigest()[:12]


@pytest.mark.parametrize(
    ("written", "fix", "result"),
    [
        ("Plans trips «—» fast", "safe", "Plans trips - fast"),
        ("Plans«—»fast…", "safe", "Plans - fast..."),
        ('"Plans «“»good” trips"', "safe", 'Plans "good" trips'),
        ("'It«’»s a planner'", "safe", "It's a planner"),
        ("«—» plans trips", "safe", "- plans trips"),
        ("Use when«：» asked", "safe", "Use when: asked"),
        ('«"Plans \\u2014 fast"»', "safe", "Plans - fast"),
        ("|\n  Plans — fast.\n  Keywords: trip, «旅行, 行程».", "unsafe", "Plans - fast.\nKeywords: trip."),
        ("Plans rail trips | «規劃旅程»", "unsafe", "Plans rail trips"),
        ("Plans rail trips («旅程») quickly", "unsafe", "Plans rail trips quickly"),
        ("Plans trips | «規劃旅程». Use when asked.", "unsafe", "Plans trips. Use when asked."),
        ("Plans trips. | «規劃旅程。»Use when asked.", "unsafe", "Plans trips. Use when asked."),
        ("Plans rail trips（«規劃）»for you", "unsafe", "Plans rail trips for you"),
        ("Plans«\u200b»trips", "safe", "Plans trips"),
        ("|\n  Keywords: trip, API «設計, 旅行». Use it.", "unsafe", "Keywords: trip, API. Use it."),
        ("Plans rail trips | «規劃» JR 旅程", None, None),
        ("«規劃一趟旅程»", None, None),
        ("Plans «旅程» for people who travel", None, None),
        ("Plant Reisen f«ü»r dich", None, None),
    ],
)
def test_a_canonical_description_must_be_ascii(tree, written, fix, result):
    [finding] = tree.add(f"== {SKILL}\n{skill(written)}").expect(ASCII)
    assert finding["fix"] == fix
    assert ("typography" in finding["message"]) == (fix == "safe")
    assert len(tree.fix()) == (fix != "safe")
    assert len(tree.fix("--unsafe-fixes")) == (fix is None)
    if fix:
        assert frontmatter.loads(tree.read(SKILL)).metadata["description"].strip() == result


def test_only_a_files_own_description_counts_and_never_a_guides(tree):
    tree.add("""
        == ai/a.ai.yaml
        description: «頂層»
        meta: {description: «中文»}
        rules:
          - description: 規則
        == ai/b.ai.yaml
        standard:
          description: «標準»
          meta:
            description: «說明»
        == core/c.md
        ---
        description: «核心»
        ---
        == skills/trip/guide.md
        ---
        description: 指南
        ---
        == site/page.md
        ---
        description: 網頁
        ---
    """).expect(ASCII)


@pytest.mark.parametrize(
    "folder", [".claude/skills", ".cursor/skills", ".github/skills", ".opencode/skill", ".standards"]
)
def test_language_rules_leave_installed_copies_alone(tree, folder):
    tree.write(f"{folder}/trip/SKILL.md", skill("Plans trips, 旅行", "source: ../nowhere.md\n"))
    assert tree.findings() == []


@pytest.mark.parametrize(
    ("locale", "right", "wrong"),
    [
        ("zh-TW", "規劃旅程", "Plans journeys."),
        ("ZH_cn", "规划旅程", "Plans journeys."),
        ("ja", "りょこう", "여행"),
        ("ko-KR", "여행 계획", "Plans journeys."),
        ("ru", "Планирует поездки", "規劃"),
        ("de", "Plant Reisen.", "Plans trips."),
        ("sr-Latn", "Planira putovanja.", "Plans trips."),
    ],
)
def test_a_variants_description_is_in_its_language(tree, locale, right, wrong):
    canonical = skill(more="version: 1.0.0\n")
    pair(tree, canonical, variant(right), locale).expect()
    pair(tree, canonical, variant(f"«{wrong}»"), locale).expect(LANGUAGE)


def test_an_english_variant_may_keep_the_description(tree):
    pair(tree, skill(more="version: 1.0.0\n"), variant("Plans trips."), "en-GB").expect()


def test_a_variant_skill_needs_a_description_if_its_canonical_has_one(tree):
    pair(
        tree, skill(more="version: 1.0.0\n"), "«---»" + variant()[3:].replace("description", "title"), "de"
    ).expect(LANGUAGE)


@pytest.mark.parametrize(
    ("locale", "description", "sentence"),
    [
        ("ja", "旅を計画します。", "朝に出発します。"),
        ("ru", "Планирует поездки.", "Выезжайте утром."),
        ("de", "Plant Reisen.", "Fahren Sie in der Frühe ab."),
    ],
)
def test_a_well_kept_tree_is_clean_in_any_locale(tree, locale, description, sentence):
    canonical = skill(
        more="version: 1.1.0\n", body="```markdown\nLeave in the morning and change once.\n```\n"
    )
    body = f"[English](../../../../{SKILL})\n```markdown\n{sentence}\n```\n```sh\nrun the tool with this flag\n```\n"
    pair(
        tree,
        canonical,
        variant(description, "1.1.0", more=f"source_hash: {blob_hash(canonical)}\n", body=body),
        locale,
    )
    assert tree.findings() == []


@pytest.mark.parametrize(
    ("translated", "fix", "version"),
    [
        ("# 旅程\n\n**版本**: 1.1.0\n", "safe", "1.1.0"),
        ("# 旅程\n", "unsafe", "1.2.0"),
        ("---\nname: trip\ntranslation_version: 1.1.0 # mine\nsource:\n---\n", "safe", "1.1.0"),
        ("---\nname: trip\n---\n", "unsafe", "1.2.0"),
        ("---\n{name: trip}\n---\n", "unsafe", "1.2.0"),
    ],
)
def test_adding_source_frontmatter(tree, translated, fix, version):
    pair(tree, skill(more="version: 1.2.0\n"), translated)
    [finding] = tree.findings("--select", SOURCE_KEYS)
    assert finding["fix"] == fix
    assert tree.fix("--unsafe-fixes", "--select", SOURCE_KEYS) == []
    post = frontmatter.loads(tree.read(finding["file"]))
    assert post.metadata == {
        "name": "trip",
        "source": f"../../../../{SKILL}",
        "source_version": version,
        "translation_version": version,
    }
    assert post.content == frontmatter.loads(translated).content


def test_an_ai_yaml_variant_gets_top_level_keys_and_stays_one_document(tree):
    tree.add("""
        == ai/x.ai.yaml
        meta: {version: "1.10"}
        == locales/ja/ai/x.ai.yaml
        «# 注記»
        meta:
          version: 1.10
          source: core/x.md
        # 終わり
    """).expect(SOURCE_KEYS)
    assert tree.fix() == []
    text = tree.read("locales/ja/ai/x.ai.yaml")
    data = YAML(typ="safe").load(text)
    assert (data["source"], data["source_version"], data["meta"]["source"]) == (
        "../../../ai/x.ai.yaml",
        "1.10",
        "core/x.md",
    )
    assert text.startswith("# 注記\n")
    assert text.endswith("# 終わり\n")


def test_with_no_canonical_file_the_message_says_where_it_looked(tree):
    [finding] = tree.add("== locales/ja/core/x.md\n«# 題»\n== locales/ja/docs/free.md\n# 題\n").expect(
        SOURCE_KEYS
    )
    assert "core/x.md" in finding["message"]
    assert finding["fix"] is None


def test_templates_in_a_canonical_file(tree):
    tree.add("""
        == core/x.md
        ```markdown
        ## «摘要與結論»
        ```
        - In a list, with a longer fence:

          ````text
          The report starts with a long line of plain English words, and then goes on like this below.
          «建立日期»
          上游來源
          用途說明
          ````
        ~~~output
        «Привет, мир»
        ~~~
        ```markdown
        ## Summary | 摘要與結論與其他
        | Alert raised / 告警觸發 |
        All changes are listed here.
        所有變更都列在這裡。
        ```
        ```python
        print("你好，世界，你好，世界")
        ```
        ```
        未標記的區塊
        ```
        ```text
        Latency is 5 μs when α is low → fine ✓
        ```
        == ai/x.ai.yaml
        note: |
          只是註解
        examples:
          good: |
            «你好世界»
          example_zh: |
            你好世界
        == ai/traditional-chinese.ai.yaml
        template: |
          你好世界
    """).expect(TEMPLATE)


def test_a_root_instruction_file_is_judged_section_by_section(tree):
    tree.add("""
        == CLAUDE.md
        ```markdown
        沒有語言的段落
        ```
        ## English
        ### Replies
        ```markdown
        «完成了»
        ```
        «## 中文»
        ```markdown
        完成了
        ```
        ```markdown
        «The work is done and the tests pass.»
        ```
        ## Other
        ```markdown
        The work is done and the tests pass.
        ```
    """).expect(TEMPLATE, "locale:missing-section", TEMPLATE)


def test_a_translated_skills_templates_must_be_translated(tree):
    body = "```markdown\n## Day\n«Leave in the morning and change once.»\n```\n```text\nPASS 12/12\nsrc/a.py:3\n```\n"
    pair(tree, skill(more="version: 1.0.0\n"), variant(body=body)).expect("locale:l3-language-consistency")


@pytest.mark.parametrize(
    ("canonical", "source", "translation", "drifts"),
    [
        ("version: 1.2.0\n", "1.0.0", "1.0.0", False),
        ("version: 1.3.0\n", "«1.0.0»", "1.3.0", True),
        ("version: 1.3.0\n", "1.3.0", "«1.0.0»", True),
        ("version: 2.0.0\n", "«1.9.0»", "1.9.0", True),
        ("version: 1.0.0\n", "2.0.0", "2.0.0", False),
        ("version: 1.12.0\n", "1.10", "1.10", False),
        ("version: 1.13.0\n", "«1.10»", "1.10", True),
        ("version: v1.5.0\n", "«v1.2.0»", "1.2.0-beta.1", True),
        ("source_version: 1.4.0\n", "«1.1.0»", "1.1.0", True),
        ("version: next\n", "1.3.0", "«1.0.0»", True),
        ("version: 2026-03-01\n", "2025-12-01", "2025-12-01", False),
    ],
)
def test_versions_are_compared_as_versions(tree, canonical, source, translation, drifts):
    found = pair(tree, skill(more=canonical), variant(source=source, translation=translation)).expect(DRIFT)
    assert len(found) == drifts


def test_other_signs_of_drift(tree):
    tree.add("""
        == core/a.md
        # A
        > Version: 3.0.0
        == locales/ja/core/a.md
        ---
        source: core/a.md
        source_version: «2.0.0»
        translation_version: 2.0.0
        ---
        == locales/ru/core/a.md
        ---
        source: ../../../core/a.md
        source_version: 3.0.0
        translation_version: 3.0.0
        status: «Stale»
        ---
        == locales/nl/core/a.md
        **Versie**: «1.0.0»
        == b.ai.yaml
        standard: {meta: {version: 2.0.0}}
        == locales/ja/b.ai.yaml
        meta: {version: «1.0.0»}
    """).expect(DRIFT, select=DRIFT)


@pytest.mark.parametrize("digest", [blob_hash, sha_hash])
def test_either_hash_convention_is_current_until_the_canonical_changes(tree, digest):
    pair(tree, skill(), variant(more=f"source_hash: {digest(skill())}\n")).expect()
    tree.write(SKILL, "\ufeff" + skill().replace("\n", "\r\n"))
    assert tree.findings() == []
    tree.write(SKILL, skill(body="More.\n"))
    assert [(one["rule"], one["fix"]) for one in tree.fix("--unsafe-fixes")] == [(CONTENT_DRIFT, "manual")]


@pytest.mark.parametrize("digest", [blob_hash, sha_hash])
def test_a_bulk_fix_neither_invents_nor_hides_drift(tree, digest):
    canonical = skill("Plans — fast")
    pair(tree, canonical, variant(more=f"source_hash: {digest(canonical)}\n"))
    tree.write(f"locales/ja/{SKILL}", variant("旅", more="source_hash: 123456e78901\n"))
    assert [(one["rule"], one["file"]) for one in tree.fix()] == [(CONTENT_DRIFT, f"locales/ja/{SKILL}")]
    assert digest(tree.read(SKILL)) in tree.read(f"locales/zh-TW/{SKILL}")
    assert "123456e78901" in tree.read(f"locales/ja/{SKILL}")


def test_drift_that_cannot_be_seen_is_an_info(tree):
    pair(tree, skill(), variant().replace(f"../../../../{SKILL}", f"«../../../../{SKILL}»")).expect(
        "translation-hash-missing"
    )


@pytest.mark.parametrize(("source", "fix"), [("../gone.md", "safe"), ("../../../core/other.md", "unsafe")])
def test_source_must_name_the_mirrored_file(tree, source, fix):
    [finding] = tree.add(f"""
        == core/a.md
        **Version**: 1.0.0
        == core/other.md
        == locales/ja/core/a.md
        ---
        source: «{source}»
        source_version: 1.0.0
        translation_version: 1.0.0
        ---
    """).expect("locale:source-must-be-canonical")
    assert finding["fix"] == fix
    assert tree.fix("--unsafe-fixes") == []
    assert "source: ../../../core/a.md\n" in tree.read("locales/ja/core/a.md")


def test_the_wrong_chinese_script_is_reported_once_and_converted_outside_code(tree):
    tree.add("""
        == locales/zh-CN/docs/a.md
        [繁體中文](../../zh-TW/docs/a.md) | [說明](../../zh-TW/docs/b.md)

        这是«測»試，还有說明。`測試` [链接](測試.md)

        | Choose | 請選擇 | 请选择 |
        == locales/zh-TW/docs/a.md
        台北的皇后，«这»个。https://example.com/软件 [[说明]] 图片.png
        == locales/zh-HK/docs/a.md
        用户可以跟着指示設定温度。
        == locales/zh-TW/docs/b.md
        [简体中文](../../zh-CN/docs/b.md) 台灣的皇后，裡面。
        == .uds/lsp.yaml
        rules: {"link:broken": off}
    """).expect("locale:script-must-match")
    assert tree.fix("--unsafe-fixes") == []
    assert "这是测试，还有说明。`測試` [链接](測試.md)\n\n| Choose | 請選擇 |" in tree.read(
        "locales/zh-CN/docs/a.md"
    )
    assert (
        tree.read("locales/zh-TW/docs/a.md")
        == "台北的皇后，這個。https://example.com/软件 [[说明]] 图片.png\n"
    )


def test_a_variant_keeps_the_canonical_name(tree):
    pair(tree, skill(more="version: 1.0.0\n"), variant().replace("trip\n", "«journey»\n", 1))
    tree.expect("locale:name-must-match-canonical")
    assert tree.fix("--unsafe-fixes") == []


def test_canonical_metadata_and_body_are_english(tree):
    tree.add("""
        == skills/a/SKILL.md
        ---
        description: Plans trips.
        argument-hint: "[city | «城市»]"
        ---
        # Trips | 旅程

        Most of this file is in English, with a word of 中文.
        == core/b.md
        «# 回滾標準»

        這份文件幾乎都是中文。
        ```sh
        a long command that is code and so does not count as English prose
        ```
        == docs/specs/core/SPEC-001-x.md
        # 這是規格，不是標準
    """).expect("canonical:metadata-must-be-english", "canonical:body-must-be-english")
