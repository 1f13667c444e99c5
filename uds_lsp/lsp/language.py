"""Requests that read: hover, completion, navigation, symbols, hints and lenses."""

from collections.abc import Iterator, Sequence
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from uds_lsp.index.features import Completion, Symbol, SymbolKind
from uds_lsp.lsp.answering import View, about_document, all_indexed, at_once
from uds_lsp.lsp.client import Client, markup
from uds_lsp.lsp.commands import command
from uds_lsp.lsp.positions import Mapper
from uds_lsp.lsp.session import Session

SYMBOL_KINDS: dict[SymbolKind, types.SymbolKind] = {
    "document": types.SymbolKind.Interface,
    "decision": types.SymbolKind.Constant,
    "entry": types.SymbolKind.Property,
    "function": types.SymbolKind.Function,
    "class": types.SymbolKind.Class,
    "module": types.SymbolKind.Module,
    "field": types.SymbolKind.String,
}
_COMPLETION_KINDS = {
    "id": types.CompletionItemKind.Reference,
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
    "path": types.CompletionItemKind.File,
    "snippet": types.CompletionItemKind.Snippet,
}

_Json = list[dict[str, Any]]


def register(server: LanguageServer, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    @about_document(session)
    def hover(view: View, params: types.HoverParams) -> types.Hover | None:
        if found := view.features.hover(view.doc, view.offset(params.position)):
            contents = markup(found.markdown, rendered=session.client.markdown_hover)
            return types.Hover(contents, view.mapper.range(found.span))
        return None

    @server.feature(
        types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["[", "-", ",", " ", "/", "(", "#", ":"])
    )
    @about_document(session)
    def completion(view: View, params: types.CompletionParams) -> types.CompletionList | None:
        if found := view.features.complete(view.doc, view.offset(params.position)):
            where = view.mapper.range(found.replace)
            items = [_item(session.client, item, rank, where) for rank, item in enumerate(found.items)]
            return types.CompletionList(found.incomplete, items)
        return None

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    @about_document(session)
    def definition(view: View, params: types.DefinitionParams) -> _Json | None:
        found = view.features.definition(view.doc, view.offset(params.position))
        return session.locations(view.project, found) or None

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    @about_document(session, slow="Finding the references")  # Those of a requirement take a search.
    def references(view: View, params: types.ReferenceParams) -> _Json | None:
        found = view.features.references(
            view.doc, view.offset(params.position), params.context.include_declaration
        )
        return session.locations(view.project, found) or None

    @server.feature(types.TEXT_DOCUMENT_IMPLEMENTATION)
    @about_document(session, slow="Finding the implementations")
    def implementation(view: View, params: types.ImplementationParams) -> _Json | None:
        found = view.features.implementations(view.doc, view.offset(params.position))
        return session.locations(view.project, found) or None

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    @about_document(session)
    def highlight(view: View, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
        spans = view.features.highlights(view.doc, view.offset(params.position))
        return [types.DocumentHighlight(view.mapper.range(span)) for span in spans] or None

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    @about_document(session)
    def links(view: View, params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        tooltips = session.client.link_tooltips
        return [
            types.DocumentLink(
                view.mapper.range(link.span),
                session.uri(link.path),
                link.tooltip if link.tooltip and tooltips else None,
            )
            for link in view.features.links(view.doc)
        ] or None

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    @about_document(session)
    def inlay_hints(view: View, params: types.InlayHintParams) -> list[types.InlayHint] | None:
        return [
            types.InlayHint(types.Position(*view.mapper.place(hint.offset)), hint.label, padding_left=True)
            for hint in view.features.inlay_hints(view.doc, view.span(params.range))
        ] or None

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    @about_document(session, slow="Tracing the requirements")  # The first one in a spec reads the code.
    def lenses(view: View, params: types.CodeLensParams) -> list[types.CodeLens] | None:
        return [
            types.CodeLens(view.mapper.range(lens.span), command(session, lens.title, lens.command))
            for lens in view.features.lenses(view.doc)
        ] or None

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolOptions(label="UDS"))
    @about_document(session)
    def document_symbols(
        view: View, params: types.DocumentSymbolParams
    ) -> Sequence[types.DocumentSymbol | types.SymbolInformation] | None:
        found = view.features.symbols(view.doc)
        if session.client.symbol_trees:
            return [_tree(view.mapper, symbol) for symbol in found] or None
        return list(_flat(view.mapper, params.text_document.uri, found, None)) or None

    @server.feature(types.WORKSPACE_SYMBOL)
    async def workspace_symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        await all_indexed(session)
        return at_once(session, lambda: _search(session, params.query))


def _item(client: Client, item: Completion, rank: int, where: types.Range) -> types.CompletionItem:
    snippet = item.snippet if client.snippets else ""
    details = (
        types.CompletionItemLabelDetails(description=item.detail)
        if item.detail and client.label_details
        else None
    )
    note = markup(item.markdown, rendered=client.markdown_completion)
    return types.CompletionItem(
        label=item.label,
        label_details=details,
        kind=_COMPLETION_KINDS[item.kind],
        tags=[types.CompletionItemTag.Deprecated] if item.deprecated and client.strikes_completions else None,
        detail=item.detail or None,
        # A client that names no format, as Helix does, takes a bare string only.
        documentation=(note if client.markdown_completion else note.value) if item.markdown else None,
        sort_text=f"{rank:04}",
        filter_text=item.filter or None,
        insert_text_format=types.InsertTextFormat.Snippet if snippet else None,
        text_edit=types.TextEdit(where, snippet or item.insert or item.label),
    )


def _tree(mapper: Mapper, symbol: Symbol) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=symbol.name,
        detail=symbol.detail or None,
        kind=SYMBOL_KINDS[symbol.kind],
        range=mapper.range(symbol.span),
        selection_range=mapper.range(symbol.name_span),
        children=[_tree(mapper, child) for child in symbol.children] or None,
    )


def _flat(
    mapper: Mapper, uri: str, symbols: Sequence[Symbol], parent: str | None
) -> Iterator[types.SymbolInformation]:
    for symbol in symbols:
        location = types.Location(uri, mapper.range(symbol.name_span))
        name = f"{symbol.name} {symbol.detail}".strip()
        yield types.SymbolInformation(
            location=location, name=name, kind=SYMBOL_KINDS[symbol.kind], container_name=parent
        )
        yield from _flat(mapper, uri, symbol.children, symbol.name)


def _search(session: Session, query: str) -> list[types.SymbolInformation]:
    # Projects that share a further root each find what is in it.
    found = {
        (one.location.path, one.name): (project, one)
        for project in session.projects.ready
        for one in session.engine.features(project).search(query)
    }
    return [
        types.SymbolInformation(
            location=session.location(project, one.location),
            name=f"{one.name} {one.detail}".strip(),  # Editors filter by the name, so the title is in it.
            kind=SYMBOL_KINDS[one.kind],
            container_name=one.status or None,
        )
        for project, one in found.values()
    ]
