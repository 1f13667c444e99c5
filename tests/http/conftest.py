import subprocess

import pytest

from tests.harness.services import Served
from tests.harness.tree import EXECUTABLE


@pytest.fixture
def serve():
    """`serve(tree)` starts `uds-lsp serve` there, on a free port."""
    started = []

    def start(tree):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen([EXECUTABLE, "serve", "--port", "0"], cwd=tree.root, **pipes))
        return Served(started[-1].stdout.readline().strip().removeprefix("ENGRAM_URL="))

    yield start
    for process in started:
        process.terminate()
        assert process.communicate()[1] == ""
