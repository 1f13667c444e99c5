"""Zed on a virtual screen. It draws no text that can be read back, so the driver listens to what Zed and
the server say to each other, and waits for the picture to stand still."""

import json
import re
import shlex
import subprocess
import sys
import time

from tests.editors.driver import SHIPPED, Driver, installed, on_path
from tests.harness.tree import EXECUTABLE

_STUB = "http://127.0.0.1:8765"
_QUIET = {
    "session": {"trust_all_worktrees": True},
    "telemetry": {"diagnostics": False, "metrics": False},
    "auto_update": False,
    "auto_install_extensions": {"html": False},
    "disable_ai": True,
    "server_url": _STUB,
    "proxy": _STUB,
    "prettier": {"allowed": False},
    "format_on_save": "off",
    "cursor_blink": False,
    "show_completions_on_input": False,
    "git": {"inline_blame": {"enabled": False}},
    "diagnostics": {"inline": {"enabled": True}},
}
# Zed would download these. Their stand-ins only note that they were started.
OTHER_SERVERS = ("basedpyright", "ruff", "yaml-language-server")
_STILL_SECONDS = 0.6


class Zed(Driver):
    def start(self):
        self._configure()
        screen = (
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1200x760x24",
            "-nolisten",
            "tcp",
            "-noreset",
            "-fbdir",
            self.home,
        )
        display = self.spawn(on_path("Xvfb"), *screen, stdout=subprocess.PIPE).stdout.readline()
        self.environment |= {
            "DISPLAY": f":{int(display)}",
            "ZED_ALLOW_ROOT": "true",
            "ZED_ALLOW_EMULATED_GPU": "1",
            "VK_ICD_FILENAMES": "/nonexistent",  # OpenGL in software works without a GPU.
        }
        self.spawn(on_path("openbox"), "--startup", f"touch {self.home}/managed")
        self.until((self.home / "managed").exists)
        # Zed looks for extension updates whatever its settings, so it gets a network of its own.
        stub = [sys.executable, "-m", "http.server", "8765", "-b", "127.0.0.1", "-d", str(self.bin)]
        script = f'{on_path("ip")} link set lo up; {shlex.join(stub)} & exec "$@"'
        zed = installed("zed/lib/zed/zed-editor"), "--user-data-dir", self.home / "data", self.tree.root
        self.spawn("unshare", "-rn", "sh", "-c", script, "sh", *zed)
        self.until(lambda: self.tree.root.name in self.title())
        self._settle()
        return self

    def _configure(self):
        shipped = json.loads(re.sub(r"(?m)^//.*", "", (SHIPPED / "zed" / "settings.json").read_text()))
        for name in OTHER_SERVERS:
            self._script(name, f"touch ~/{name}.started; exec cat 3>&1 >/dev/null")
            shipped["lsp"][name] = {"binary": {"path": str(self.bin / name), "arguments": []}}
        self._script("uds-lsp", f"tee -a ~/asked | {shlex.quote(EXECUTABLE)} | tee -a ~/answered")
        (self.home / "data" / "config").mkdir(parents=True)
        (self.home / "data" / "config" / "settings.json").write_text(json.dumps(_QUIET | shipped))

    def _script(self, name, line):
        (self.bin / name).unlink(missing_ok=True)
        (self.bin / name).write_text(f"#!/bin/sh\n{line}\n")
        (self.bin / name).chmod(0o755)

    def messages(self, side):
        data = (self.home / side).read_bytes() if (self.home / side).exists() else b""
        parts = re.split(rb"Content-Length: (\d+)\r\n(?:.+\r\n)*\r\n", data)[1:]
        return [
            json.loads(body)
            for size, body in zip(parts[::2], parts[1::2], strict=True)
            if len(body) == int(size)
        ]

    def _answers(self, method):
        """Return the results of Zed's requests about the current file, oldest first."""
        answered = {one["id"]: one["result"] for one in self.messages("answered") if "result" in one}
        return [
            answered[one["id"]]
            for one in self.messages("asked")
            if one.get("method") == f"textDocument/{method}"
            and one["params"]["textDocument"]["uri"].endswith(self._current)
            and one["id"] in answered
        ]

    def _ask(self, key, method):
        known = len(self._answers(method))
        self.press(key)
        answer = self.until(lambda: self._answers(method)[known:])[-1]
        self._settle()
        return answer

    def _settle(self):
        frame, since = b"", 0.0

        def still():
            nonlocal frame, since
            if (now := (self.home / "Xvfb_screen0").read_bytes()) != frame:
                frame, since = now, time.monotonic()
            return time.monotonic() > since + _STILL_SECONDS

        self.until(still)

    def press(self, *keys):
        self.run("xdotool", "key", *keys)
        self._settle()

    def type(self, text):
        self.run("xdotool", "type", "--", text)
        self._settle()

    def title(self):
        return self.run("sh", "-c", "xdotool getactivewindow getwindowname || true")

    def view(self):
        return "\n".join(
            [self.title(), *(json.dumps(one, ensure_ascii=False) for one in self.messages("answered")[-20:])]
        )

    def jump(self, name, line, lead):
        self._current = name
        self.press("Escape", "ctrl+p")
        self.type(name)
        self.press("Return")
        self.until(lambda: name.rpartition("/")[2] in self.title() and self._answers("diagnostic"))
        self.press("ctrl+Home", *["Down"] * (line - 1), *["Right"] * len(lead))

    def shows_new_file(self, name):
        """Zed runs no command after an edit. It opens every file that the edit changed, in one tab."""
        opened = "textDocument/didOpen"
        self.until(
            lambda: any(one.get("method") == opened and name in str(one) for one in self.messages("asked"))
        )

    def shows_diagnostic(self, message):
        return any(message in item["message"] for item in self._answers("diagnostic")[-1]["items"])

    def next_diagnostic(self):
        self.press("F8")

    def act(self, title):
        def titles():
            return [action["title"] for action in (self._answers("codeAction") or [None])[-1] or ()]

        # Zed asks for the actions when the cursor moves, and the key only shows them.
        self.until(lambda: any(title in one for one in titles()))
        self.press("ctrl+period")
        row = next(number for number, one in enumerate(titles()) if title in one)
        self.press(*["Down"] * row, "Return")

    def insert(self, text):
        self.type(text)

    def complete(self, typed, label):
        self.type(typed)
        assert label in [item["label"] for item in self._ask("ctrl+space", "completion")["items"]]
        self.press("Return")

    def definition(self, name):
        self._ask("F12", "definition")
        self.until(lambda: name.rpartition("/")[2] in self.title())
        self.press("Left")  # Zed selects the id.

    def references(self, *names):
        found = self._ask("alt+shift+F12", "references")
        assert {one["uri"] for one in found} == {(self.tree.root / name).as_uri() for name in names}
        # To list them, Zed opens each file.
        self.until(lambda: all(name in str(self.messages("asked")) for name in names))

    def rename(self, name):
        self._ask("F2", "prepareRename")
        self.type(name)
        self._ask("Return", "rename")

    def fix_all(self):
        self.act("Apply all safe UDS fixes")

    def save(self):
        self.press("ctrl+alt+s")
