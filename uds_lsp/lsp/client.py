"""What the client says that it can do. We send nothing that it did not advertise."""

import re
from typing import Any

from lsprotocol import types


class Client:
    """The capabilities are read from raw JSON, so that one in a form we do not know costs nothing else."""

    def __init__(self, capabilities: object, encoding: str) -> None:
        def has(path: str) -> Any:
            value: Any = capabilities
            for key in path.split("."):
                value = value.get(key) if isinstance(value, dict) else None
            return value

        def lists(path: str, item: object) -> bool:
            return isinstance(value := has(path), list) and item in value

        self.encoding = encoding
        self.pulls_diagnostics = has("textDocument.diagnostic") is not None
        self.refreshes_diagnostics = bool(
            has("workspace.diagnostics.refreshSupport") or has("workspace.diagnostic.refreshSupport")
        )
        pushed = "textDocument.publishDiagnostics"
        channels = (pushed, "textDocument.diagnostic") if self.pulls_diagnostics else (pushed,)
        self.related_information = any(has(f"{channel}.relatedInformation") for channel in channels)
        self.strikes_diagnostics = any(lists(f"{channel}.tagSupport.valueSet", 2) for channel in channels)
        self.diagnostic_versions = bool(has(f"{pushed}.versionSupport"))
        self.markdown_hover = lists("textDocument.hover.contentFormat", "markdown")
        item = "textDocument.completion.completionItem"
        self.markdown_completion = lists(f"{item}.documentationFormat", "markdown")
        self.snippets = bool(has(f"{item}.snippetSupport"))
        self.label_details = bool(has(f"{item}.labelDetailsSupport"))
        self.strikes_completions = lists(f"{item}.tagSupport.valueSet", 1)
        self.takes_action_literals = bool(has("textDocument.codeAction.codeActionLiteralSupport"))
        self.resolves_commands = lists("textDocument.codeAction.resolveSupport.properties", "command")
        self.resolves_edits = bool(has("textDocument.codeAction.dataSupport")) and lists(
            "textDocument.codeAction.resolveSupport.properties", "edit"
        )
        self.preferred_actions = bool(has("textDocument.codeAction.isPreferredSupport"))
        self.prepares_rename = bool(has("textDocument.rename.prepareSupport"))
        self.symbol_trees = bool(has("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"))
        self.link_tooltips = bool(has("textDocument.documentLink.tooltipSupport"))
        self.applies_edits = bool(has("workspace.applyEdit"))
        self.document_changes = bool(has("workspace.workspaceEdit.documentChanges"))
        self.creates_files = lists("workspace.workspaceEdit.resourceOperations", "create")
        self.renames_files = lists("workspace.workspaceEdit.resourceOperations", "rename")
        self.refreshes_lenses = bool(has("workspace.codeLens.refreshSupport"))
        self.refreshes_hints = bool(has("workspace.inlayHint.refreshSupport"))
        self.shows_progress = bool(has("window.workDoneProgress"))
        # Then a message is a card with room for several lines, as in Zed, and not a status line.
        self.shows_dialogs = has("window.showMessage") is not None
        self.shows_documents = bool(has("window.showDocument.support"))
        # Our own extension: the client wants `uds/changed`.
        self.follows_changes = bool(has("experimental.udsChanged"))


def markup(markdown: str, *, rendered: bool) -> types.MarkupContent:
    """Return the Markdown as it is for a client that renders it, and as plain text for any other."""
    if rendered:
        return types.MarkupContent(types.MarkupKind.Markdown, markdown)

    return types.MarkupContent(types.MarkupKind.PlainText, re.sub(r"\\([^\w\s]|_)|\*\*", r"\1", markdown))
