"""Hostile sizes, each under a cap on memory and processor time. Quadratic work would break the cap."""

import subprocess

import pytest

from tests.harness.raw import Raw, at, patched

resource = pytest.importorskip("resource")
MB = 2**20
SKILL = "---\ndescription: x\n---\n"
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 10))
INPUTS = {
    "a 5 MB line": ("SKILL.md", SKILL + "中 word SPEC-001 " * (5 * MB // 18)),
    "a 5 MB word": ("SKILL.md", SKILL + "A-" * (5 * MB // 2)),
    "a 5 MB description": ("SKILL.md", f"---\ndescription: {'a — b, 中 ' * (MB // 3)}\n---\n"),
    "100,000 [[": ("SPEC-001.md", "[[" * 100_000),
    "100,000 [[ in a relation": (
        "SPEC-001.md",
        f'---\nrelated: "{"[[" * 100_000}"\n---\n**Related**: {"[(" * 100_000}',
    ),
    "100,000 wiki-links": ("SPEC-001.md", "".join(f"`x` [[SPEC-{n}]] 中 " for n in range(100_000))),
    "10,000 fences": ("SKILL.md", SKILL + "```markdown\n中文 SPEC-001\n```\n" * 10_000),
    "10,000 ids in one list": (
        "DEC-001.md",
        f"---\nimpacts: [{', '.join(f'SPEC-{n}' for n in range(10_000))}]\n---\n",
    ),
    "10,000 superseded": (
        "DEC-0.md",
        f"---\nsupersedes: [{', '.join(f'DEC-{n}' for n in range(1, 10_000))}]\n---\n",
    ),
    "10,000 header lines": (
        "SPEC-001.md",
        "".join(f"## Related\n**Related**: SPEC-{n}\n" for n in range(10_000)),
    ),
    "10,000 broken keys": ("a.ai.yaml", "".join(f"k{n}: a: b\n" for n in range(10_000))),
    "10,000 repeated keys": ("a.ai.yaml", "k: 1\n" * 10_000),
    "10,000 marked functions": (
        "a.py",
        "".join(f"# 中 implements SPEC-{n}\ndef f{n}(): ...\n" for n in range(10_000)),
    ),
    "100,000 wrong characters": ("locales/zh-CN/a.md", "| 測試 `a` " * 50_000),
    "100,000 blank lines and spaces": (
        "SPEC-001.md",
        "\n" * 100_000 + " " * 100_000 + "x" + "> " * 50_000 + "](" * 50_000,
    ),
    "10,000 suppressions": (
        "a.md",
        "<!-- uds-lsp: ignore graph:unresolved-reference --> [[SPEC-1]]\n" * 10_000,
    ),
    "aliases nine deep": ("a.ai.yaml", ALIASES + "related_standards: *a9\n"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1500 * MB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (40, 40))


@pytest.mark.parametrize("case", INPUTS)
@pytest.mark.slow
def test_size_costs_time_in_proportion(tree, case):
    name, text = INPUTS[case]
    tree.write(name, text)
    found = tree.json("check", preexec_fn=capped)["findings"]
    assert len(found) <= 501
    uri = (tree.root / name).as_uri()
    with Raw(preexec_fn=capped) as server:
        server.start(tree.root).open(uri, text)
        assert len(server.diagnostics(uri)) == len(found)
        for line, character in ((1, 12), (text.count("\n"), 10**7)):
            where = at(uri, line, character)
            span = {"range": {"start": {"line": 0, "character": 0}, "end": where["position"]}}
            for method in ("hover", "completion", "definition", "codeAction", "codeLens", "documentSymbol"):
                assert "result" in server.ask(
                    f"textDocument/{method}",
                    where | span | {"context": {"diagnostics": [], "triggerKind": 1}},
                )
        assert server.log() == ""


def test_findings_are_capped_with_a_note_and_the_gravest_stay(tree):
    tree.write("SPEC-001.md", "[[SPEC-002]]\n" * 600)
    tree.write("b/SPEC-001.md", "[[SPEC-002]]\n" * 600 + "# SPEC-001: Last\n")
    rules = tree.rules("b/SPEC-001.md")
    assert (len(rules), rules.count("file:too-many-findings"), rules[-1]) == (501, 1, "graph:duplicate-id")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: b\n" + "#" * (10 * MB - 5), ""),
        ("#" * (10 * MB + 1), "10 MB"),
        ("[" * 100 + "]" * 100, ""),
        ("[" * 101 + "]" * 101, "100 levels"),
        ("[" * MB, "100 levels"),
        ("- " * MB, "100 levels"),
    ],
    ids=lambda value: len(value),
)
def test_past_a_limit_there_is_one_message_and_the_rest_goes_on(tree, text, message):
    tree.write("a.ai.yaml", text)
    tree.write("b.md", "[[SPEC-001]]")
    *found, other = tree.json("check", preexec_fn=capped)["findings"]
    assert [(one["rule"], message in one["message"]) for one in found] == [("file:unreadable", True)] * bool(
        message
    )
    assert other["file"] == "b.md"
    with Raw(preexec_fn=capped) as server:
        server.start(tree.root).open(uri := (tree.root / "a.ai.yaml").as_uri(), text)
        assert [one["message"] for one in server.diagnostics(uri)] == [one["message"] for one in found]


def test_too_many_files_are_refused_and_open_ones_still_work(tree):
    for number in range(11):
        tree.write(f"n{number}.md", "")
    command = patched("from uds_lsp.base import limits\nlimits.MAX_FILES = 10")
    done = subprocess.run([*command, "check"], cwd=tree.root, capture_output=True, text=True)
    assert (done.returncode, "limit of 10 files" in done.stderr) == (2, True)
    with Raw(command) as server:
        server.start(tree.root).open(
            uri := (tree.root / "SKILL.md").as_uri(), "# No description\n[[SPEC-001]]"
        )
        assert [one["code"] for one in server.diagnostics(uri)] == ["skill:description"]
        assert ["limit of 10 files" in one["params"]["message"] for one in server.others] == [True]


@pytest.mark.parametrize(
    ("name", "item"), [("a.ai.yaml", "1,"), ("a.ai.yaml", "- - - x\n"), (".memory/pitfall.jsonl", "[],")]
)
def test_dense_yaml_is_refused_before_it_is_parsed(tree, name, item):
    tree.write(name, item * (9_000_000 // len(item)))
    assert ["past the limit" in one["message"] for one in tree.findings()] == [True]
