"""The places to go through once a decision is superseded. The request `uds/dependants` lists them."""

from typing import Any

import msgspec
from lsprotocol import types
from msgspec import Struct
from pygls.lsp.server import LanguageServer

from uds_lsp.index.features import Landmark, Tie
from uds_lsp.lsp.answering import View, about_document
from uds_lsp.lsp.pygls_faults import refusal
from uds_lsp.lsp.session import Session
from uds_lsp.workspace.document import Location


class Dependant(Struct, frozen=True):
    location: Location
    message: str


class _Params(Struct, rename="camel"):
    class Document(Struct):
        uri: str

    text_document: Document


def register(server: LanguageServer, session: Session) -> None:
    @server.feature("uds/dependants")
    @about_document(session, slow="Finding the dependants", uri=_uri_in)
    def listed(view: View, params: Any) -> list[dict[str, Any]]:
        return [
            {"location": session.locations(view.project, [one.location])[0], "message": one.message}
            for one in dependants(session, view)
        ]


def dependants(session: Session, view: View) -> list[Dependant]:
    """Return what still rests on the document's decision, or nothing if that is in force."""
    decision = view.features.landmark_at(view.doc, 0)
    if decision is None or decision.kind != "decision":
        return []
    incoming = view.features.ties(decision.target, incoming=True)
    found = _struck_mentions(session, view, decision, incoming)
    listed = {one.location.path for one in found}
    found += [one for one in _left_behind(view, decision, incoming) if one.location.path not in listed]
    return sorted(found, key=lambda one: (one.location.path, one.location.span))


def _struck_mentions(session: Session, view: View, decision: Landmark, ties: list[Tie]) -> list[Dependant]:
    """Return the mentions that an editor strikes through. It would show them only once their file is open."""
    starts = {(place.path, place.span.start) for place in _references(view, decision, ties)}
    return [
        Dependant(Location(path, finding.span), finding.message)
        for path in {path for path, _ in starts}
        for finding in session.engine.findings(view.project, path)
        if finding.deprecated and (path, finding.span.start) in starts
    ]


def _references(view: View, decision: Landmark, ties: list[Tie]) -> list[Location]:
    """Return the decision's references. If only a file's name declares it, they are asked of a mention."""
    for path, span in (
        (view.doc.path, decision.location.span),
        *((tie.path, span) for tie in ties for span in tie.spans),
    ):
        doc = view.project.workspace.document(path)
        named = view.features.landmark_at(doc, span.start) if doc else None
        is_it = named is not None and named.target == decision.target
        if doc and is_it and (found := view.features.references(doc, span.start, False)):
            return found
    return []


def _left_behind(view: View, decision: Landmark, incoming: list[Tie]) -> list[Dependant]:
    """Return what the decision impacts and no successor does. Those documents need not mention it at all."""

    def impacted(by: Landmark) -> list[Landmark]:
        return _related_as("impacts", view.features.ties(by.target, incoming=False))

    successors = _related_as("superseded by", incoming)
    taken_over = {one.target for successor in successors for one in impacted(successor)}
    return [
        Dependant(
            one.location,
            f"{decision.name} impacts {one.name}, but was superseded. "
            f"If {successors[0].name} impacts it too, add it to that decision's `impacts`.",
        )
        for one in (impacted(decision) if successors else ())
        if one.target not in taken_over and one.location.path != view.doc.path
    ]


def _related_as(relation: str, ties: list[Tie]) -> list[Landmark]:
    return [tie.other for tie in ties if tie.other.detail.partition(" · ")[0] == relation]


def _uri_in(params: Any) -> str:
    try:
        return msgspec.convert(params, _Params).text_document.uri
    except msgspec.ValidationError as error:
        raise refusal(types.ErrorCodes.InvalidParams, str(error)) from error
