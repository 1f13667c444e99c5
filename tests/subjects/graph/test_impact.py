def test_an_alias_or_a_merge_key_in_a_relation_makes_an_edge(tree):
    tree.add(
        "== SPEC-001.md\n---\nshared: &ids [SPEC-002]\nbase: &base {related: SPEC-003}\n"
        "impacts: &loop [*ids, *loop]\n<<: *base\n---\n== SPEC-002.md\n== SPEC-003.md\n"
    )
    assert {(one["id"], one["edge"]) for one in tree.json("impact", "SPEC-001")["nodes"]} == {
        ("SPEC-002", "IMPACTS"),
        ("SPEC-003", "RELATED"),
    }


def test_the_graph_names_a_file_that_it_could_not_read(tree):
    tree.add("== SPEC-001.md\n== SPEC-002.md\n")
    (tree.root / "ADR-001.md").write_bytes("---\nimpacts: SPEC-001\n---\ncafé\n".encode("latin-1"))
    warned = [
        "ADR-001.md may be linked" in tree.run("graph", *words).stderr
        for words in ([], ["SPEC-001"], ["SPEC-002"])
    ]
    assert warned == [True, True, False]
