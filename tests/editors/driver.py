"""What the drivers of all editors share."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from tests.harness.tree import EXECUTABLE

SHIPPED = Path(__file__).parents[2] / "editors"
PATIENCE = int(os.environ.get("UDS_LSP_PATIENCE", 120))  # Seconds. Only a failing test waits this long.


def installed(name):
    """Return a path in the folder that `.ci/editors` filled. A missing editor fails the test."""
    folder = os.environ.get("UDS_LSP_EDITORS")
    assert folder, "Set UDS_LSP_EDITORS to a folder, and run .ci/editors to fill it."
    path = Path(folder, name).absolute()
    assert path.exists(), f"{path} is missing. Run .ci/editors."
    return path


def on_path(name):
    path = shutil.which(name)
    assert path, f"{name} is missing. Run .ci/editors."
    return path


class Driver:
    """One editor, with a home folder of its own, that works on a tree as a user would.

    A subclass has `start`, `view`, `jump`, `shows_diagnostic`, `act`, `insert`, `complete`, `definition`,
    `references`, `rename` and `save`.
    """

    def __init__(self, tree, home):
        self.tree, self.home, self._processes = tree, home, []
        # Only our server goes on PATH, so that none of the machine's other servers starts.
        self.bin = home / "bin"
        self.bin.mkdir(parents=True)
        (self.bin / "uds-lsp").symlink_to(EXECUTABLE)
        self.environment = {"HOME": str(home), "PATH": f"{self.bin}:/usr/bin:/bin", "LANG": "C.UTF-8"}
        if "PYTHONPATH" in os.environ:  # The server must run the code that the other tests do.
            self.environment["PYTHONPATH"] = os.environ["PYTHONPATH"]
        # Zed and VS Code take theirs from a login shell.
        (home / ".profile").write_text(f"export PATH={self.environment['PATH']}\n")

    def spawn(self, *command, **options):
        with (self.home / "output.log").open("ab") as log:
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log} | options
            process = subprocess.Popen(
                command, cwd=self.tree.root, env=self.environment, start_new_session=True, **options
            )
        self._processes.append(process)
        return process

    def run(self, *command):
        done = subprocess.run(
            command,
            cwd=self.tree.root,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def stop(self):
        for process in reversed(self._processes):
            with process:
                if process.stdin:  # The browser's bridge ends with its input, and not on a signal.
                    with suppress(BrokenPipeError):
                        process.stdin.close()
                with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                    os.killpg(process.pid, signal.SIGTERM)
                    process.wait(5)
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def until(self, condition, retry=None, every=3):
        """Poll until the condition holds. `retry` repeats a gesture that a busy editor may have dropped."""
        deadline, again = time.monotonic() + PATIENCE, 0
        while not (result := condition()):
            assert time.monotonic() < deadline, f"Gave up waiting. The editor shows:\n{self.view()}"
            if retry and time.monotonic() > again:
                retry()
                again, every = time.monotonic() + every, every * 1.5
            time.sleep(0.05)
        return result

    def sees(self, *texts):
        self.until(lambda: all(text in view for view in [self.view()] for text in texts))

    def open(self, name, before=""):
        """Open a file with the cursor in front of the first `before` in it."""
        text = self.tree.read(name)
        lines = text[: text.index(before)].split("\n")
        self.jump(name, len(lines), lines[-1])

    def shows_new_file(self, name):
        """Wait for the message that names it. An editor that can be asked to open a file overrides this."""
        self.sees(f"Created {name}")

    def saved(self, name, text):
        """Save until the file holds the text, since an edit may still be on its way from the server."""
        path = self.tree.root / name

        def holds():
            with suppress(FileNotFoundError):
                return text in path.read_text("utf-8")

        self.until(holds, self.save, every=1)
