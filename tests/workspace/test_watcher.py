"""Orders of events that a real server meets too seldom for a test to wait for them."""

import shutil
import sys

import pytest

from uds_lsp.engine.engine import Engine
from uds_lsp.workspace.roots import Root
from uds_lsp.workspace.watch import Watcher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only there is an event sure to have come.")
SPEC = "docs/drafts/SPEC-002.md"


class Watched:
    """A project that takes its watcher's reports in only when it is told to."""

    def __init__(self, tree):
        tree.write("docs/SPEC-001.md", "")
        tree.commit()
        self._path, self._reports = str(tree.root / SPEC), []
        self._project = project = Engine().open(Root(str(tree.root))).load()
        self.look = Watcher(project.workspace, project.listing, lambda *one: self._reports.append(one)).look
        self.look()

    def takes_in_the_spec(self):
        while self._reports:
            self._project.refresh(*self._reports.pop(0))
        return self._path in self._project.files


def test_an_ignore_file_that_comes_and_goes_between_two_looks_loses_no_file(tree):
    watched = Watched(tree)
    tree.write(SPEC, "")
    watched.look()
    tree.write("docs/.gitignore", "drafts/\n")
    assert not watched.takes_in_the_spec()
    (tree.root / "docs/.gitignore").unlink()
    watched.look()
    assert watched.takes_in_the_spec()


def test_a_folder_that_comes_and_goes_between_two_looks_leaves_no_file(tree):
    tree.write(SPEC, "")
    watched = Watched(tree)
    shutil.rmtree(tree.root / "docs/drafts")
    watched.look()
    tree.write(SPEC, "")
    assert watched.takes_in_the_spec()
    shutil.rmtree(tree.root / "docs/drafts")
    watched.look()
    assert not watched.takes_in_the_spec()
