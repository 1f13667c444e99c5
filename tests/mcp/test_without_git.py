"""A service says what the command says when git is absent or refuses the repository."""

import os
import shutil

import pytest

from tests.harness.services import CHAIN, assistant

TRANSLATION = "locales/ja/core/tea.md"
SOURCE = "# Tea\n\n## Water\n\nHeat it.\n"


def take_git_away(how, folder, monkeypatch):
    folder.mkdir()
    if how == "refusing":
        (folder / "git").write_text("#!/bin/sh\necho fatal: detected dubious ownership >&2\nexit 128\n")
        (folder / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


def translated(tree):
    tree.add(CHAIN).write("core/tea.md", SOURCE)
    tree.write(TRANSLATION, "# お茶\n\n## 水\n\n温める。\n")
    tree.commit()
    tree.write("core/tea.md", SOURCE.replace("Heat", "Boil"))


@pytest.mark.skipif(os.name == "nt", reason="The stand-in for git is a shell script.")
@pytest.mark.parametrize(
    ("how", "reason"), [("absent", "not on the PATH"), ("refusing", "dubious ownership")]
)
async def test_each_result_that_goes_without_history_has_the_commands_warning(
    tree, tmp_path, monkeypatch, how, reason
):
    translated(tree)
    questions = [
        ("check_files", {}),
        ("check_files", {"paths": [TRANSLATION]}),
        ("translation_coverage", {}),
        ("translation_sections", {"path": TRANSLATION}),
        ("translation_drift", {"path": TRANSLATION}),
        ("trace_specs", {}),
    ]
    async with assistant(tree) as call:
        assert [tool for tool, asked in questions if "warnings" in await call(tool, **asked)] == []

    take_git_away(how, tmp_path / "bin", monkeypatch)
    warning = tree.run("coverage", status=0).stderr.removeprefix("uds-lsp: ").strip()
    assert reason in warning
    async with assistant(tree) as call:
        for tool, asked in questions * 2:  # An answer from what the server has kept needs it as much.
            assert (await call(tool, **asked)).get("warnings") == [warning], tool
        assert warning in await call.refused("impact_analysis", nodeId="src/gone.py")
        # This asks git nothing, and is not told what an earlier call went without.
        assert "warnings" not in await call("lookup_artifact", nodeId="DEC-001")
        assert (await call("translation_done", path=TRANSLATION)).get("warnings") == [warning]


async def test_a_folder_that_is_no_repository_needs_no_git(tree, tmp_path, monkeypatch):
    translated(tree)
    shutil.rmtree(tree.root / ".git")
    take_git_away("absent", tmp_path / "bin", monkeypatch)
    async with assistant(tree) as call:
        assert "warnings" not in await call("check_files")
