"""Real repositories. The expected figures are facts about the archives."""

import csv
import os
import re
from collections import Counter
from pathlib import Path

import frontmatter
import pytest
import yaml

pytestmark = pytest.mark.corpus


def files_with(found, rule):
    return {finding["file"] for finding in found if finding["rule"] == rule}


def edges(tree):
    return {(edge["from"], edge["edge"], edge["to"]) for edge in tree.json("graph")["edges"]}


def test_uds_has_upstreams_true_findings_and_none_of_its_false_ones(corpus):
    found = {(one["rule"], one["severity"], one["file"]) for one in corpus("uds").findings()}
    with Path(os.environ["UDS_LSP_CORPUS"], "uds-upstream-findings.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    reported = Counter((row["verdict"], (row["rule"], row["severity"], row["file"]) in found) for row in rows)
    assert reported == {("true", True): 166, ("false-alarm", False): 135, ("wrong-source", False): 28}
    wrong = {row["file"] for row in rows if row["verdict"] == "wrong-source"}
    assert wrong <= {file for rule, _, file in found if rule == "locale:source-must-be-canonical"}


def test_uds_has_what_upstream_misses(corpus):
    found = corpus("uds").findings()
    chinese = [
        one for one in found if one["file"].endswith(".ai.yaml") and "must be in English" in one["message"]
    ]
    assert 20 <= len(files_with(chinese, "canonical:description-must-be-ascii")) <= 24
    assert files_with(found, "canonical:l3-language-consistency") == {
        "core/adr-standards.md",
        "skills/journey-test-assistant/SKILL.md",
    }
    scripts = [one for one in found if one["rule"] == "locale:script-must-match"]
    assert all(one["file"].startswith("locales/zh-CN/") for one in scripts)
    assert (
        50
        <= sum(int(re.search(r"has ([\d,]+)", one["message"])[1].replace(",", "")) > 40 for one in scripts)
        <= 60
    )
    assert len(files_with(found, "locale:source-must-be-canonical")) == 32
    assert len(files_with(found, "yaml:invalid")) == 32


def parses(name, data):
    try:
        list(yaml.load_all(data, yaml.CBaseLoader)) if name.endswith(".yaml") else frontmatter.loads(
            data.decode()
        )
    except yaml.YAMLError:
        return False
    return True


def test_fixing_all_of_uds_damages_nothing(corpus):
    tree = corpus("uds")
    before, found = tree.snapshot(), tree.findings()
    left = tree.fix("--unsafe-fixes")
    changed = {name: data for name, data in tree.snapshot().items() if data != before[name]}
    assert all(parses(name, data) for name, data in changed.items())
    for rule in ("translation-drift-warn", "translation-content-drift-warn"):
        assert files_with(left, rule) == files_with(found, rule)
    assert not [one for one in left if one["fix"] in ("safe", "unsafe")]
    for name, data in changed.items():
        own = [one for one in found if one["file"] == name and one["fix"] in ("safe", "unsafe")]
        old, new = before[name].decode().splitlines(), data.decode().splitlines()
        named = {old[one["line"] - 1] for one in own}
        rules = {one["rule"] for one in own}
        for line in set(old) - set(new) - named:
            # These two findings stand for a whole description and a whole file.
            whole = not line.isascii() and rules & {
                "canonical:description-must-be-ascii",
                "locale:script-must-match",
            }
            assert whole or line.startswith("source_hash:"), (name, line)
        added = [line for line in set(new) - set(old) if not re.match(r"(source\w*|\w+_version|name):", line)]
        assert len(added) <= len(set(old) - set(new)), name


def test_the_graph_of_uds(corpus):
    tree = corpus("uds")
    assert edges(tree) >= {
        ("SPEC-ALERT-001", "RELATED", "SPEC-OBS-001"),
        ("SPEC-ALERT-001", "RELATED", "SPEC-SLO-001"),
        ("SPEC-ALERT-001", "RELATED", "SPEC-RUNBOOK-001"),
        ("SPEC-COMPILE-001", "DEPENDS_ON", "SPEC-HOOKS-001"),
    }
    found = tree.findings("--select", "graph")
    duplicates = Counter(one["message"].split()[0] for one in found if one["rule"] == "graph:duplicate-id")
    assert duplicates == {"SPEC-005": 2, "SHARED-07": 2}
    assert not [one for one in found if re.search("XSPEC|DEC-", one["message"])]


def test_every_wiki_link_in_a_relation_of_the_cockpit_resolves(corpus):
    tree = corpus("project-os-cockpit")
    posts = {
        path: frontmatter.load(path) for path in tree.root.rglob("*.md") if "__templates__" not in path.parts
    }
    known = {
        name: str(post["id"])
        for path, post in posts.items()
        if "id" in post
        for name in (path.stem, str(post["id"]))
    }
    expected = {
        frozenset((str(post["id"]), known[name]))
        for post in posts.values()
        for field in ("related", "impacts", "implements", "supersedes", "superseded_by", "depends_on")
        for name in re.findall(r"\[\[([^\[\]|#]+)", str(post.get(field)))
        if "id" in post and name in known and known[name] != post["id"]
    }
    assert len(expected) > 1000
    assert expected <= {frozenset((start, end)) for start, _, end in edges(tree)}
    assert [one["rule"] for one in tree.findings("--select", "graph")] == ["graph:unresolved-reference"]


def test_decision_records(corpus):
    assert ("ADR-0015", "SUPERSEDES", "ADR-0004") in edges(corpus("govuk-aws"))
    madr = corpus("madr")
    # The archive holds no images, so the links to them are dead.
    found = {(one["rule"], Path(madr.text_of(one)).suffix) for one in madr.findings()}
    assert (found, len(madr.json("graph")["nodes"])) == ({("link:broken", ".png")}, 19)


def test_files_checked_alone_get_the_findings_of_a_whole_run(corpus):
    tree = corpus("uds")
    whole = tree.findings()
    for rule in {finding["rule"] for finding in whole}:
        for name in sorted(files_with(whole, rule))[:3]:
            assert tree.findings(name) == [finding for finding in whole if finding["file"] == name]
