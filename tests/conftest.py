import compileall
import json
import os
import shutil
import tarfile
from contextlib import nullcontext
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.harness")

from tests.harness.capabilities import EVERYTHING  # noqa: E402
from tests.harness.editor import Editor  # noqa: E402
from tests.harness.forking import preloaded  # noqa: E402
from tests.harness.tree import EXAMPLES, Tree  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--profile", help="a JSON file of client capabilities; runs the server's tests under it")
    parser.addoption(
        "--fresh-processes", action="store_true", help="start the installed command anew each time"
    )


def pytest_sessionstart():
    """The tests start thousands of processes, which must not each compile the package anew."""
    compileall.compile_dir(EXAMPLES.parent / "uds_lsp", quiet=1)


def pytest_collection_modifyitems(config, items):
    if config.getoption("--profile"):
        items[:] = [item for item in items if "capabilities" in item.fixturenames]


@pytest.fixture(autouse=True, scope="session")
def _forking(request):
    # Only Linux has it, and not every build of Python there.
    is_wanted = hasattr(os, "pidfd_open") and not request.config.getoption("--fresh-processes")
    with preloaded() if is_wanted else nullcontext():
        yield


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("UDS_LSP_PERSONAL", "off")  # The developer's own lessons.
    monkeypatch.setenv("UDS_LSP_MODEL", "off")  # Whichever one the developer uses.
    monkeypatch.delenv("UDS_LSP_CACHE", raising=False)
    monkeypatch.delenv("UDS_LOCALE", raising=False)
    if os.name == "nt":
        monkeypatch.setenv("UDS_LSP_CACHE", os.environ["XDG_CACHE_HOME"])
        monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", os.environ["XDG_STATE_HOME"])
        monkeypatch.setattr(os, "symlink", _no_link)


def _no_link(_, link, *__, **___):
    if not str(link).endswith("current"):  # Pytest makes those for its folders, and can do without.
        pytest.skip("needs symbolic links, which take a privilege on Windows and which Wine lacks")


@pytest.fixture
def tree(tmp_path):
    """An empty project. `tree.add(scenario)` fills it."""
    (tmp_path / "project").mkdir()
    return Tree(tmp_path / "project")


@pytest.fixture
def examples(tree):
    """A copy of examples/, which is also this test's `tree`."""
    shutil.copytree(EXAMPLES, tree.root, dirs_exist_ok=True)
    return tree


@pytest.fixture
def capabilities(request):
    if profile := request.config.getoption("--profile"):
        captured = json.loads(Path(profile).read_text("utf-8"))
        return captured.get("capabilities", captured)
    return json.loads(json.dumps(EVERYTHING))


@pytest.fixture
async def editor(tree, capabilities):
    """`await editor(scenario)` writes the scenario and starts a server on the tree."""
    started = []

    async def start(scenario="", *, on=tree, **options):
        started.append(await Editor(on.add(scenario), capabilities).start(**options))
        return started[-1]

    yield start
    for one in started:
        await one.stop()


@pytest.fixture
def corpus(tmp_path):
    """`corpus("uds")` unpacks a fresh copy of a real repository. A missing archive fails the test."""

    def unpack(name):
        folder = os.environ.get("UDS_LSP_CORPUS")
        assert folder, "Set UDS_LSP_CORPUS to the folder that holds the archives."
        with tarfile.open(Path(folder, f"{name}.tar.xz")) as archive:
            archive.extractall(tmp_path / "corpus", filter="data")
        return Tree(tmp_path / "corpus" / name)

    return unpack
