"""The service on real repositories."""

import json
import os
import re
import subprocess

import pytest

from tests.harness.services import assistant, in_process
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.lookup import target_name

pytestmark = pytest.mark.corpus


def test_the_curl_line_of_the_knowledge_graph_skill(corpus, serve):
    tree = corpus("uds")
    command = re.search(
        r"curl -s -X POST \"\$ENGRAM_URL/[^`$;|&]+", tree.read("skills/knowledge-graph/SKILL.md")
    )[0]
    environment = os.environ | {"ENGRAM_URL": serve(tree).url, "no_proxy": "127.0.0.1"}
    answer = json.loads(subprocess.check_output(["sh", "-c", command], env=environment))
    assert answer == tree.json("impact", "XSPEC-205") | {"mode": "service"}


async def test_every_front_end_gives_one_answer_for_every_node(corpus, serve):
    tree = corpus("project-os-cockpit")
    direct, server = in_process(tree), serve(tree)
    project, graph = direct.project, Graph.of(direct.project)
    names = {target_name(project, node) for node in graph.documents()}
    names |= {key for key in graph.mentioned if key not in graph.declared and graph.is_id(key)}
    assert len(names) > 900
    async with assistant(tree) as call:
        for name in sorted(names):
            expected = direct("impact_analysis", nodeId=name)
            assert server.impact(name) == (200, expected)
            answer = await call("impact_analysis", nodeId=name)
            if answer.pop("omitted", None):  # With their evidence, the most nodes take a second page.
                rest = await call("impact_analysis", nodeId=name, offset=len(answer["nodes"]))
                answer["nodes"] += rest["nodes"]
            assert answer == expected
