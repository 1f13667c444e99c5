"""The standard's layers in every kind of variant: templates, `argument-hint` and the version line."""

TEMPLATE = "locale:l3-language-consistency"
HINT = "locale:argument-hint-must-match-language"


def test_templates_are_checked_in_every_kind_of_variant(tree):
    tree.add("""
        == locales/ja/core/review.md
        ```markdown
        «Here is a summary of the changes.»
        ```
        ````text
        error[E0502]: cannot borrow the map as mutable in this scope
        ```bash
        echo this is the output of a tool
        ```
        ````
        == locales/ja/ai/standards/review.ai.yaml
        template: |
          «Here is a summary of the changes.»
        == locales/ja/ai/options/english.ai.yaml
        example: |
          Add a page for the new users
        == locales/de/agents/review.md
        ```text
        «Here is a summary of the changes for you.»
        ```
        ```text
        Das ist die Antwort: here is a summary of the changes for you.
        ```
        == locales/en-GB/agents/review.md
        ```text
        Here is a summary of the changes for you.
        ```
        == manual.md
        == commands/review.md
        == docs/ko/commands/review.md
        ```text
        «Here is a summary of the changes.»
        ```
        == docs/ko/manual.md
        ```text
        The server is now listening for requests.
        ```
        ```md
        ::: tip
        This is how a tip is shown.
        :::
        ```
    """)
    tree.expect(TEMPLATE, select=TEMPLATE)


def test_an_argument_hint_needs_translating_where_it_has_words_for_people(tree):
    hints = [
        '«"[task description]"»',
        "«[city]»",
        "«<issue-number>»",
        "«<base-branch> (default main)»",
        '"[city | 都市]"',
        '"[start|finish] <version> [--target branch]"',
        "<path/to/plan.md>",
        "[json]",
        "[staged]",
        "add tag <id>",
    ]
    for number, hint in enumerate(hints):
        tree.add(
            f"== locales/ja/commands/{number}.md\n---\nargument-hint: {hint}\n---\n`staged` も使えます。\n"
        )
    tree.add("""
        == commands/a.md
        ---
        argument-hint: "[task description]"
        ---
        == locales/de/commands/a.md
        ---
        argument-hint: «"[task description]"»
        ---
        == locales/fr/commands/a.md
        ---
        argument-hint: "[description du travail]"
        ---
    """)
    tree.expect(HINT, select=HINT)


def test_a_version_line_must_agree_with_the_frontmatter(tree):
    def page(line, keys="source_version: 1.2.0\ntranslation_version: 1.3.0"):
        return f"---\n{keys}\n---\n# 標題\n\n{line}\n"

    rules = "locale:version-line-must-match", "canonical:version-line-must-match"
    pages = {
        "locales/zh-TW/core/a.md": page("**版本**: «1.1.0»"),
        "core/a.md": page("**Version**: «1.1.0»", "version: 2.0.0"),
        "locales/zh-TW/core/b.md": page("**版本**: v1.2"),
        "locales/zh-TW/core/c.md": page("> 版本: 1.3.0"),
        "locales/zh-TW/core/d.md": page("```\n**版本**: 9.0.0\n```"),
        "locales/zh-TW/core/e.md": page("## Node.js\n\n**版本**: 18.0"),
        "locales/zh-TW/core/f.md": page("**版本**: 1.1.0", "title: 標題"),
    }
    tree.add("".join(f"== {name}\n{text}" for name, text in pages.items()))
    tree.expect(*rules, select=",".join(rules))


def test_a_project_in_another_language_keeps_its_templates_and_a_switcher_its_words(tree):
    tree.add("""
        == .uds/lsp.yaml
        language: ja
        == core/a.md
        ```markdown
        変更の概要は次のとおりです。
        ```
        == locales/zh-CN/README.md
        **Language / 语言 / 語言 / Dil**
    """)
    tree.expect(select="canonical:l3-language-consistency,locale:script-must-match")


def test_a_file_of_the_project_is_not_taken_for_the_converters_settings(tree):
    tree.add("""
        == t2s.json
        {"name": "ours"}
        == locales/zh-CN/README.md
        «這»是说明。
    """)
    tree.expect("locale:script-must-match", select="locale:script-must-match")
