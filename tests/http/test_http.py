"""`uds-lsp serve`"""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.raw import patched
from tests.harness.services import CHAIN, eventually

IMPACT = "/graph/impact-analysis"


def test_health_and_the_command_lines_answer(tree, serve):
    server = serve(tree.add(CHAIN))
    before = tree.snapshot()
    assert server.url.startswith("http://127.0.0.1:")
    assert server.request("GET", "/health")[1]["status"] == "ok"
    expected = tree.json("impact", "login", "--max-hops", "2") | {"mode": "service"}
    with ThreadPoolExecutor(8) as pool:
        assert (
            list(pool.map(lambda _: server.impact("login", maxHops=2), range(24))) == [(200, expected)] * 24
        )
    assert server.impact("SPEC-001")[1]["decisions"] == [
        {"id": "DEC-001", "title": "Use tokens", "via": "direct"}
    ]
    assert tree.snapshot() == before


def test_a_bad_request_is_told_what_is_wrong(tree, serve):
    server = serve(tree.add(CHAIN))
    (tree.root.parent / "SPEC-777.md").write_text("# Outside\n")
    for request, headers, status, cause in [
        (("POST", IMPACT, ""), {}, 400, "Send JSON like"),
        (("POST", IMPACT, "{nodeId"), {}, 400, "malformed"),
        (("POST", IMPACT, b"\xff"), {}, 400, "utf-8"),
        (("POST", IMPACT, "[]"), {}, 400, "Expected `object`"),
        (("POST", IMPACT, "{}"), {}, 400, "nodeId"),
        (("POST", IMPACT, '{"nodeId": 5}'), {}, 400, "nodeId"),
        (("POST", IMPACT, '{"nodeId": "SPEC-001", "maxHops": 0}'), {}, 400, "maxHops"),
        (("POST", IMPACT, '{"nodeId": "SPEC-001", "maxHops": 11}'), {}, 400, "from 1 to 10"),
        (("POST", IMPACT, '{"nodeId": "SPEC-002"}'), {}, 404, "Did you mean SPEC-001"),
        (("POST", IMPACT, '{"nodeId": "../SPEC-777.md"}'), {}, 404, "No document"),
        (("POST", IMPACT), {"Content_Length": "1000000"}, 413, "65,536 bytes"),
        (("POST", IMPACT), {"Content_Length": "-1"}, 411, "Content-Length"),
        (("GET", IMPACT), {}, 405, "Use POST"),
        (("DELETE", "/health"), {}, 405, "Use GET"),
        (("GET", "/app.py"), {}, 404, IMPACT),
        (("GET", "/health"), {"Host": "other.example"}, 403, "Host"),
        (("GET", "/health"), {"Host": "localhost.example"}, 403, "Host"),
        (("GET", "/health"), {"Origin": "https://other.example"}, 403, "Origin"),
        (("GET", "/health"), {"Origin": "null"}, 403, "Origin"),
    ]:
        answered, answer = server.request(*request, **headers)
        assert (answered, cause in answer["error"]) == (status, True), answer
    assert server.request("GET", "/health", Host=f"localhost:{server.port}")[0] == 200
    assert server.request("GET", "//health/", Origin=server.url)[0] == 200


async def test_it_follows_files_and_settings(tree, serve):
    server = serve(tree.add(CHAIN))

    async def decisions():
        return [one["id"] for one in (await asyncio.to_thread(server.impact, "SPEC-001"))[1]["decisions"]]

    assert await decisions() == ["DEC-001"]
    tree.write("new/DEC-002.md", "---\nid: DEC-002\nsupersedes: [DEC-001]\n---\n")
    await eventually(decisions, ["DEC-001", "DEC-002"])
    tree.write(".uds/lsp.yaml", "exclude: [new]\n")
    await eventually(decisions, ["DEC-001"])
    (tree.root / "decisions/DEC-001.md").unlink()
    await eventually(decisions, [])


def test_a_wrong_call(tree, serve):
    assert "Choose another with --port" in tree.run("serve", "--port", serve(tree).port, status=2).stderr
    assert "0 to 65535" in tree.run("serve", "--port", "70000", status=2).stderr
    assert "is not a folder" in tree.run("mcp", "nowhere", status=2).stderr


def test_check_and_the_language_server_load_nothing_of_the_service():
    code = "import sys, uds_lsp.engine.operations.check, uds_lsp.lsp.server; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "uds_lsp.engine.checking" in loaded
    assert loaded.isdisjoint({"uds_lsp.mcp", "uds_lsp.http", "mcp", "filelock", "http.server"})


def test_a_request_sees_a_write_made_just_before_it(tree, serve):
    server = serve(tree.add(CHAIN))
    for number in range(2, 30):
        tree.write(f"specs/{number % 5}/SPEC-{number:03}.md", f"---\nid: SPEC-{number:03}\n---\n")
        assert server.impact(f"SPEC-{number:03}")[0] == 200


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells who is asking.")
def test_another_user_of_the_machine_is_refused(tree):
    # A test cannot become another user unless it is root, so otherwise the server takes itself for one.
    command = [*patched("import os\nuid = os.getuid()\nos.getuid = lambda: uid + 1"), "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tree.add(CHAIN).root, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = server.stdout.readline().strip().rpartition(":")[2]
            client = (
                "import http.client, os, encodings.idna\nos.getuid() or os.setuid(65534)\n"
                f"asking = http.client.HTTPConnection('127.0.0.1', {port})\nasking.request('GET', '/health')\n"
                "print(asking.getresponse().status)"
            )
            assert subprocess.check_output([sys.executable, "-c", client], text=True) == "403\n"
        finally:
            server.kill()
