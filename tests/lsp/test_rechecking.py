"""An edit checks again only the open files that depend on it, and misses none of them."""

import os
import random
import shutil

from tests.harness.raw import Raw, patched
from tests.harness.tree import EXAMPLES, Tree

# Each check of a file leaves a line in the log.
LOGGED = """
import sys
from uds_lsp.engine.engine import Engine
findings = Engine.findings
Engine.findings = lambda self, project, path: (print(path, file=sys.stderr), findings(self, project, path))[1]
"""
LINES = [
    *(
        "id: DEC-001",
        "id: RFC-001",
        "id: SPEC-002",
        "supersedes: [DEC-002]",
        "superseded_by: DEC-001",
        "status: proposed",
    ),
    *(
        "status: superseded",
        "version: 9.0.0",
        "name: other",
        "description: Other",
        "impacts: [RFC-001, SPEC-003]",
    ),
    *("related: [XSPEC-1, XSPEC-2, XSPEC-3]", "related: [XSPEC-4, XSPEC-5]", "# a remark"),
]


def test_prose_rechecks_one_file_and_a_new_id_the_files_that_may_name_it(tree):
    uris = [(tree.root / name).as_uri() for name in ("a.md", "b.md", "plain.md")]
    with Raw(patched(LOGGED)) as server:
        server.start(tree.root, capabilities={})
        for uri, text in zip(uris, ("[[SPEC-001]]", "[[SPEC-002]]", "Words"), strict=True):
            server.open(uri, text)

        def checked_after(text):
            for _ in range(20):  # The server works between requests.
                server.ask("workspace/symbol", {"query": ""})
            seen = len(server.log())
            server.change(uris[0], text)
            for _ in range(20):
                server.ask("workspace/symbol", {"query": ""})
            return {os.path.basename(line) for line in server.log()[seen:].splitlines()}

        assert checked_after("[[SPEC-001]] and [[SPEC-009]]") == {"a.md"}
        assert checked_after("# SPEC-002: Now it exists") == {"a.md", "b.md"}


async def test_after_any_edits_every_open_file_has_the_findings_of_a_fresh_check(
    editor, capabilities, examples, tmp_path
):
    capabilities["textDocument"].pop("diagnostic", None)
    names = [
        name
        for name in sorted(examples.snapshot())
        if name.endswith(".md") and examples.read(name).startswith("---\n")
    ]
    ed, chance = await editor(), random.Random(0)
    for name in names:
        await ed.diagnostics(name)
    saved = Tree(shutil.copytree(EXAMPLES, tmp_path / "saved"))
    for _ in range(12):
        for name in chance.sample(names, 3):
            line = chance.choice(LINES)
            kept = [one for one in examples.read(name).split("\n")[1:] if not one.startswith(line.split()[0])]
            ed.change(name, "\n".join(["---", line, *kept]))
            saved.write(name, ed.text(name))
            await ed.diagnostics(name)
        fresh = saved.findings()
        for name in names:

            async def shown(name=name):
                return [one.message for one in await ed.diagnostics(name) if one.severity != 4]

            await ed.eventually(shown, [one["message"] for one in fresh if one["file"] == name])
