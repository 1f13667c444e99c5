"""`uds-lsp report`: what the page says, what it never shows, and which files it may replace.

tests/editors/test_report.py opens it in a browser.
"""

import os
import re
from collections import Counter
from html import unescape

import pytest

from tests.harness.tree import Tree
from tests.subjects.memory.credentials import made_up
from tests.subjects.memory.store import TODAY, entry, fill, log, mem

PAGE = "uds-lsp-report.html"


@pytest.fixture(autouse=True)
def _fixed_day(monkeypatch):
    monkeypatch.setenv("UDS_LSP_TODAY", TODAY.isoformat())


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", re.sub("</?code>", "", html))).split())


def section(page, name):
    return re.search(f'(?s)<section id="{name}".*?</section>', page)[0]


def rows(page, name):
    return [words(row) for row in re.findall("(?s)(?<!<thead>)<tr>.*?</tr>", section(page, name))]


def test_the_page_agrees_with_the_commands_and_says_what_it_rests_on(examples):
    done = examples.run("report", status=0)
    page, found = examples.read(PAGE), examples.findings()
    assert done.stdout == f"Wrote {PAGE}: {len(found)} findings, 2 locales, 4 specs, 3 lessons.\n"
    assert Counter(rows(page, "findings")) == Counter(
        " ".join(f"{one['file']}:{one['line']} {one['message'].replace('`', '')} {one['fix'] or ''}".split())
        for one in found
    )
    assert sorted(row.split()[:2] for row in rows(page, "translations")) == sorted(
        [one["path"], one["state"]]
        for row in examples.json("coverage")["files"]
        for one in row["variants"].values()
    )
    assert (
        "AC-3 A delay of an hour earns half of the fare back. src/refunds.py on_delay · comment, line 11 no tests"
        in rows(page, "trace")
    )
    assert f"{examples.json('trace')['summary']['percent']:g}% with tests" in page
    assert "no section can be named as changed" in section(page, "translations")
    assert "no tie was checked for being stale" in section(page, "trace")

    # A report in the project is no part of it: the next one is the same, and its ids are no mentions.
    examples.run("report", status=0)
    assert examples.read(PAGE) == page
    examples.write("old.html", page.replace("<main>", "<!-- implements SPEC-002 -->"))
    assert examples.json("trace", "SPEC-002")["specs"][0]["code"] == []

    examples.commit()
    examples.run("check", "--write-baseline")
    examples.write("core/refunds.md", examples.read("core/refunds.md") + "\nSay when it will arrive.\n")
    examples.write("src/old.py", "# Größe\n".encode("latin-1"))
    examples.write(".memory/workaround.yaml", "- id: [\n")
    examples.write(
        ".uds/lsp.yaml", examples.read(".uds/lsp.yaml") + "rules: {link:broken: off}\nexclude: [drafts/]\n"
    )
    page = examples.run("report", "--output", "-", status=0).stdout
    assert len(rows(page, "findings")) == len(examples.findings()) < len(found)
    said = words(section(page, "findings"))
    assert re.search(r"baseline\.json hides \d+ findings", said)
    assert "turn off link:broken. The whole report leaves out drafts/." in said
    assert "src/old.py: This file is not UTF-8" in said
    assert "1 source file could not be read src/old.py" in words(section(page, "trace"))
    assert "Not read in full, so the figures lack its lessons: .memory/workaround.yaml" in words(page)
    (variant,) = [row for row in rows(page, "translations") if row.startswith("locales/zh-TW/core/")]
    assert variant.endswith("Changed: Paying out Going by its hash, git's history and its sections.")
    everything = examples.run("report", "--no-baseline", "--output", "-").stdout
    assert len(rows(everything, "findings")) == len(examples.findings("--no-baseline"))

    examples.write(".uds/baseline.json", "{")
    examples.run("report", status=2)
    assert "This report is incomplete. .uds/baseline.json is not a baseline" in words(examples.read(PAGE))


def test_no_secret_no_personal_lesson_and_no_path_of_the_machine_is_shown(tree, tmp_path):
    ((_, secret),) = made_up("«ghp_{a36}»", 1)
    home = Tree(tmp_path / "home")
    doubted = {"confidence": 0.1, "feedback": log("invalid", "invalid", "invalid")}
    fill(home, entry(1, insight="My own diary", category="diary", **doubted))
    fill(tree, entry(4, insight="My diary's tip", triggers=["AC-1"]), name="mine/.memory/b.yaml")
    fill(tree, entry(5, insight="Our tip", triggers=["AC-1"]), name=".memory/tips.yaml")
    tree.write(".uds/lsp.yaml", "rules: {memory:hint: info}\n")
    fill(tree, entry(1, insight=f"Clone with {secret} again", **doubted), entry(2, category=secret))
    fill(tree, entry(3, insight="My other diary", category="diary", **doubted), name="mine/.memory/a.yaml")
    tree.write(
        "SPEC-001.md",
        f"# Use {secret}\n\n- **AC-1**: Read {tree.root}/a\n- **AC-2**: And {home.root}/b\n"
        f"- **AC-3**: {'Long ' * 30}{tree.root}/c\n",
    )
    tree.write(
        "skills/a/SKILL.md",
        f"---\nname: a\ndescription: Does.\n---\n[x]({secret}.md) [y]({'a' * 40}/{secret}.md)\n",
    )
    environment = os.environ | {
        "HOME": str(home.root),
        "USERPROFILE": str(home.root),
        "UDS_LSP_PERSONAL": str(tree.root / "mine/.memory"),
    }
    page = tree.run("report", "--output", "-", env=environment, status=0).stdout
    assert ("memory:secret" in page, "Our tip" in page) == (True, True)
    assert any(row.startswith(f"retire {mem(1)} Clone with ******** again") for row in rows(page, "memory"))
    assert [row.removesuffix(" no code no tests") for row in rows(page, "trace")[1:]] == [
        "AC-1 Read ./a",
        "AC-2 And ~/b",
        f"AC-3 {'Long ' * 30}…",
    ]
    assert [
        text for text in (secret[:10], secret[-10:], "diary", "mine/", str(tmp_path)) if text in page
    ] == []
    refused = home.run("report", cwd=".memory", env=environment, status=2)
    assert "personal store" in refused.stderr


def test_only_a_report_is_replaced_unless_forced(tree, tmp_path):
    tree.write("index.html", "<h1>Our site</h1>")
    (tree.root / PAGE).symlink_to(elsewhere := tmp_path / "elsewhere.html")
    before = tree.snapshot()
    for options, cause in (
        (["--output", "index.html"], "index.html is not a report, so it is left alone"),
        (["--output", "site/"], "--output takes a file"),
        (["--output", "."], "--output takes a file"),
        (["--output", "index.html/a.html"], "cannot be written"),
        (["--force"], "lies outside the project"),
    ):
        assert cause in tree.run("report", *options, status=2).stderr
    assert (tree.snapshot(), elsewhere.exists()) == (before, False)

    tree.run("report", "--output", "index.html", "--force", "--title", "Ours", status=0)
    page = tree.read("index.html")
    assert "<h1>Ours</h1>" in page
    assert "nothing was checked" in page
    # As PowerShell saves it, and past the size that a checked file may have.
    for saved in (page.encode("utf-16"), page.encode() + b" " * 11 * 2**20):
        tree.write("index.html", saved)
        tree.run("report", "--output", "index.html", "--title", "Ours", status=0)
        assert tree.read("index.html") == page

    for _ in range(2):
        tree.run("report", "--output", "../site/new/index.html", status=0)
    assert os.listdir(tmp_path / "site/new") == ["index.html"]


@pytest.mark.corpus
def test_the_report_of_upstream_is_whole_and_small(corpus):
    tree = corpus("uds")
    page = tree.run("report", "--output", "-", status=0).stdout
    assert len(rows(page, "findings")) == len(tree.findings()) > 1000
    assert len(page.encode()) < 3_000_000
    assert str(tree.root) not in page
