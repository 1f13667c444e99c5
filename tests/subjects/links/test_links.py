"""Dead links and anchors, their fixes, and moving along the live ones."""

import shutil

SKILL = "skills/trip/SKILL.md"
TOP = "---\nname: trip\ndescription: Plans.\n---\n"
PAGE = """\
# Forms
## Set-up `fast` & *easy*
## Notes
## Notes
## 🚀 Quick start
## ⚠️ 注意事項（重要）
Title
-----
<a id="own" name="Older">
## Named {#custom}
```
# Fenced
```
"""


def add_files(tree):
    tree.write("skills/trip/references/forms.md", PAGE)
    for name in ("skills/trip/assets/a b.png", "skills/trip/scripts/fill.py", "scripts/ci.sh", "docs/(é).md"):
        tree.write(name, "")
    tree.write("skills/pack/references/list.md", "")


def test_live_links_placeholders_and_other_peoples_files_raise_nothing(tree):
    add_files(tree)
    anchors = (
        "set-up-fast--easy Notes notes-1 -quick-start quick-start ️-注意事項重要 -注意事項重要 title own older custom "
        "user-content-own L10 top -%E6%B3%A8%E6%84%8F%E4%BA%8B%E9%A0%85%E9%87%8D%E8%A6%81"
    )
    urls = (
        "assets/a%20b.png?raw=true <assets/a b.png>|references/ references/forms references/forms.html /scripts/ci.sh "
        "/docs/route /guide/page.md ../../docs/(e%CC%81).md scripts/fill.py#L3 ../../../issues/1 https://a.example/x.md "
        "mailto:a@b.example {name}.md path/to/file.md URL ADR-NNN.md ${DIR}/a.md wiki/runbook ~/notes.md # #own"
    )
    written = [
        *urls.replace("a b", "a\0b").replace("|", " ").split(),
        *(f"references/forms.md#{one}" for one in anchors.split()),
    ]
    tree.write(SKILL, TOP + "## Own\n" + "".join(f"[a]({url})\n\n".replace("\0", " ") for url in written))
    tree.add("""
        == skills/trip/references/more.md
        [From the skill](references/forms.md), `[code](gone.md)` <!-- [hidden](gone.md) -->
        Run `scripts/ci.sh`. See `references/<topic>.md` and `assets/*.png`. Save it as `assets/out.png`.
        Keep details apart, e.g. in `references/api.md`. Read the `pack` skill's `references/list.md`.

        ```markdown
        [fenced](gone.md)
        ```
        == skills/pack/SKILL.md
        ---
        name: pack
        description: Packs.
        ---
        Run the project's `scripts/deploy.sh`.
        == skills/trip/assets/page.md
        [a](gone.md)
        == skills/trip/report-template.md
        [a](gone.md)
        == .standards/pots.md
        [a](gone.md)
        == docs/notes.md
        [a](gone.md)
    """)
    tree.expect(select="link")


def test_dead_links_in_skills_standards_variants_and_graph_documents(tree):
    add_files(tree)
    tree.add(f"""
        == skills/trip/references/more.md
        [a](«from.md»#notes) ![b](<«no such.png»>) <img src="«gone.svg»"> [c][d] [`references/x.md`](«x.md»)
        Run `python «scripts/fil.py» --all` and read `${{CLAUDE_SKILL_DIR}}/«references/gone.md»`.
        [e](«FORMS.md») [f](«/docs/gone.md»)

        [d]: «../gone/»
        == skills/bare/SKILL.md
        **Reference:** See `«assets/board.json»`.

        ## Resources
        - `«scripts/check.sh»`
        == core/pots.md
        [a](«cups.md»)
        == locales/ja/core/pots.md
        [a](«../../core/pots.md»)
        == .claude/skills/own/SKILL.md
        [a](«gone.md»)
        == docs/SPEC-001-tea.md
        # Tea
        [a](«SPEC-002.md») [b](#«milk») [c](../skills/trip/references/forms.md#«fenced»)
        [d](../skills/trip/references/forms.md#«notes-2»)
        == {SKILL}
    """)
    found = tree.expect(*["link:broken"] * 15, *["link:broken-anchor"] * 3, select="link")
    assert [tree.text_of(one) for one in found if one["severity"] != "warn"] == ["FORMS.md"]


def test_a_generated_file_is_not_missed_and_an_untracked_one_is_when_committing(tree):
    tree.write(".gitignore", "\ufeffdist/\r\n*.log\r\n!\r\n/.claude\r\n")
    tree.write("skills/trip/.gitignore", "!kept.log\n/references/made.md\n")
    links = (
        "[a](dist/a.html) [b](../../dist/) [c](run.log) `references/made.md` `references/script_name.md`\n"
    )
    tree.write(SKILL, f"{TOP}{links}[d](kept.log) [e](new.png)\n")
    tree.commit()
    tree.write("skills/trip/new.png", "")
    tree.write(ignored := ".claude/skills/own/SKILL.md", "[a](gone.md)\n")

    def missed(*arguments):
        return [tree.text_of(one) for one in tree.findings("--select", "link", *arguments)]

    assert missed(SKILL, ignored) == ["gone.md", "kept.log"]
    assert missed("--pre-commit", SKILL) == ["kept.log", "new.png"]


async def test_findings_follow_the_disk_and_fixes_offer_the_nearest(editor, tree):
    add_files(tree)
    body = (
        "[a](references/from.md) [b](references/forms.md#quik-start) `scripts/fil.py` ![c](img/new/map.png)\n"
    )
    tree.write(SKILL, TOP + body)
    client = await editor()
    client.open(SKILL)
    for needle, title in (
        ("from.md", "Change to references/forms.md"),
        ("quik", "Change to #-quick-start"),
        ("fil.py", "Change to scripts/fill.py"),
    ):
        await client.act(title, SKILL, needle)
    assert "[a](references/forms.md) [b](references/forms.md#-quick-start) `scripts/fill.py`" in client.text(
        SKILL
    )
    missing = ("link:broken", "img/new/map.png")
    await client.settles(SKILL, [missing])
    tree.write("skills/trip/img/new/map.png", b"\x89PNG")
    await client.settles(SKILL, [])
    shutil.rmtree(tree.root / "skills/trip/img")
    await client.settles(SKILL, [missing])
    client.open(page := "skills/trip/references/forms.md")
    client.replace(page, "Quick start", "Start")
    await client.settles(SKILL, [("link:broken-anchor", "-quick-start"), missing])


async def test_paths_and_anchors_complete_and_lead_to_their_target(editor, tree):
    add_files(tree)
    tree.write(SKILL, TOP + "[a](references/forms.md#notes-1) `scripts/fill.py` [b](assets/) [c](ref\n")
    client = await editor()
    client.open(SKILL)
    assert await client.labels(SKILL, "ref\n") == ["assets/", "references/", "scripts/"]
    assert await client.labels(SKILL, "fill.py") == ["fill.py"]
    assert {"notes-1", "set-up-fast--easy", "own"} <= set(await client.labels(SKILL, "notes-1"))
    assert await client.labels(SKILL, ") [c]") == ["a b.png"]
    assert await client.definition(SKILL, "notes-1") == [("skills/trip/references/forms.md", "Notes")]
    assert await client.definition(SKILL, "fill.py") == [("skills/trip/scripts/fill.py", "")]
