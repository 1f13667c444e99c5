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


def test_a_document_without_relations_names_the_files_that_mention_it(tree):
    tree.add(
        "== adr/0001-a.md\n# 1. A\n== adr/0002-b.md\n# 2. B\n\nAs [decided](0001-a.md).\n== n.md\nSee ADR-0001.\n"
    )
    assert tree.run("impact", "ADR-0001").stdout.endswith("mentioned in 2 files: adr/0002-b.md, n.md\n")
    assert tree.run("impact", "ADR-0002").stdout.endswith("Nothing is linked to it.\n")


def test_a_variant_counts_among_the_files_that_mention_a_document_but_never_links_it(tree):
    tree.add("== SPEC-001.md\n== locales/ja/a.md\n---\nimpacts: SPEC-001\n---\n")
    (tree.root / "locales/ja/b.md").write_bytes("SPEC-001 café\n".encode("latin-1"))
    done = tree.run("impact", "SPEC-001")
    assert done.stdout.endswith("mentioned in 1 file: locales/ja/a.md\n")
    assert "may be linked" not in done.stderr


def test_an_installed_copy_makes_no_record_when_it_joins_the_graph(tree):
    tree.add("== .claude/skills/adr/.adr-dir\n../../../log\n== log/0001-a.md\n# A\n")
    assert tree.json("graph")["nodes"] == []
    # The search for an unknown id is what brings the copies in.
    assert "declares no id" in tree.run("impact", "SPEC-009", "log/0001-a.md").stderr
