"""`uds-lsp mcp`, started where there is no project."""

import os
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters, types

from tests.harness.services import CHAIN, Assistant
from tests.harness.tree import EXECUTABLE, Tree


@asynccontextmanager
async def started_in(folder, home, roots, mode):
    async def list_roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=root.as_uri()) for root in roots])

    environment = os.environ | {"HOME": str(home), "USERPROFILE": str(home)}
    server = StdioServerParameters(command=EXECUTABLE, args=["mcp"], cwd=folder, env=environment)
    async with Client(server, mode=mode, list_roots_callback=None if roots is None else list_roots) as client:
        yield Assistant(client)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_clients_roots_name_the_project_and_may_change(tree, mode):
    home = tree.root
    first, second = Tree(home / "my 專案").add(CHAIN), Tree(home / "second").add("== .uds/lsp.yaml\n")
    first.commit()
    (home / "notes").mkdir()
    roots = [home / "gone", home, home / "notes", first.root / "specs"]
    async with started_in(home, home, roots, mode) as call:
        assert (await call("lookup_artifact", nodeId="SPEC-001"))["path"] == "specs/SPEC-001.md"
        roots[:] = [second.root]
        await call("memory_record", insight="Close the pool first", category="pitfall")
        roots[:] = [home]
        assert "uds-lsp mcp FOLDER" in await call.refused("check_files")
    assert [path.parent for path in home.rglob(".memory")] == [second.root]


async def test_without_roots_it_takes_its_folder_but_never_the_home_folder(tree):
    home, plain = tree.root, Tree(tree.root / "plain").add(CHAIN)
    async with started_in(home, home, None, "legacy") as call:
        assert (await call.client.list_tools()).tools
        assert "uds-lsp mcp FOLDER" in await call.refused("memory_query", text="pool")
    async with started_in(plain.root, home, None, "auto") as call:
        assert (await call("lookup_artifact", nodeId="SPEC-001"))["path"] == "specs/SPEC-001.md"
