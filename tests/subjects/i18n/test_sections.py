"""A variant is judged by its text: missing sections, commands and numbers, and copies."""

import random

import pytest

from uds_lsp.syntax.markdown import Markdown
from uds_lsp.syntax.markdown.plain_headings import outline_headings

MISSING, CODE, UNTRANSLATED = "locale:missing-section", "locale:code-must-match", "locale:untranslated"
GUIDE = """\
# Tea

How to brew tea at home, from the leaf to the cup.

## Water

Heat it to 80 degrees with `kettle --soft`.

## Leaves

- Sencha
- Assam
- Rooibos

### Storage

Keep them dry, and use them within 12 months.

## Serving

| Cup | Size |
|---|---|
| Small | 150 ml |
"""
HEAD = "# Té\n\nCómo preparar el té en casa, desde la hoja hasta la taza.\n\n"
WATER = "## Agua\n\nCaliéntala a 80 grados con `kettle --soft`.\n\n"
LEAVES = "## Hojas\n\n- Sencha\n- Assam\n- Rooibos\n\n"
STORAGE = "### Conservación\n\nGuárdalas secas y úsalas antes de 12 meses.\n\n"
SERVING = "## Servicio\n\n| Taza | Tamaño |\n|---|---|\n| Pequeña | 150 ml |\n\n"
HISTORY = "## Historia\n\n1. China\n2. Japón\n\n> Hace mucho tiempo.\n\n"
IGNORE = f"<!-- uds-lsp: ignore {MISSING} -->\n"


def variants_of(report):
    return {row["path"]: row["variants"] for row in report["files"]}


def test_the_missing_sections_are_named_and_an_abridgement_is_honoured(tree):
    cases = {
        "whole": (HEAD + WATER + LEAVES + STORAGE + SERVING, []),
        "moved": (HEAD + SERVING + WATER + LEAVES + STORAGE, []),
        "deeper": (("\n" + HEAD + WATER + LEAVES + STORAGE + SERVING).replace("\n#", "\n##"), []),
        "first": (HEAD + LEAVES + STORAGE + SERVING, ["Water"]),
        "saved": ("\ufeff" + (HEAD + WATER + LEAVES + SERVING).replace("\n", "\r\n"), ["Storage"]),
        "nested": (HEAD + WATER + SERVING, ["Leaves", "Storage"]),
        "as-many": (HEAD + LEAVES + STORAGE + SERVING + HISTORY, ["Water"]),
        "abridged": (IGNORE + "\n" + HEAD + SERVING, []),
        "one-gap": (HEAD + IGNORE + "\n" + LEAVES + STORAGE, ["Serving"]),
        "marked": (
            HEAD + WATER.replace("\n", "\n<!-- uds-lsp: translate -->\n", 1) + LEAVES + STORAGE,
            ["Water", "Serving"],
        ),
    }
    for name, (text, _) in cases.items():
        tree.write(f"core/{name}.md", GUIDE)
        tree.write(f"locales/es/core/{name}.md", text)
    report = tree.json("coverage")
    found = {name: variants_of(report)[f"core/{name}.md"]["es"] for name in cases}
    assert {name: one["sections"]["missing"] for name, one in found.items()} == {
        name: missing for name, (_, missing) in cases.items()
    }
    assert all((one["state"] == "drifted") == bool(cases[name][1]) for name, one in found.items())
    assert found["as-many"]["sections"]["extra"] == ["Historia"]
    assert found["whole"]["evidence"] == ["outline"]
    assert [row["path"] for row in report["files"][:3]] == [
        "core/marked.md",
        "core/nested.md",
        "core/as-many.md",
    ]

    findings = tree.findings("--select", f"{MISSING},{UNTRANSLATED}")
    messages = {(one["file"].rpartition("/")[2], one["rule"]): one["message"] for one in findings}
    assert len(findings) == len(messages) == 7
    assert messages["nested.md", MISSING].endswith('2 sections of its canonical file: "Leaves", "Storage".')
    assert '"Agua"' in messages["marked.md", UNTRANSLATED]

    lines = tree.run("coverage", "--locale", "ES", "--state", "drifted").stdout.splitlines()
    assert lines[1].split() == ["es", "4", "6", "0"]
    assert [line.split()[1] for line in lines if line.startswith("core/")] == ["drifted"] * 6
    assert "There are: es" in tree.run("coverage", "--locale", "ja", status=2).stderr


def test_yaml_is_aligned_by_keys_and_a_root_file_between_its_languages(tree):
    found = tree.add("""
        == ai/standards/tea.ai.yaml
        id: tea
        meta: {version: 1.0.0, updated: 2026-01-01}
        limits:
          degrees: 80
          minutes:
            green: 2
        rules:
          - id: rinse
            text: Rinse the pot.
          - id: pour
            text: Pour slowly.
        words:
          Loose leaf: Tea that is in no bag.
        == locales/ja/ai/standards/tea.ai.yaml
        «id»: tea
        meta: {version: 1.0.0, language: ja}
        rules:
          - id: pour
            text: ゆっくり注ぐ。
        limits:
          «degrees: 90»
        words:
          茶葉: 袋に入っていないお茶。
        == CLAUDE.md
        # Project
        ## English
        ### Build
        ```sh
        npm ci
        ```
        ### Style
        - Short lines
        - No tabs
        «## Español»
        ### Compilar
        ```sh
        «npm install»
        ```
        ## 中文版 (zh-TW)
        ### 建置
        ```sh
        npm ci
        ```
        ### 風格
        - 短行
        - 不用定位字元
    """).expect(MISSING, CODE, MISSING, CODE, select=f"{MISSING},{CODE}")
    messages = " ".join(one["message"] for one in found)
    assert '2 keys of its canonical file: "limits.minutes", "rules.rinse".' in messages
    assert '1 section of "English": "Style".' in messages


BLOCKS = [
    # The language, the canonical's code, the Spanish variant's, and whether they differ.
    ("bash", "npm ci  # Install 2 tools", "npm ci  # Instala dos herramientas", False),
    ("bash", 'git commit -m "Fix 3 bugs"', 'git commit -m "Corrige tres errores"', False),
    ("bash", "git checkout -b feature/login", "git checkout -b feature/acceso", False),
    ("bash", "uds add <name of skill> --yes", "uds add <nombre> --yes", False),
    ("bash", "curl -o a.md \\\n  https://example.com/a", "curl -o a.md https://example.com/a", False),
    ("bash", "cat <<EOF\nrun --all 2 times\nEOF", "cat <<EOF\nejecuta todo dos veces\nEOF", False),
    ("console", "$ make\nall 3 tests pass", "$ make\nlas tres pruebas pasan", False),
    ("markdown", "Limit: 5", "Limit: 6", False),
    ("python", 'wait(5, "up to 5 s")  # 1st', 'wait(5, "hasta cinco s")  # primero', False),
    ("", "/plan add a login page", "/plan añade una página de acceso", False),
    ("bash", "npm ci", "npm install", True),
    ("bash", "git push --force-with-lease", "git push --force", True),
    ("bash", "make build", "make build -j 4", True),
    ("bash", "sleep 30", "sleep 3", True),
    ("bash", "npm ci\nnpm run lint\nnpm test", "npm ci\nnpm test", True),
    ("", "docker compose up -d", "docker compose up", True),
    ("python", "retries = 3  # At most\nrun()", "retries = 5  # Como mucho\nrun()", True),
    ("json", '{\n  "version": "2.1"\n}', '{\n  "version": "2.0"\n}', True),
]


def test_only_commands_and_numbers_count_as_differences_in_code(tree):
    for number, (language, source, target, _) in enumerate(BLOCKS):
        tree.write(f"core/n{number}.md", f"# Run\n\n```{language}\n{source}\n```\n")
        tree.write(f"locales/es/core/n{number}.md", f"# Uso\n\n```{language}\n{target}\n```\n")
    tree.add("""
        == core/ja.md
        ```sh
        cp rules ~/rules/team
        ```
        ```sh
        uds init --locale en
        uds add my-skill
        ```
        == locales/ja/core/ja.md
        ```sh
        cp rules ~/rules
        ```
        ```sh
        uds init --locale ja
        uds add 私のスキル
        ```
    """)
    found = tree.findings("--select", CODE)
    differing = [f"locales/es/core/n{number}.md" for number, block in enumerate(BLOCKS) if block[3]]
    assert sorted(one["file"] for one in found) == [*differing, "locales/ja/core/ja.md"]
    assert tree.text_of(found[-1]) == "cp rules ~/rules"
    assert "This has 5 where the canonical file has 3." in [one["message"] for one in found]


def test_a_block_of_commands_that_a_section_lacks_is_a_difference(tree):
    install, run = "```sh\nnpm install tea\n```\n", "```\nnpx tea --brew 'a pot'\n```\n"
    bodies = {
        "de": "",
        "es": install,
        "fr": "`npm install tea`, puis `npx tea --brew 'une théière'`.\n",
        "pt": f"{install}\n## Mais\n\n{run}",
    }
    tree.write("core/a.md", f"# Run\n\nDo this.\n\n{install}\n{run}\n```text\nIt prints this\n```\n")
    for locale, body in bodies.items():
        tree.write(f"locales/{locale}/core/a.md", f"# Uso\n\nAsí.\n\n{body}")
    found = tree.findings("--select", CODE)
    assert [(one["file"].split("/")[1], one["message"].split("`")[1]) for one in found] == [
        ("de", "npm install tea"),
        ("de", "npx tea --brew 'a pot'"),
        ("es", "npx tea --brew 'a pot'"),
    ]
    assert tree.text_of(found[0]) == "# Uso"


def test_a_copy_is_untranslated_but_a_skill_may_keep_its_instructions(tree):
    skill = "---\nname: tea\ndescription: {}\n---\n" + GUIDE
    files = {
        "core/a.md": GUIDE,
        "locales/de/core/a.md": GUIDE.replace("at home", "at the office"),
        "locales/ja/core/a.md": GUIDE + "\n[日本語](#お茶のいれ方と茶葉の保存について)\n",
        "locales/ko/core/a.md": "",
        "locales/es/core/a.md": HEAD + WATER + LEAVES + STORAGE + SERVING,
        "locales/en-GB/core/a.md": GUIDE,
        "skills/tea/SKILL.md": skill.format("Brews tea."),
        "locales/ja/skills/tea/SKILL.md": skill.format("お茶をいれます。"),
        "locales/de/skills/tea/SKILL.md": skill.format("Brews tea."),
    }
    for name, text in files.items():
        tree.write(name, text)
    assert [one["file"] for one in tree.findings("--select", UNTRANSLATED)] == [
        "locales/de/core/a.md",
        "locales/de/skills/tea/SKILL.md",
        "locales/ja/core/a.md",
        "locales/ko/core/a.md",
    ]
    assert variants_of(tree.json("coverage"))["core/a.md"]["ja"]["reason"] == "It has no text of its own"


def test_headings_that_a_nested_fence_hides_are_not_missing(tree):
    example = "{0}text\nSession\n```sh\nmake\n```\n\n## Fix 1\n\nDone.\n\n```sh\nmake\n```\n{0}\n"
    tree.write("core/a.md", "# A\n\n## Example\n\n" + example.format("```"))
    tree.write("locales/ja/core/a.md", "# 題\n\n## 例\n\n" + example.format("````"))
    assert tree.rules("--select", MISSING) == []


@pytest.mark.parametrize("seed", range(3))
def test_the_quick_headings_are_the_parsers(seed):
    lines = [
        "# A",
        "## B ##",
        " ## C",
        "#D",
        "#",
        "",
        "",
        "text",
        "---",
        "===",
        "-",
        "- item",
        "  ```",
        "```",
        "~~~",
    ]
    lines += [
        "> # Q",
        "<div>",
        "</div>",
        "<!-- c -->",
        "<!--",
        "-->",
        "<pre>",
        "    # code",
        "a <b>",
        "| a |",
    ]
    chance = random.Random(seed)
    for _ in range(1500):
        text = chance.choice(["\n", "\r\n"]).join(chance.choices(lines, k=chance.randint(1, 8)))
        assert outline_headings(Markdown(text)) == list(Markdown(text).headings()), text


def test_what_cannot_be_compared_lacks_no_sections_and_is_not_current(tree):
    for name in ("broken", "quoted"):
        tree.write(f"ai/{name}.ai.yaml", "a: One\nb: Two\nc: Three\n")
    tree.write("locales/ja/ai/broken.ai.yaml", "a: 一\n" + "x: y: z\n" * 300 + "b: 二\nc: 三\n")
    tree.write("locales/ja/ai/quoted.ai.yaml", "a: 一: 壱\nb: 二\nc: 三\n")
    tree.write("locales/ja/ai/other.ai.yaml", "source: ../../../core/a.md\na: 一\n")
    tree.write("core/a.md", GUIDE)
    tree.write("core/latin.md", b"# Caf\xe9\n")
    tree.write("locales/ja/core/latin.md", "# 題\n")
    assert tree.rules("--select", MISSING) == []
    found = {path: one["ja"] for path, one in variants_of(tree.json("coverage")).items()}
    assert {path for path, one in found.items() if "cannot be read" in one["reason"]} == {
        "ai/broken.ai.yaml",
        "core/latin.md",
    }
    assert found["core/a.md"]["evidence"] == []


def test_an_abridged_translation_keeps_its_headings_and_a_guess_is_called_one(tree):
    table = "| a | b |\n|---|---|\n| 30 | 90 |\n"
    tree.write(
        "docs/en/flat.md", f"# T\n\nText.\n\n## Life\n\nWords.\n\n### States\n\n{table}\n## End\n\n- a\n"
    )
    tree.write("docs/ja/flat.md", f"# 題\n\n本文。\n\n## 寿命\n\n{table}\n## 終\n\n- あ\n")
    tree.write("docs/en/free.md", "# T\n\nText.\n\n## One\n\n- a\n- b\n- c\n\n## Two\n\n- d\n- e\n- f\n- g\n")
    tree.write("docs/ja/free.md", "# 題\n\n本文。\n\n## まとめ\n\n- あ\n- い\n")
    flat, free = (one["message"] for one in tree.findings("--select", "locale:missing-section"))
    assert flat.endswith('1 section of its canonical file: "States".')
    assert "1 section of its canonical file: perhaps" in free


def test_text_under_the_neighbouring_heading_makes_no_section_missing(tree):
    rows = "|---|---|\n| Sencha | 70 |\n| Assam | 95 |\n| Oolong | 85 |\n| Rooibos | 100 |\n\n"
    about, tips = "We sell Kyusu and Gaiwan pots from Uji.\n\n", "- Use `kettle --soft`.\n- Set a timer.\n\n"
    kinds, notes = f"## Kinds\n\n{about}", f"## Notes\n\n{tips}| Tea | Heat |\n{rows}"
    intro, table = "Uji 産の Kyusu と Gaiwan を売っています。\n\n", f"| 茶 | 温度 |\n{rows}"
    first, second = "## 種類\n\n", "## 注意\n\n- `kettle --soft` を使う。\n- 時間を計る。\n\n"
    links = "## 関連\n\n1. [店](https://example.com)\n\n"
    # The canonical's sections, the variant's, and those that are missing and extra.
    cases = {
        "up": (kinds + notes, first + intro + table + second, [], ["関連"]),
        "heading-later": (kinds + notes, intro + first + table + second, [], ["関連"]),
        "down": (notes + kinds, second + first + table + intro, [], ["関連"]),
        "few-words": (kinds + notes, first + intro + table + "## 注意\n\n- 弱火で。\n\n", [], ["関連"]),
        "left-out": (kinds + notes, "## 温度\n\n" + table + second, ["Kinds"], ["注意", "関連"]),
        "merged": (
            kinds + notes,
            first + intro + table + "## 歴史\n\n> 1191 年。\n\n",
            ["Kinds"],
            ["歴史", "関連"],
        ),
    }
    for name, (source, target, _, _) in cases.items():
        tree.write(f"core/{name}.md", f"# Tea\n\n{source}## Brewing\n\n```sh\nbrew --cups 2\n```\n")
        tree.write(
            f"locales/ja/core/{name}.md", f"# お茶\n\n{target}## 抽出\n\n```sh\nbrew --cups 2\n```\n\n{links}"
        )
    report = variants_of(tree.json("coverage"))
    found = {name: report[f"core/{name}.md"]["ja"]["sections"] for name in cases}
    assert {name: (one["missing"], one["extra"]) for name, one in found.items()} == {
        name: case[2:] for name, case in cases.items()
    }
    assert [one["file"] for one in tree.findings("--select", MISSING)] == [
        "locales/ja/core/left-out.md",
        "locales/ja/core/merged.md",
    ]
