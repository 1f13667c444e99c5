"""What a project that does not follow UDS, or does not write in English, is held to."""

RULE = "canonical:description-must-be-ascii"


def write_skills(tree, descriptions, top="skills"):
    for name, text in descriptions.items():
        tree.write(f"{top}/{name}/SKILL.md", f"---\nname: {name}\ndescription: {text}\n---\n")


def severities(tree):
    return {one["file"].split("/")[-2]: one["severity"] for one in tree.findings()}


def test_typography_and_hand_made_copies_count_only_with_a_sign_of_uds(tree):
    marks = {
        "dash": "Plans — fast.",
        "emoji": "Plans 🚀 at 20 °C.",
        "name": "Writes a résumé the Diátaxis way.",
    }
    words = {
        "han": "Plans 🚀 trips, 旅行",
        "spanish": "Gestión de viajes.",
        "keyword": "Use for trips, férias.",
    }
    write_skills(tree, marks | words | {"copy": "Plans."})
    write_skills(tree, {"copy": "Plans in Cursor."}, ".cursor/skills")
    tree.write(".uds/lsp.yaml", "exclude: [none]\n")
    assert severities(tree) == dict.fromkeys(marks, "info") | dict.fromkeys(words, "error")
    tree.commit()
    tree.write(".uds/install.yaml", "locale: en\n")
    assert len(tree.findings("--since", "HEAD")) == len(marks) + 1
    assert severities(tree) == dict.fromkeys(marks | words, "error") | {"copy": "warn"}


def test_the_language_setting_is_named_where_most_skills_need_it_and_ends_their_findings(tree):
    write_skills(tree, {"a": "旅行を計画します。", "b": "Plans.", "c": "Packs."})
    assert "language" not in tree.findings()[0]["message"]
    write_skills(
        tree, {"b": "お茶を淹れます — API も。", "c": "여행을 계획합니다", "d": "荷物をまとめます。"}
    )
    advised = {one["file"] for one in tree.findings() if "`language: ja`" in one["message"]}
    assert advised == {f"skills/{name}/SKILL.md" for name in "abd"}
    tree.write(".uds/lsp.yaml", "language: ja\n")
    assert [(one["rule"], tree.text_of(one)) for one in tree.findings()] == [(RULE, "여행을")]
