"""The Action's step, run as a runner would, on a shallow checkout of a pull request's trial merge."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.engine.test_affected import CANONICAL, PROJECT
from tests.harness.tree import EXECUTABLE, Tree

CHECKOUT = Path(__file__).parents[2]
ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())
CHIMERA = "---\nname: x\ndescription: Plans. 旅行\n---\n"
ODD = "skills/a|<b>,c/SKILL.md"


@pytest.fixture
def runner(tree, tmp_path):
    """A workspace as actions/checkout leaves it, and a function that runs steps there."""
    tree.add(PROJECT).write("skills/old/SKILL.md", CHIMERA)
    tree.write("src/two.py", "# implements SPEC-002\ndef two():\n    return 1\n")
    tree.commit()
    event = {"pull_request": {"base": {"sha": tree.git("rev-parse", "HEAD").strip()}}}
    tree.git("checkout", "-qb", "work")
    tree.write(ODD, CHIMERA)
    tree.write("skills/old/SKILL.md", CHIMERA + "\nMore.\n")
    tree.write("core/x.md", CANONICAL + "\nTwo.\n")
    tree.write("src/two.py", tree.read("src/two.py").replace("1", "2"))
    tree.write("uds_lsp.py", "raise SystemExit('The project was imported.')\n")
    tree.commit()
    event["pull_request"]["head"] = {"sha": tree.git("rev-parse", "HEAD").strip()}
    tree.git("checkout", "-q", "main")
    tree.write("skills/later/SKILL.md", CHIMERA)  # The base moves on after the event.
    tree.commit()
    tree.git("checkout", "-qb", "trial")
    tree.git("merge", "-q", "work", "-m", "Merge")
    tree.git("clone", "-q", "--depth=1", tree.root.as_uri(), str(tmp_path / "workspace"))
    workspace, temp = Tree(tmp_path / "workspace"), Tree(tmp_path / "temp")

    def run(steps=ACTION["runs"]["steps"][1:], pull_request=True, **inputs):
        files = {"EVENT_PATH": json.dumps(event if pull_request else {}), "STEP_SUMMARY": "", "OUTPUT": ""}
        for name, text in files.items():
            temp.write(name, text)
        given = {name: one["default"] for name, one in ACTION["inputs"].items()} | inputs
        variables = {f"GITHUB_{name}": str(temp.root / name) for name in files} | {
            "GITHUB_WORKSPACE": str(workspace.root),
            "GITHUB_ACTION_PATH": str(CHECKOUT),
            "RUNNER_TEMP": str(temp.root),
            "PATH": f"{Path(EXECUTABLE).parent}:{os.environ['PATH']}",
        }
        for step in (one for one in steps if "run" in one):
            assert "${{" not in step["run"]
            own = {
                key: given[value.split()[1].removeprefix("inputs.")]
                for key, value in step.get("env", {}).items()
            }
            done = subprocess.run(
                ["bash", "-eo", "pipefail", "-c", step["run"]],
                cwd=workspace.root,
                env=os.environ | variables | own,
                capture_output=True,
                text=True,
            )
            assert "Traceback" not in done.stderr, done.stderr
        return done.returncode, done.stdout, temp.read("STEP_SUMMARY"), temp.read("OUTPUT")

    return workspace, run


def test_a_pull_request_hears_only_of_what_it_brings(runner):
    workspace, run = runner
    status, log, summary, outputs = run()
    assert (status, "errors=1\n" in outputs) == (1, True), log
    (error,) = [line for line in log.splitlines() if line.startswith("::error")]
    assert error.startswith("::error file=skills/a|<b>%2Cc/SKILL.md,line=3,")
    findings, translations, specs = summary.split("\n## ")
    assert (r"skills/a\|\<b\>,c/SKILL.md:3" in findings, "older finding" in findings) == (True, True)
    assert ("skills/old" in findings, "skills/later" in summary) == (False, False)
    assert "| core/x.md | ja | locales/ja/core/x.md |" in translations
    assert "SPEC-002" in specs
    restore, save = (step["with"]["path"] for step in ACTION["runs"]["steps"] if "uses" in step)
    kept = Path(save.replace("${{ runner.temp }}", str(workspace.root.with_name("temp"))))
    assert (restore, bool(list(kept.rglob("facts.msgpack")))) == (save, True)

    for since in ("--upload-pack=$(touch made)\n::warning::y", "main:refs/heads/made"):
        status, log, _, _ = run(since=since)
        assert (status, len(log.splitlines())) == (2, 1)
    assert (workspace.git("status", "--porcelain"), "made" in workspace.git("branch")) == ("", False)


def test_with_no_base_to_be_had_every_file_is_checked(runner, tree):
    workspace, run = runner
    tree.root.rename(tree.root.with_name("gone"))
    status, log, summary, outputs = run(**{"fail-on": "never", "report": "site/index.html"})
    assert (status, "errors=3\n" in outputs) == (0, True), log
    assert ("::warning" in log, "every file is checked" in summary) == (True, True)
    page = workspace.read("site/index.html")
    assert ("3 errors" in page, "only the recent part of git" in page) == (True, True)


@pytest.mark.packaging
def test_both_steps_from_nothing_to_green(runner, tree, monkeypatch):
    workspace, run = runner
    tree.run("check", "--write-baseline", status=0)  # In a whole clone, as its author has.
    workspace.write(".uds/baseline.json", tree.read(".uds/baseline.json"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    status, _, summary, _ = run(ACTION["runs"]["steps"], pull_request=False)
    assert (status, "No new findings in the whole project" in summary) == (0, True)
