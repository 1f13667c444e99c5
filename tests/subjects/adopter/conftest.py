import pytest

from tests.harness.tree import Tree
from tests.subjects.adopter.scenarios import SOURCES, write_all


@pytest.fixture
def source(tree):
    """A tree to install from, beside the project."""
    source = Tree(tree.root.parent / "source")
    write_all(source, SOURCES)
    return source


@pytest.fixture
def install(tree, source):
    return lambda *options, status=0, **more: tree.run(
        "install", "--from", source.root, *options, status=status, **more
    )
