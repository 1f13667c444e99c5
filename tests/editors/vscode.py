"""The packaged extension in code-server, driven through Chromium."""

import json
import re
from urllib.parse import quote

from tests.editors.browser import Browser
from tests.editors.driver import SHIPPED, installed

_QUIET = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "workbench.enableExperiments": False,
    "json.schemaDownload.enable": False,
    "chat.disableAIFeatures": True,
    "git.enabled": False,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "security.workspace.trust.startupPrompt": "never",
    "files.autoSave": "off",
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off", "comments": "off", "strings": "off"},
    "editor.suggestOnTriggerCharacters": False,
}
_EDITOR = ".editor-group-container.active"


class VSCode(Browser):
    def start(self, settings=None, *, trusted=True, wait=True):
        vsix = SHIPPED / "vscode" / "uds-lsp.vsix"
        assert vsix.exists(), "The extension is not packaged. Run .ci/editors."
        self._settings = self.home / "data" / "User" / "settings.json"
        self._settings.parent.mkdir(parents=True)
        self._settings.write_text(json.dumps(_QUIET | (settings or {})))
        self.environment["EXTENSIONS_GALLERY"] = "{}"
        # Its own launcher would take whichever Node is first on PATH.
        server = (
            *(installed("bin/node"), installed("share/code-server/out/node/entry.js")),
            *("--user-data-dir", self.home / "data", "--extensions-dir", self.home / "extensions"),
            *("--disable-telemetry", "--disable-update-check"),
        )
        self.run(*server, "--install-extension", vsix)
        trust = ["--disable-workspace-trust"] if trusted else []
        self.spawn(*server, "--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy", *trust)
        self.start_browser()
        log = self.home / "output.log"
        address = self.until(lambda: re.search(r"http://127\.0\.0\.1:[1-9]\d*/", log.read_text()))[0]
        self.call("page", "", "goto", f"{address}?folder={quote(str(self.tree.root))}")
        self.call("workbench", ".explorer-folders-view", "waitFor")
        if wait:
            self.status("running")
        return self

    def shows(self, selector, text="", where="workbench"):
        """White space does not count, since a long line wraps wherever it must."""
        shown = self.texts(f"{selector} >> visible=true", where)
        return any("".join(text.split()) in "".join(one.split()) for one in shown)

    def click(self, selector, where="workbench", **options):
        self.call(where, f"{selector} >> visible=true >> nth=0", "click", options)

    def press(self, *keys):
        for key in keys:
            self.call("keyboard", "", "press", key)

    def view(self):
        return "\n".join(self.texts("body"))

    def log(self):
        return "".join(path.read_text() for path in self.home.glob("data/logs/**/UDS.log"))

    def status(self, state):
        self.call("workbench", f".statusbar-item[aria-label^='UDS {state}']", "waitFor")

    def screenshot(self, path):
        self.call("page", "", "screenshot", {"path": str(path)})

    def _pick(self, typed, row):
        def ask():
            if self.shows(".quick-input-box"):  # An open list does not take in a command that came late.
                self.press("Escape")
            self.until(lambda: self.shows(".quick-input-box"), lambda: self.press("F1"))
            self.call("workbench", ".quick-input-box input", "fill", typed)

        self.until(lambda: self.shows(".quick-input-list .monaco-list-row.focused", row), ask)
        self.press("Enter")

    def command(self, title):
        self._pick(f">{title}", title)

    def jump(self, name, line, lead):
        # The position is in UTF-16 units, and the status bar counts otherwise, so only the line is awaited.
        column = len(lead.encode("utf-16-le")) // 2 + 1
        self._pick(f"{name}:{line}:{column}", name.rpartition("/")[2])
        self.arrive(name)
        self.until(lambda: self.shows(".statusbar-item", f"Ln {line},"))

    def arrive(self, name):
        self.call("workbench", f"{_EDITOR} .monaco-editor.focused[data-uri$='{name}']", "waitFor")

    shows_new_file = arrive

    def shows_diagnostic(self, message):
        if not self.shows(".markers-panel"):
            self.press("Control+Shift+M")
            self.call("workbench", ".markers-panel", "waitFor")
            self.press("Control+1")
        return self.shows(".markers-panel .monaco-list-row", message)

    def problems(self):
        """Return the rows of the Problems panel that are not a file's name."""
        self.shows_diagnostic("")
        return self.texts(".markers-panel .monaco-list-row[aria-level='2']")

    def suggestions(self):
        """Return the label of each completion on the screen."""
        row = ".suggest-widget.visible .monaco-list-row .label-name"
        return self.until(lambda: self.texts(row), lambda: self.press("Control+Space"))

    def toast(self, text):
        self.until(lambda: self.shows(".notification-toast", text))

    def next_diagnostic(self):
        self.press("F8")
        self.until(lambda: self.shows(".marker-widget"))
        self.press("Escape")

    def act(self, title):
        row = ".action-widget .monaco-list-row"
        self.until(lambda: self.shows(row, title), lambda: self.press("Escape", "Control+."))
        # The menu ignores clicks until the pointer has moved.
        self.call("workbench", f"{row}:has-text({json.dumps(title)}) >> nth=0", "hover", {"force": True})
        self.click(f"{row}:has-text({json.dumps(title)})")

    def insert(self, text):
        self.call("keyboard", "", "type", text)

    def complete(self, typed, label):
        self.insert(typed)
        row = ".suggest-widget .monaco-list-row.focused"
        self.until(lambda: self.shows(row, label), lambda: self.press("Control+Space"))
        self.press("Enter")

    def definition(self, name):
        self.press("F12")
        self.arrive(name)

    def references(self, *names):
        self.press("Shift+F12")
        self.until(lambda: all(self.shows(".ref-tree", name.rpartition("/")[2]) for name in names))
        self.press("Escape")

    def rename(self, name):
        self.press("F2")
        self.call("workbench", ".rename-box input:focus", "fill", name)
        self.press("Enter")

    def fix_all(self):
        self.command("UDS: Apply All Safe Fixes")

    def save(self):
        self.command("File: Save All")
