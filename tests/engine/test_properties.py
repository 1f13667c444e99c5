"""Properties over generated texts and histories. They are seeded, so a failure comes back the same."""

import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lsprotocol import types
from msgspec.structs import astuple

from tests.harness.invariants import NAMES, PIECES, Bench
from tests.harness.services import in_process
from tests.harness.tree import EXAMPLES
from uds_lsp.subjects.code.ties.ties import ties_of
from uds_lsp.subjects.graph.graph import Graph

TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)
SEEDED = settings(
    derandomize=True, deadline=None, max_examples=400, database=None, suppress_health_check=list(HealthCheck)
)


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("bench"))


@SEEDED
@given(st.sampled_from(NAMES), st.sampled_from(["", "---\n", "---\nname: a\ndescription: "]), TEXTS, TEXTS)
def test_any_text_has_sound_findings_answers_and_fixes(bench, name, start, head, body):
    assert bench.faults(name, f"{start}{head}\n---\n{body}" if start else head + body) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("locales/zh-CN/ai/standards/fares.ai.yaml", "---\n\u2028"),
        (
            ".memory/pitfall.yaml",
            "- id,\nsource: x\nmeta:\n  version: : 1\n  insight: a\n  b\t- id:](\nsource: x\n  c: a\n  d",
        ),
        ("locales/zh-CN/ai/standards/fares.ai.yaml", "\ufeff\ufeff\nsource: "),
        ("ai/standards/fares.ai.yaml", "a: b: c\na: b: c\n  - \n  - \na: "),
    ],
)
def test_what_the_fuzzer_found(bench, name, text):
    assert bench.faults(name, text) == []


def test_examples_with_pieces_spliced_in_do_too(bench):
    chance = random.Random(1)
    files = sorted(path for path in EXAMPLES.rglob("*") if path.suffix in (".md", ".yaml", ".py"))
    for _ in range(400):
        path = chance.choice(files)
        text = path.read_text("utf-8")
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(PIECES) + text[at + chance.randint(0, 4) :]
        assert bench.faults(path.relative_to(EXAMPLES).as_posix(), text) == [], text


def document(chance):
    def id():
        return f"{chance.choice(['SPEC', 'DEC', 'FEAT', 'ADR'])}-00{chance.randint(1, 4)}"

    fields = chance.sample(
        ["related", "impacts", "impacted_by", "supersedes", "implements"], chance.randint(0, 3)
    )
    lines = [f"{field}: [{id()}, {id()}]" for field in fields] + [f"id: {id()}"] * chance.randint(0, 1)
    lines += chance.sample(
        ["version: 2.0.0", "description: a — b", "source_version: 1.0.0", "bad: [", "status: superseded"], 2
    )
    body = chance.sample(
        [
            f"# {id()}: 題 😀",
            f"[[{id()}]]",
            f"**Depends on**: {id()}",
            f"# implements {id()}",
            f"[x](../{id()}.md)",
        ],
        3,
    )
    return chance.choice(["\n", "\r\n"]).join(["---", *lines, "---", *body, ""])


FILES = [
    "a.md",
    "SPEC-001.md",
    "SPEC-001-atdd.md",
    "FEAT-002-x.md",
    "d/DEC-001.md",
    "d/0001-x.md",
    "adr/0002-y.md",
    "core/a.md",
    "locales/ja/core/a.md",
    "app.py",
]


@pytest.mark.parametrize("seed", range(4))
async def test_after_any_history_the_editor_agrees_with_a_fresh_index(editor, tree, seed):
    chance = random.Random(seed)
    ed = await editor()
    for _ in range(3):
        for _ in range(25):
            name, step = (
                chance.choice(FILES),
                chance.choice(["edit", "edit", "write", "write", "delete", "close", "adr-dir"]),
            )
            if step == "edit":
                (ed.change if name in ed.buffers else ed.open)(name, document(chance))
            elif step == "write":
                tree.write(name, document(chance))
            elif step == "adr-dir":
                tree.write(".adr-dir", chance.choice(["d", "other"]))
            elif step == "delete":
                (tree.root / name).unlink(missing_ok=True)
            elif name in ed.buffers:
                ed.close(name)
            await ed.request("workspace/symbol", query="")
        ed.save_all()
        fresh, findings = tree.json("graph"), tree.findings()

        async def same_graph(fresh=fresh):
            live = await ed.request("uds/graph", {"textDocument": {"uri": ed.uri("a.md")}, "whole": True})
            nodes = [
                {key: node[key] for key in node if key not in ("location", "target")}
                for node in live["nodes"]
            ]
            return {"nodes": nodes, "edges": live["edges"]}

        await ed.eventually(same_graph, fresh)
        for name in list(ed.buffers):

            async def messages(name=name):
                shown = [
                    one for one in await ed.diagnostics(name) if one.severity != types.DiagnosticSeverity.Hint
                ]
                return [(one.code, one.range.start.line + 1, one.message) for one in shown]

            await ed.eventually(
                messages,
                [(one["rule"], one["line"], one["message"]) for one in findings if one["file"] == name],
            )


@pytest.mark.parametrize("seed", range(3))
async def test_renaming_an_id_and_renaming_it_back_restores_every_byte(editor, tree, seed):
    chance = random.Random(seed)
    forms = [
        "{}",
        "[[{}]]",
        "[[{}-題 x|y]]",
        "中{}文",
        "`{}`",
        "X{}",
        "{}0",
        "o#{}",
        "[t](../d/{}-%E9%A1%8C%20x.md#h)",
        "\n```\n{}\n```\n",
        "😀",
    ]
    ids = ["SPEC-001", "SPEC-002", "DEC-001", "SPEC-A-001"]
    for id in ids:
        body = " ".join(
            chance.choice(forms).format(chance.choice([*ids, "spec-001", "SPEC-1"])) for _ in range(25)
        )
        text = f"{chance.choice(['', chr(0xFEFF)])}---\nrelated: [{chance.choice(ids)}]\n---\n# {id}: T\n{body}\n"
        tree.write(f"d/{id}-題 x.md", text.replace("\n", chance.choice(["\n", "\r\n"])))
        tree.write(f"src/{id.lower()}.py", f"# implements {id}\n")
    ed = await editor()
    before = tree.snapshot()
    for id in ids:
        source, other = f"src/{id.lower()}.py", chance.choice(["SPEC-077", "ADR-B-042"])
        await ed.rename(other, source, id)
        assert f"d/{other}-題 x.md" in tree.snapshot()
        await ed.rename(id, source, other)
        ed.save_all()
        assert tree.snapshot() == before


TIED = ["SPEC-001.md", "SPEC-001-atdd.md", "SPEC-002.md", "d/DEC-001.md", "page.md", "specs/001-pay/spec.md"]
TIED += ["specs/001-pay/plan.md", "src/pay/cart.py", "src/pay/fees.py", "lib/fees.py", "tests/test_cart.py"]
TIED += ["ZED-003.md", ".memory/pitfall.yaml"]


def tied_text(chance, name):
    def some(*choices):
        return chance.sample(choices, chance.randint(0, len(choices)))

    if name.endswith(".yaml"):  # An id here makes a document of the file with that prefix.
        return f"- id: {chance.choice(['ZED', 'MEM'])}-001\n  insight: Pay first\n"
    if name.endswith(".py"):
        marks = some("# implements SPEC-001\n", "# See SPEC-002.\n")
        functions = some("def total_with_tax(): pass\n", "def apply_discount(): total_with_tax()\n")
        return "".join(["from src.pay.cart import *\n" * ("test" in name), *marks, *functions])
    words = ["`src/pay/cart.py`", "`fees.py`", "`src/pay/`", "`tests/test_cart.py`", "[It](/page.md)"]
    body = some(*words, "`total_with_tax`", "`apply_discount`", "`src/pay/cart.py:apply_discount`")
    # Most edits leave the head alone, as typing does.
    keys = some("status: archived", "related: [SPEC-002]") if chance.random() < 0.3 else []
    if name == "page.md":  # A relation makes it a document, though its node stays the same.
        keys = ["id: page", *some("related: [SPEC-002]")]
    return "\n".join(["---", *keys, "---", "# Title", *(f"\nIt is in {one} now." for one in body), ""])


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_the_ties_are_those_of_a_fresh_index(tree, seed):
    def ties(call):
        found = ties_of(call.project).by_document
        listed = [(node.path, node.status, [astuple(tie)[1:] for tie in found[node]]) for node in found]
        impact = call("impact_analysis", nodeIds=["src/pay/cart.py", "SPEC-002"], full=True)
        assert all(node.stub or node in Graph.of(call.project).nodes[node.path] for node in found)
        return listed, impact

    chance = random.Random(seed)
    for name in TIED:
        tree.write(name, tied_text(chance, name))
    live = in_process(tree)
    for _ in range(60):
        for name in chance.sample(TIED, chance.choice([1, 1, 2])):
            if chance.random() < 0.1 and name not in ("src/pay/cart.py", "SPEC-002.md"):
                (tree.root / name).unlink(missing_ok=True)
            else:
                tree.write(name, tied_text(chance, name))
            live.project.refresh([str(tree.root / name)])
        assert ties(live) == ties(in_process(tree))
