"""Run the real command, and have something happen at one of its writes."""

import errno
import multiprocessing
import os
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

import pytest

_WRITES = ("os.rename", "os.remove", "os.mkdir", "os.chmod")
# Each run forks from a process that has imported the program, since there are hundreds.
_PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
_PROCESSES.set_forkserver_preload(
    [
        __name__,
        "difflib",
        "hashlib",
        "platformdirs",
        "pyromark",
        "rapidfuzz.distance",
        "uds_lsp.cli.commands",
        "uds_lsp.cli.main",
        "uds_lsp.index.reading",
        "uds_lsp.syntax.yaml.read",
        "uds_lsp.engine.applying",
        "uds_lsp.subjects.adopter.merging",
        "uds_lsp.subjects.adopter.operations.install",
        "uds_lsp.subjects.adopter.skill_text",
        "uds_lsp.subjects.i18n.read_versions",
    ]
)


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def save(path, text):
    with Path(path).open("a") as file:
        file.write(text)


def restarts(tree):
    """Yield 0, 1, 2 and so on, each with the project as it is now."""
    if os.name == "nt":
        pytest.skip("needs fork for its hundreds of runs, and SIGKILL")
    start = shutil.copytree(tree.root, tree.root.parent / "start")
    for number in count():
        shutil.rmtree(tree.root)
        shutil.copytree(start, tree.root)
        yield number


def run(root, arguments, at=-1, happen=None):
    """Return the exit status, all output, and whether the run came to write number `at`."""
    output, reached = root.parent / "output", _PROCESSES.RawValue("b")
    given = (root, list(map(str, arguments)), dict(os.environ), output, at, happen, reached)
    process = _PROCESSES.Process(target=_main, args=given)
    process.start()
    process.join(120)
    return process.exitcode, output.read_text(), bool(reached.value)


def _main(root, arguments, environment, output, at, happen, reached):
    from uds_lsp.cli.main import main

    os.chdir(root)
    os.environ.clear()
    os.environ.update(environment)
    log = os.open(output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    for stream in (1, 2):
        os.dup2(log, stream)

    def step(event, details):
        nonlocal at
        writes = event in _WRITES or (event == "open" and details[1] == "x")
        if event == "fsync" or (writes and str(details[0]).startswith(str(root))):
            at -= 1
            if at == -1:
                reached.value = True
                happen()

    sys.addaudithook(step)
    os.fsync = lambda handle: step("fsync", ())
    sys.argv[1:] = arguments
    main()
