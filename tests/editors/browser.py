"""Chromium, through the bridge in browser.mjs."""

import json
import subprocess
from pathlib import Path

from tests.editors.driver import PATIENCE, Driver, on_path


class Browser(Driver):
    def start_browser(self):
        bridge = on_path("node"), Path(__file__).with_name("browser.mjs"), on_path("chromium"), str(PATIENCE)
        self._browser = self.spawn(*bridge, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def call(self, *words):
        print(json.dumps(words), file=self._browser.stdin, flush=True)
        line = self._browser.stdout.readline()
        assert line, (self.home / "output.log").read_text()
        answer = json.loads(line)
        assert "error" not in answer, answer["error"]
        return answer["result"]

    def texts(self, selector, where="workbench"):
        return [text.replace("\xa0", " ") for text in self.call(where, selector, "allInnerTexts")]
