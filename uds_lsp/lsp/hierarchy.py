"""Call hierarchy, along whatever ties the subjects know."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from uds_lsp.index.features import Landmark
from uds_lsp.index.project import Project
from uds_lsp.lsp.answering import Question, View, about_document, at_once
from uds_lsp.lsp.language import SYMBOL_KINDS
from uds_lsp.lsp.session import Session

_Row = tuple[types.CallHierarchyItem, list[types.Range]]


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
    @about_document(session)
    def prepare(view: View, params: types.CallHierarchyPrepareParams) -> list[types.CallHierarchyItem] | None:
        found = view.features.landmark_at(view.doc, view.offset(params.position))
        return [_item(session, view.project, found, session.uri(view.doc.path))] if found else None

    @server.feature(types.CALL_HIERARCHY_INCOMING_CALLS)
    async def incoming(
        params: types.CallHierarchyIncomingCallsParams,
    ) -> list[types.CallHierarchyIncomingCall]:
        return [
            types.CallHierarchyIncomingCall(*row) for row in await _rows(session, params.item, incoming=True)
        ]

    @server.feature(types.CALL_HIERARCHY_OUTGOING_CALLS)
    async def outgoing(
        params: types.CallHierarchyOutgoingCallsParams,
    ) -> list[types.CallHierarchyOutgoingCall]:
        return [
            types.CallHierarchyOutgoingCall(*row) for row in await _rows(session, params.item, incoming=False)
        ]


async def _rows(session: Session, item: types.CallHierarchyItem, *, incoming: bool) -> list[_Row]:
    data = item.data if isinstance(item.data, dict) else {}
    anchor = str(data.get("uri", item.uri))
    if (project := await Question(session, anchor).project()) is None:
        return []

    def work() -> list[_Row]:
        ties = session.engine.features(project).ties(str(data.get("target", item.name)), incoming=incoming)
        return [
            (
                _item(session, project, tie.other, anchor),
                list(map(session.mapper(project, tie.path).range, tie.spans)),
            )
            for tie in ties
        ]

    return at_once(session, work)


def _item(session: Session, project: Project, landmark: Landmark, anchor: str) -> types.CallHierarchyItem:
    """`anchor` is the URI of a document in the project, since the landmark may lie in a further root."""
    location = session.location(project, landmark.location)
    return types.CallHierarchyItem(
        name=landmark.name,
        kind=SYMBOL_KINDS[landmark.kind],
        uri=location.uri,
        range=location.range,
        selection_range=location.range,
        detail=landmark.detail or None,
        data={"uri": anchor, "target": landmark.target},
    )
