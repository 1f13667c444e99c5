"""Whether a project shows that it follows UDS, and so has taken on the standard's stricter demands."""

import os
from contextlib import suppress

from uds_lsp.base.errors import UserError
from uds_lsp.workspace.disk import names_in, read_text, signature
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


def follows_uds(tree: str) -> bool:
    """Say whether a folder holds an install of UDS, or standards or translations laid out as it asks."""
    if any(os.path.lexists(os.path.join(tree, sign)) for sign in _SIGNS):
        return True
    if any(name.endswith(".ai.yaml") for name in names_in(os.path.join(tree, "ai", "standards"))):
        return True
    for locale in filter(is_locale, names_in(os.path.join(tree, "locales"))):
        if any(os.path.isdir(os.path.join(tree, "locales", locale, name)) for name in _MIRRORED):
            return True
    tools = {name for name in names_in(tree) if name.startswith(".")}
    folders = (folder for folder in SKILLS_FOLDERS if folder.partition("/")[0] in tools)
    return any(_is_from_uds(os.path.join(tree, folder, ".manifest.json")) for folder in folders)


def _is_from_uds(manifest: str) -> bool:
    with suppress(UserError):
        return signature(manifest) is not None and "universal-dev-standards" in read_text(manifest)
    return False
