"""What the memory's operations share: which store is meant, and how entries are shown."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from uds_lsp.index.operations import Call, Caller, Outcome, argument
from uds_lsp.subjects.memory.review.cards import Card, as_markdown
from uds_lsp.subjects.memory.store.lookup import store_for
from uds_lsp.subjects.memory.store.stores import Store

R = TypeVar("R")
Near = Annotated[
    str,
    argument("A path, to use the store nearest to it.", only=[Caller.SERVICE]),
]


def store_of(call: Call, near: str = "") -> Store:
    return store_for(call.project, path_of(call, near))


def path_of(call: Call, near: str = "") -> str:
    """Return the file or folder whose nearest store is meant."""
    return call.project.workspace.own_path(near) if near else call.path


def partial_answer(result: R, text: str, problems: Sequence[str], warnings: Sequence[str] = ()) -> Outcome[R]:
    """Return an answer from a store, with a line for each file of it that could not be read in full."""
    return Outcome(
        result,
        lambda: text,
        warnings=[f"uds-lsp: {one}" for one in (*problems, *warnings)],
        status=int(bool(problems)),
    )


def cards_for_an_editor(result: R, cards: Sequence[Card], summary: str) -> Outcome[R]:
    if not cards:
        return Outcome(result, lambda: f"{summary}.")
    text = "\n\n---\n\n".join(map(as_markdown, cards)) + "\n"
    return Outcome(result, lambda: text, report="memories.md", summary=summary)
