"""A forked command is the same to a test as one that is started anew."""

import os
import signal
import subprocess
import sys

import pytest

from tests.harness.forking import command_for
from tests.harness.tree import EXECUTABLE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks the command.")


def test_it_has_the_callers_mask_for_new_files(tree):
    tree.write("core/a.md", "# A\n")
    before = os.umask(0o077)
    try:
        tree.run("translation", "create", "core/a.md", "--locale", "ja", status=0)
    finally:
        os.umask(before)
    assert (tree.root / "locales/ja/core/a.md").stat().st_mode & 0o077 == 0


def test_a_death_by_signal_is_its_status(tree, tmp_path):
    tree.write("a.md", "# A\n")
    tree.commit()
    git = tmp_path / "git"
    git.write_text("#!/bin/sh\nkill -TERM $PPID\n")
    git.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run(command_for(EXECUTABLE, ["check"], environment), cwd=tree.root, env=environment)
    assert done.returncode == -signal.SIGTERM
