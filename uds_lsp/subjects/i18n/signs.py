"""Whether a project shows that it follows UDS, and so has taken on the standard's stricter demands."""

import os
from itertools import chain

from uds_lsp.workspace.disk import names_in
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.roles import SKILLS_FOLDERS, STANDARDS_FOLDER, is_locale

# Our settings and our baseline are not among them: anyone who tries the linter has those.
_SIGNS = (
    STANDARDS_FOLDER,
    ".uds-source-repo",
    "uds-manifest.json",
    "UDS-CUSTOMIZATION.md",
    ".uds/install.yaml",
    ".uds/installed.json",
)
_MIRRORED = ("skills", "core", "ai")


def follows_uds(workspace: Workspace, tree: str) -> bool:
    """Say whether a folder holds an install of UDS, or standards or translations laid out as it asks."""
    standards = (
        name for name in names_in(os.path.join(tree, "ai", "standards")) if name.endswith(".ai.yaml")
    )
    locales = filter(is_locale, names_in(os.path.join(tree, "locales")))
    signs = chain(
        _SIGNS,
        (f"ai/standards/{name}" for name in standards),
        (f"locales/{locale}/{name}" for locale in locales for name in _MIRRORED),
    )
    if any(workspace.has(os.path.join(tree, *sign.split("/"))) for sign in signs):
        return True
    tools = set(names_in(tree))
    folders = (folder.split("/") for folder in SKILLS_FOLDERS)
    manifests = (os.path.join(tree, *parts, ".manifest.json") for parts in folders if parts[0] in tools)
    return any(workspace.has(path) and workspace.derived(path, _is_from_uds) for path in manifests)


def _is_from_uds(manifest: Document) -> bool:
    return "universal-dev-standards" in manifest.text
