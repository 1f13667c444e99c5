"""Answer one event of an assistant's client."""

from typing import TYPE_CHECKING, Any

from uds_lsp.engine.engine import Engine
from uds_lsp.index.project import Project
from uds_lsp.subjects.assistants.hooks.answering import context_for
from uds_lsp.subjects.assistants.hooks.events import answer_to, read_event

if TYPE_CHECKING:
    from uds_lsp.index.rules import Finding


def answer(client: str, sent: object) -> dict[str, Any]:
    """Return the answer to an event, in the client's own form. It is empty for one that we do not know."""
    event = read_event(client, sent)
    return answer_to(client, event, context_for(event, Engine().open, _new_findings)) if event else {}


def _new_findings(project: Project, path: str) -> "list[Finding]":
    from uds_lsp.engine.checking import judge

    return judge(project, None)(path).new
