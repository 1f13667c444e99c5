"""Every link that a reader can follow survives a move, a rename and a new variant. Other text stays."""

import pytest
from lsprotocol import types

from tests.harness.tree import needs_posix
from tests.subjects.graph.test_rename import move

# `@` stands for the path of a link, and `§` for the same path where it is no link.
FORMS = """\
[first]: @
> [quoted]: @ "Title"

- [listed]: <@>

[wrapped]:
  @#goal

> [wrapped
> label]:
> @

[first]: @

[a](@) ![b]( @ 'c') [d [e] f](@) [`]`](@) [![g](@)](@?raw=1) [h
i](
@) [](@) [first] [x][quoted] 😀 [中](@)

<a href=@>a</a> <A HREF='@'>b</A> <img
  src = "@" alt="src=§" title='<a href="§">'>

<picture>
  <source srcset="@ 1x, @ 2x,@">
  <video poster=@ data-note="§"></video>
  <!-- <a href="§"> -->
</picture>

!!! note
    [a](@)

    ??? tip "See [b](@)"

        [c](@)

            [code](§)

!!! 注意

    [inside]: @

=== "Tab"

    <img src="@">

    ```
    [code](§)
    ```

[^1]: A note.

    More [a](@).

<div markdown>
[a](@)
</div>

| Key | Page |
|---|---|
| ` | [a](@) |
| `[code](§)` | [b](@) |
| <!-- | [c](@) |
| --> | |

Term
:   A definition.

    More [a](@).

<Tabs>
  <TabItem value="a">

    [a](@)

    ```

    [code](§)
    ```

  </TabItem>
    <TabItem value="b">

        - [b](@)

    </TabItem>
</Tabs>

a](§) \\[b](§) `[c](§)` [d] (§) href="§" <!-- [e](§) --> <script>f[0](§)</script>
[no definition]: §

<script src="@">
  pages[0](§); "<a href='§'>"
</script>

<style>
a[b](§)
</style>

<!--

[a](§)

-->

    [a](§)
"""


def forms(linked, other, newline="\n"):
    return FORMS.replace("@", linked).replace("§", other).replace("\n", newline)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_every_form_of_link_follows_a_move(editor, tree, newline):
    tree.write("n.md", forms("a.md", "a.md", newline))
    ed = await editor("== a.md\n")
    await move(ed, "a.md", "docs/b.md")
    assert ed.text("n.md") == forms("docs/b.md", "a.md", newline)
    await move(ed, "n.md", "docs/n.md")
    assert ed.text("docs/n.md") == forms("b.md", "a.md", newline)


async def test_each_form_alone_is_enough_for_a_file_to_be_found(editor, tree):
    alone = [
        "[t]: @",
        "> [t]:\n> @",
        "<a HREF = @>",
        "<img srcset='x.png 1x, @ 2x'>",
        "[![b](https://x.test/b.svg)](@)",
        "---\nsee:\n\n    - '[a](@)'\n---",
    ]
    for number, form in enumerate(alone):
        tree.write(f"{number}.md", form.replace("@", "a.md"))
    tree.write("escaped.md", r"[a](my\_a\(1\)&amp;.md) [b](<my_a(1)&.md>) <a href=my_a(1)&amp;.md>")
    ed = await editor("== a.md\n== my_a(1)&.md\n")
    await move(ed, "a.md", "b.md")
    await move(ed, "my_a(1)&.md", "it's (2).md")
    assert [ed.text(f"{number}.md") for number in range(len(alone))] == [
        form.replace("@", "b.md") for form in alone
    ]
    assert ed.text("escaped.md") == "[a](it's%20%282%29.md) [b](<it's (2).md>) <a href=it%27s%20(2).md>"


async def test_every_form_of_link_follows_a_rename(editor, tree):
    tree.write("n.md", forms("adr/0001-a.md", "adr/x.md"))
    ed = await editor("== adr/0001-a.md\n# ADR-0001: A\n")
    await ed.rename("ADR-0002", "adr/0001-a.md", "ADR")
    assert ed.text("n.md") == forms("adr/0002-a.md", "adr/x.md")


async def test_every_form_of_link_leads_from_a_new_variant(editor, tree):
    tree.write("core/a.md", forms("b.md", "b.md"))
    ed = await editor("== core/b.md\n== locales/ja/core/c.md\n")
    await ed.act("Create the ja variant", "core/a.md")
    assert ed.text("locales/ja/core/a.md").endswith(forms("../../../core/b.md", "b.md"))


async def test_reference_links_are_still_links_after_a_rename(editor):
    text = "See [{0}], [{0}][], [it][{1}] and [the {0}\npage].\n\n[{1}]: {0}.md\n[The {1} page]: https://x.test\n"
    ed = await editor(f"== SPEC-001.md\n# SPEC-001\n== n.md\n{text.format('SPEC-001', 'spec-001')}")
    await ed.rename("SPEC-020", "SPEC-001.md", "SPEC")
    assert ed.text("n.md") == text.format("SPEC-020", "spec-020").replace("The spec-020", "the SPEC-020")


def test_a_relation_counts_through_any_link_and_never_in_a_comment(tree):
    tree.add("""
        == SPEC-001.md
        # One

        **Depends on**: [x](<SPEC-002 my file.md>), [y][ref], [three][], <a href="SPEC-005.md">z</a>
        **Related**: <!-- SPEC-006, --> [[SPEC-007]] <!-- and [[SPEC-006]] -->
        ---

        <!--
        **Implements**: SPEC-006

        ## Status

        Superseded by SPEC-006
        -->

        Status
        ------

        <!-- Superseded by SPEC-006 -->
        Accepted <!-- or: superseded by SPEC-006 -->

        [ref]: SPEC-004.md
        [three]: ./SPEC-003%20(old).md "Three"
        == SPEC-002 my file.md
        == SPEC-003 (old).md
        == SPEC-004.md
        == SPEC-005.md
        == SPEC-006.md
        == SPEC-007.md
        == commented.md
        <!--
        # SPEC-008: Not yet
        -->
        # Notes
        <!-- **ID**: SPEC-009 -->
        == underlined.md
        SPEC-010: Ten
        =
    """)
    graph = tree.json("graph")
    assert [(edge["to"], edge["edge"]) for edge in graph["edges"]] == [
        *((f"SPEC-00{number}", "DEPENDS_ON") for number in (2, 3, 4, 5)),
        ("SPEC-007", "RELATED"),
    ]
    assert [node["id"][-2:] for node in graph["nodes"]] == ["01", "02", "03", "04", "05", "06", "07", "10"]
    assert graph["nodes"][0]["status"] == "Accepted"


async def test_a_move_straight_after_that_of_a_folder_is_followed(editor):
    ed = await editor("== 0/a.md\n![i](img/i.png)\n== 0/img/i.png\n== n.md\n")
    await ed.request("workspace/symbol", query="")
    for number in range(1, 6):  # The watcher is now and then quick enough.
        (ed.tree.root / str(number - 1)).rename(ed.tree.root / str(number))
        moved = types.FileRename(ed.uri(str(number - 1)), ed.uri(str(number)))
        ed.client.workspace_did_rename_files(types.RenameFilesParams([moved]))
        files = [types.FileRename(ed.uri(f"{number}/img/i.png"), ed.uri("i.png"))]
        edit = await ed.request("workspace/willRenameFiles", files=files)
        edits = edit.changes or {file.text_document.uri: file.edits for file in edit.document_changes}
        assert {ed.name(uri): edits[uri][0].new_text for uri in edits} == {f"{number}/a.md": "../i.png"}


async def test_wiki_links_follow_an_attachment_and_a_path_in_other_letter_case(editor):
    ed = await editor("""
        == docs/Note.md
        == docs/plan.png
        == docs/SPEC-001-plan.png
        == docs/twice.png
        == twice.png
        == SPEC-001.md
        == n.md
        ![[plan.png|200]] ![[SPEC-001-plan.png]] ![[twice.png]] [[Docs/note]] [[ Note ]]
    """)
    for old, new in ("plan.png", "map.png"), ("SPEC-001-plan.png", "b.png"), ("twice.png", "c.png"):
        files = [types.FileRename(ed.uri(f"docs/{old}"), ed.uri(f"docs/{new}"))]
        if edit := await ed.request("workspace/willRenameFiles", files=files):
            ed.apply(edit)
    await move(ed, "docs/Note.md", "docs/Memo.md")
    assert ed.text("n.md") == "![[map.png|200]] ![[b.png]] ![[twice.png]] [[docs/Memo]] [[ Memo ]]\n"


@needs_posix
async def test_a_new_name_does_not_break_the_frontmatter_that_holds_it(editor):
    ed = await editor("""
        == Note.md
        == SPEC-001-a.md
        == DEC-001.md
        ---
        see: ['[[Note]]', "[[Note]]", '[a](Note.md)']
        impacts: [SPEC-001-a]
        ---
        [[Note]] [[SPEC-001-a]] `[[SPEC-001-a]]`
    """)
    await move(ed, "Note.md", """Bob's "note".md""")
    await move(ed, "SPEC-001-a.md", "SPEC-001-C#, again: b.md")
    assert ed.text("DEC-001.md").splitlines()[1:] == [
        r"""see: ['[[Bob''s "note"]]', "[[Bob's \"note\"]]", '[a](Bob''s%20"note".md)']""",
        "impacts: [SPEC-001]",
        "---",
        """[[Bob's "note"]] [[SPEC-001]] `[[SPEC-001-a]]`""",
    ]


async def test_a_page_named_without_its_ending_is_followed_whichever_ending_it_has(editor):
    ed = await editor("== docs/a.mdx\n== docs/b.md\n== n.md\n[a](docs/a) [b](docs/b.html) [[docs/a]]\n")
    await move(ed, "docs/a.mdx", "pages/a.mdx")
    await move(ed, "docs/b.md", "pages/b.mdx")
    assert ed.text("n.md") == "[a](pages/a) [b](pages/b.html) [[pages/a]]\n"
