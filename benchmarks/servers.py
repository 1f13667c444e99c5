"""The same editing session against uds-lsp and marksman. Every timed answer is checked."""

import random
import statistics
import time
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measure import compared, new_cache, number, peak_memory, table, timed
from benchmarks.projects import Generated
from tests.harness.capabilities import EVERYTHING
from tests.harness.raw import Raw, at
from tests.harness.tree import EXECUTABLE

MISSING = "SPEC-99999"
# Without the requests to the client, which this one would not answer.
CAPABILITIES = {
    "textDocument": EVERYTHING["textDocument"],
    "workspace": {"workspaceEdit": EVERYTHING["workspace"]["workspaceEdit"]},
}
START, EDIT = "Process start to first definition, no cache", "Edit to fresh diagnostics"
RESTART = "The same after a restart, with the cache"


class Session:
    def __init__(self, server: Raw, project: Generated) -> None:
        self.server, self.project, self._version = server, project, 0
        self.path = project.path(project.ids[len(project.ids) // 2 + 2])
        self.uri, self.text = self.path.as_uri(), self.path.read_text("utf-8")
        self.last_line = self.text.count("\n")
        folders = [{"uri": project.root.as_uri(), "name": "project"}]
        server.start(project.root, capabilities=CAPABILITIES, workspaceFolders=folders)
        server.open(self.uri, self.text)
        line, row = next(pair for pair in enumerate(self.text.split("\n")) if "[[" in pair[1])
        self.first_link = at(self.uri, line, row.index("[[") + 3), row.partition("[[")[2].partition("]]")[0]
        while not self.defines(*self.first_link):
            time.sleep(0.005)

    def append(self, text: str) -> None:
        self._version += 1
        document = {"uri": self.uri, "version": self._version}
        changes = [{"text": self.text + text}]
        self.server.tell("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def defines(self, where: dict[str, Any], id: str) -> bool:
        found = self.server.ask("textDocument/definition", where).get("result") or []
        return [one["uri"] for one in (found if isinstance(found, list) else [found])] == [
            self.project.path(id).as_uri()
        ]

    def edit(self, broken: bool) -> None:
        def fresh(message: dict[str, Any]) -> bool:
            params = message.get("params") or {}
            names = any(MISSING in one["message"].upper() for one in params.get("diagnostics", ()))
            return params.get("uri") == self.uri and names == broken

        self.append(f"[[{MISSING}]]\n" if broken else "")
        self.server.receive(fresh)

    def definition(self, id: str) -> None:
        assert self.defines(at(self.uri, self.last_line, 4), id)

    def references(self, id: str) -> None:
        params = at(self.uri, self.last_line, 4) | {"context": {"includeDeclaration": False}}
        found = {
            one["uri"].rpartition("/")[2].removesuffix(".md")
            for one in self.server.ask("textDocument/references", params)["result"]
        }
        assert found >= self.project.linked_from[id]

    def completion(self, id: str) -> None:
        found = self.server.ask("textDocument/completion", at(self.uri, self.last_line, len(id) + 1))[
            "result"
        ]
        assert id in [item["label"] for item in (found["items"] if isinstance(found, dict) else found)]

    def settle(self) -> None:
        """Let the server finish with an edit, so that only the next request is timed."""
        self.server.ask("textDocument/definition", self.first_link[0])
        time.sleep(0.02)


def _figures(command: list[str], project: Generated, scratch: Path, edits: int) -> dict[str, float]:
    times: dict[str, list[float]] = {START: [], RESTART: []}
    for _ in range(5):
        environment = new_cache(scratch)
        for taken in times.values():
            started = time.perf_counter()
            with Raw(command, env=environment) as server:
                Session(server, project)
                taken.append((time.perf_counter() - started) * 1000)
    with Raw(command, env=new_cache(scratch)) as server:
        with peak_memory(server.process.pid) as memory:
            session = Session(server, project)
            time.sleep(2)
        times[EDIT] = [timed(lambda turn=turn: session.edit(turn % 2 == 0)) for turn in range(edits)]
        for id in random.Random(0).sample([id for id in project.ids[1:] if id != session.path.stem], 30):
            for name, typed in (("definition", id), ("references", id), ("completion", id[:-1])):
                session.append(f"[[{typed}]]\n")
                session.settle()
                for label in (name.title(), f"{name.title()}, asked again at once"):
                    times.setdefault(label, []).append(timed(partial(getattr(session, name), id)))
        with peak_memory(server.process.pid) as later:
            time.sleep(0.1)
    return {name: statistics.median(values) for name, values in times.items()} | {
        "Peak memory": max(memory[-1], later[-1])
    }


def run(projects: dict[int, Generated], marksman: str | None, scratch: Path) -> None:
    ours = {size: _figures([EXECUTABLE], project, scratch, 60) for size, project in projects.items()}
    units = {"Peak memory": "MB"}
    rows = [
        [name, *(f"{number(figures[name])} {units.get(name, 'ms')}" for figures in ours.values())]
        for name in next(iter(ours.values()))
    ]
    table("The server by project size (medians)", ["Work", *(f"{size:,} documents" for size in ours)], rows)
    if 2000 in ours and 20000 in ours:
        growth = {name: ours[20000][name] / ours[2000][name] for name in (START, EDIT)}
        print(f"\nAt ten times the size, start takes {growth[START]:.1f} times as long")
        print(f"and an edit {growth[EDIT]:.1f} times.")
    if marksman and 2000 in ours:  # At 20,000 documents it leaves requests unanswered for minutes.
        peer = _figures([marksman, "server"], projects[2000], scratch, 10)
        rows = [compared(name, ours[2000][name], peer[name], units.get(name, "ms")) for name in peer]
        table("Against marksman, 2,000 documents", ["Work", "uds-lsp", "marksman", "Ratio"], rows)
