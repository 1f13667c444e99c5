"""What a rename must follow, what it must leave and name, and when it must refuse."""

import pytest
from pygls.exceptions import JsonRpcException

from tests.subjects.graph.test_rename import move


async def notices(ed):
    """They follow the answers in order, so one more rename with a leftover shows that all have come."""
    ed.tree.write("last.md", "---\nid: LAST-1\n---\n```\nLAST-1\n```\n")
    ed.open("last.md")
    await ed.rename("LAST-2", "last.md", "LAST")
    await ed.until(lambda: any("LAST-1" in one for one in ed.messages()))
    return [one for one in ed.messages()[:-1] if not one.startswith("The rename changes")]


async def test_longer_ids_and_names_stay_and_are_named(editor):
    stays = (
        "[[TASK-0400-ADR-0010-Questions]] CHG-20260525-ADR-0010-Polish [[notes on ADR-0010]] fix-for-ADR-0010\n"
        "![[ADR-0010-plan.png]] old-ADR-0010.md\n"
    )
    others = "other#ADR-0010 ADR-00100 SPEC-ADR-0010 MADR 10\n"
    ed = await editor(f"""\
== ADR-0010.md
# ADR-0010: Ask
== TASK-0400-ADR-0010-Questions.md
---
id: TASK-0400
related: ["[[ADR-0010]]", "[[CHG-20260525-ADR-0010-Polish]]", fix-for-ADR-0010]
---
== c.md
---
id: CHG-20260525-ADR-0010-Polish
---
== f.md
---
id: fix-for-ADR-0010
---
== n.md
pre-ADR-0010
{stays}{others}```
ADR 10
```
== data.json
{{
  "decision": "ADR-0010"
}}
== NOTES
see adr-0010
== clean.txt
ADR-0011
""")
    ed.tree.write("picture.png", b"\x89PNG\0 ADR-0010")
    await ed.rename("ADR-0020", "ADR-0010.md", "ADR")
    assert ed.text("n.md") == f"pre-ADR-0020\n{stays}{others}```\nADR 10\n```\n"
    assert '["[[ADR-0020]]", "[[CHG-20260525-ADR-0010-Polish]]", fix-for-ADR-0010]' in ed.text(
        "TASK-0400-ADR-0010-Questions.md"
    )
    assert await notices(ed) == [
        "The rename left ADR-0010 in 6 files. Check NOTES:1; TASK-0400-ADR-0010-Questions.md:3; c.md:2; "
        "data.json:2; f.md:2; n.md:2, 3, 6."
    ]


async def test_every_spelling_of_a_records_number_follows(editor):
    files = """\
== adr/{1}-layout.md
# {0}. Layout (v2)

[Top](#{0}-layout-v2)
== adr/0017-data.md
# 17. Data

## Status

Amends [{0}. Layout]({1}-layout.md#{0}-layout-v2)

## Why not ADR {0}?

ADR {1}, ADR #{1}, [{1}]({1}-layout.md), [Decision {0}][it], [10 reasons][it], [10. Other](0017-data.md),
[{1}-layout.md]({1}-layout.md), `adr/{1}-layout.md`, [[{1}-layout#{0}. Layout (v2)]], ADR 100, ADR 10.5
<a id="ADR-{1}"></a>

[it]: {1}-layout.md
== n.md
[a](adr/0017-data.md#why-not-adr-{0}) [b](adr/0017-data#ADR-{1}) [[0017-data#Why not ADR {0}?]]
== mkdocs.yml
nav: [adr/{1}-layout.md]
== main.py
# As ADR {0} says.
== other/adr/0010-else.md
# 10. Else
ADR 10
"""
    ed = await editor(files.format("10", "0010"))
    await ed.rename("ADR-0042", "adr/0010-layout.md", "10")
    ed.save_all()
    texts = {f"== {name}\n{data.decode()}" for name, data in ed.tree.snapshot().items()}
    assert texts == {f"== {part}" for part in files.format("42", "0042").split("== ")[1:]}
    assert await notices(ed) == []


async def test_qualified_and_unnumbered_ids_can_be_renamed(editor):
    ed = await editor("""
        == adr/ACME-ADR-Operator-0002-x.md
        # ACME-ADR-Operator-0002: X
        == SPEC-CLI-NOTIFY.md
        # SPEC-CLI-NOTIFY: Notify
        **Impacted by**: ACME-ADR-Operator-0002
        == app.py
        # implements SPEC-CLI-NOTIFY, not SPEC-CLI-NOTIFY-ALL
    """)
    await ed.rename("ACME-ADR-OPERATOR-0003", "SPEC-CLI-NOTIFY.md", "ACME")
    with pytest.raises(JsonRpcException, match="must be like it"):
        await ed.rename("notify", "app.py", "SPEC")
    await ed.rename("SPEC-012", "app.py", "SPEC")
    assert ed.text("adr/ACME-ADR-Operator-0003-x.md") == "# ACME-ADR-Operator-0003: X\n"
    assert ed.text("SPEC-012.md") == "# SPEC-012: Notify\n**Impacted by**: ACME-ADR-Operator-0003\n"
    assert ed.text("app.py") == "# implements SPEC-012, not SPEC-CLI-NOTIFY-ALL\n"


async def test_wiki_links_with_a_path_follow_the_folder_the_file_and_the_id(editor):
    ed = await editor("""
        == vault/docs/SPEC-001-tea.md
        # SPEC-001: Tea
        [[../notes/milk]]
        == vault/docs/pot.png
        == vault/notes/milk.md
        [[docs/SPEC-001-tea]] [[../docs/SPEC-001-tea.md|tea]]
        == n.md
        [[vault/docs/SPEC-001-tea#Cups]] [[docs/SPEC-001-tea]] ![[vault/docs/pot.png]] [[milk]] `[[docs/SPEC-001-tea]]`
    """)
    await move(ed, "vault/docs", "vault/all/specs")
    assert ed.text("vault/all/specs/SPEC-001-tea.md").endswith("[[../../notes/milk]]\n")

    async def where():
        return [ed.name(one.location.uri) for one in await ed.request("workspace/symbol", query="SPEC")]

    await ed.eventually(where, ["vault/all/specs/SPEC-001-tea.md"])
    await move(ed, "vault/all/specs/SPEC-001-tea.md", "vault/SPEC-001-chai.md")
    await move(ed, "vault/notes/milk.md", "vault/notes/cream.md")
    await ed.rename("SPEC-002", "vault/SPEC-001-chai.md", "SPEC")
    assert ed.text("vault/SPEC-002-chai.md") == "# SPEC-002: Tea\n[[./notes/cream]]\n"
    assert ed.text("vault/notes/cream.md") == "[[SPEC-002-chai]] [[../SPEC-002-chai.md|tea]]\n"
    assert ed.text("n.md") == (
        "[[vault/SPEC-002-chai#Cups]] [[SPEC-002-chai]] ![[vault/all/specs/pot.png]] [[cream]] "
        "`[[docs/SPEC-001-tea]]`\n"
    )


async def test_a_rename_that_would_do_harm_is_refused_with_the_place(editor):
    ed = await editor("""
        == SPEC-001.md
        # SPEC-001
        == SPEC-002.md
        # SPEC-002
        == SPEC-003.md
        # SPEC-003
        == SPEC-004.md
        # SPEC-004
        == DEC-001.md
        ---
        impacts: [SPEC-009]
        ---
        == label.md
        See [SPEC-002].

        [SPEC-012]: https://example.com/other
        [SPEC-002]: SPEC-002.md
        == app.py

        # implements SPEC-003/notes
        == r.md
        ---
        id: REQ-001
        ---
        == style.md
        ---
        id: STYLE
        ---
        == REQ-002.md
        # Known by the prefix of REQ-001
        == skills/x/SKILL.md
        == .uds/install.yaml
        locale: en
        == .claude/skills/x/SKILL.md
        # An installed copy
        [a](../../../SPEC-004.md)
    """)
    for file, needle, new, message in [
        ("SPEC-001.md", "SPEC", "SPEC-009", "DEC-001.md:2 SPEC-009 already stands for"),
        ("SPEC-002.md", "SPEC", "SPEC-012", "label.md:1 the link to SPEC-002.md would break"),
        ("SPEC-003.md", "SPEC", "SPEC-013", "app.py:2 SPEC-003 would no longer lead"),
        ("SPEC-004.md", "SPEC", "SPEC-014", "SKILL.md:2 the link to ../../../SPEC-004.md would break"),
        ("style.md", "STYLE", "house-style", "style.md:2 an id that is not in upper case"),
        ("r.md", "REQ", "NEED-001", "REQ-002.md:1 REQ-002 would be lost"),
    ]:
        with pytest.raises(JsonRpcException, match=message):
            await ed.rename(new, file, needle)
    # The trials have left the index as it was.
    assert await ed.definition("label.md", "SPEC") == [("SPEC-002.md", "SPEC-002")]
    assert await notices(ed) == []


async def test_anchors_follow_as_a_page_shows_their_headings(editor):
    headings = {
        "_Why_ {}": "why-{}",
        "{} &amp; co": "{}--co",
        "See [{}][r]": "see-{}",
        "⚠️ {} risk": "%EF%B8%8F-{}-risk",
        "⚠️ {} cost": "-{}-cost",
        "{} `List<T>`": "{}-listt",
        "{} हिन्दी": "{}-हिन्दी",
        "{} ![b](x.png)": "{}-",
        "On {}": "user-content-on-{}",
    }

    def files(id):
        return {
            "docs/README.md": "# Notes\n[r]: x.md\n" + "".join(f"## {one.format(id)}\n" for one in headings),
            "n.md": "".join(f"[x](docs/README.md#{one.format(id.lower())})\n" for one in headings.values()),
            "folder.md": f"[x](docs/#on-{id.lower()})\n",
            "docs/a/up.md": f"[x](../#on-{id.lower()})\n",
            "footnote.md": f"x[^{id}]\n\n[^{id.lower()}]: A note.\n",
        }

    scenario = "".join(f"== {name}\n{text}" for name, text in files("SPEC-001").items())
    ed = await editor(f"{scenario}== SPEC-001.md\n# SPEC-001\n")
    await ed.rename("SPEC-020", "SPEC-001.md", "SPEC")
    assert {name: ed.text(name) for name in files("")} == files("SPEC-020")


async def test_a_records_file_name_follows_in_a_comment_but_not_in_a_command(editor):
    script = "# See adr/{}-dns.md\ncd $(mktemp -d) && cat adr/0001-dns.md\n"
    ed = await editor(f"== adr/0001-dns.md\n# 1. DNS\n== n.md\nADR-0001\n== t.sh\n{script.format('0001')}")
    await ed.rename("ADR-0021", "n.md", "ADR")
    assert ed.text("t.sh") == script.format("0021")
    assert await notices(ed) == ["The rename left ADR-0001 in 1 file. Check t.sh:2."]
