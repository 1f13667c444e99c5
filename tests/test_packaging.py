"""The package as users get it: each way of installing runs the main job outside the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness.raw import Raw
from tests.harness.tree import Tree

pytestmark = pytest.mark.packaging
CHECKOUT = Path(__file__).parents[1]


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_a_fresh_environment_runs_the_main_job(examples, tmp_path, way):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    pip, command = tmp_path / "env/bin/pip", tmp_path / "env/bin/uds-lsp"
    if way == "git":  # The checkout may be a copy that has no history.
        origin = Tree(tmp_path / "origin")
        origin.root.mkdir(exist_ok=True)
        origin.git("init", "-q")
        origin.git("--work-tree", str(CHECKOUT), "add", "-A")
        origin.git("commit", "-qm", "All")
        source = f"git+{origin.root.as_uri()}"
    else:
        subprocess.run([pip, "wheel", "-q", "--no-deps", "-w", tmp_path / "dist", CHECKOUT], check=True)
        [source] = (tmp_path / "dist").glob("*.whl")
    subprocess.run([pip, "install", "-q", source], check=True)
    done = subprocess.run([command, "check", "--json"], cwd=examples.root, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")
    assert json.loads(done.stdout)["findings"] == examples.findings()
    page = subprocess.check_output([command, "report", "--output", "-"], cwd=examples.root).decode()
    assert page == examples.run("report", "--output", "-").stdout  # So its templates were installed.
    with Raw([command], cwd=tmp_path) as server:
        name = "skills/plan-trip/SKILL.md"
        server.start(examples.root).open(uri := (examples.root / name).as_uri(), examples.read(name))
        assert [one["code"] for one in server.diagnostics(uri)] == ["canonical:description-must-be-ascii"]
