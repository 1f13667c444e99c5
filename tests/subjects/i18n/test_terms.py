"""`locale:term`: glossaries, the words of the other Chinese region, and the fix."""

import frontmatter
import pytest

TERM = "locale:term"


def test_words_of_the_other_region_are_replaced_and_links_follow_a_heading(tree):
    tree.add("""
        == locales/zh-CN/guide.md
        ---
        description: 管理«专案»。
        slug: 专案
        ---
        # «专案»的«程式码»

        见[上文](#专案的程式码)和[«专案»说明]。<a id="专案"></a>解方程式，尽快取消，成立专案组，运行 `专案`。
        请写“项目”，不写“专案”。见 专案.md。

        ```sh
        mkdir 专案
        ```

        [«专案»说明]: other.md
        == locales/zh-CN/other.md
        见[指南](guide.md#专案的程式码)。
        == locales/zh-TW/guide.md
        重啟«服務器»，釋放«內存»。系統內存在問題，請重視頻率，啟動離線程式。
        == locales/zh-HK/guide.md
        安裝軟件。
    """)
    tree.expect(TERM, select=TERM)
    assert tree.fix("--unsafe-fixes", "--select", TERM) == []
    text = tree.read("locales/zh-CN/guide.md")
    assert (
        "description: 管理项目。\nslug: 专案\n---\n# 项目的代码\n\n见[上文](#项目的代码)和[项目说明]。"
        in text
    )
    assert text.count("专案") == 7
    assert tree.read("locales/zh-CN/other.md") == "见[指南](guide.md#项目的代码)。\n"
    assert tree.read("locales/zh-TW/guide.md").startswith("重啟伺服器，釋放記憶體。系統內存在問題")


def test_a_glossary_names_words_in_any_language_and_overrules_the_region(tree):
    tree.add("""
        == .uds/lsp.yaml
        glossary:
          pt:
            file: {use: arquivo, avoid: [ficheiro]}
            note: {use: "nota: *curta*", avoid: apontamento}
          zh-CN:
            project: 专案
            code: {use: 源代码, avoid: 代码}
        == locales/pt-BR/a.md
        ---
        description: Um «apontamento» sobre isso
        ---
        «Ficheiro» novo, um «ficheiro» e um «apontamento». Não: ficheiros, meu-ficheiro, ficheiro.txt, `ficheiro`.
        == locales/zh-CN/a.md
        专案的«代码»和源代码在«伺服器»上。
        == guide.md
        # Guide
        == docs/ja/guide.md
        «サーバ»とサーバーの«ログ»をプログラムで読む。
        == docs/ja/GLOSSARY.md
        | English | 日本語 | Avoid |
        |---|---|---|
        | server | サーバー | サーバ |
        | log | **記録** | ログ、ろぐ |
    """)
    tree.expect(TERM, select=TERM)
    assert tree.fix("--unsafe-fixes", "--select", TERM) == []
    page = frontmatter.loads(tree.read("locales/pt-BR/a.md"))
    assert page["description"] == "Um nota: *curta* sobre isso"
    assert page.content.startswith("Arquivo novo, um arquivo e um nota: \\*curta\\*. Não: ficheiros,")
    assert tree.read("docs/ja/guide.md") == "サーバーとサーバーの記録をプログラムで読む。\n"


def test_a_fault_in_the_glossary_costs_only_its_entry(tree):
    tree.add("""
        == .uds/lsp.yaml
        glossary:
          «Japanese»: {a: b}
          ko: «[a, b]»
          ja:
            «log»: {wanted: 記録}
            server: {use: サーバー, avoid: [«サーバー», 鯖]}
        == locales/ja/a.md
        «鯖»を起動する。
    """)
    tree.expect(*["settings:invalid"] * 4, TERM, select=f"settings,{TERM}")


async def test_an_edit_to_the_glossary_reaches_an_open_variant(editor):
    table = "| English | ja | Avoid |\n|---|---|---|\n| server | サーバー | |\n"
    client = await editor(f"== locales/ja/GLOSSARY.md\n{table}== locales/ja/a.md\n鯖を起動する。\n")
    assert await client.problems("locales/ja/a.md") == []
    client.open("locales/ja/GLOSSARY.md")
    client.replace("locales/ja/GLOSSARY.md", "サーバー | |", "サーバー | 鯖 |")
    await client.settles("locales/ja/a.md", [(TERM, "鯖")])
    await client.act("Replace with", "locales/ja/a.md", "鯖")
    assert client.text("locales/ja/a.md") == "サーバーを起動する。\n"


@pytest.mark.corpus
def test_upstreams_zh_cn_has_taiwans_word_for_a_project(corpus):
    found = corpus("uds").findings("--select", TERM)
    assert all(one["file"].startswith("locales/zh-CN/") for one in found)
    assert sum('"专案"' in one["message"] for one in found) > 200
