"""What a hook says of a file: the specs that govern it, and the findings on a skill."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from uds_lsp.index.project import Project
from uds_lsp.subjects.assistants.hooks import wording
from uds_lsp.subjects.assistants.hooks.conversation import Conversation
from uds_lsp.workspace import disk
from uds_lsp.workspace.disk import names_in
from uds_lsp.workspace.roles import Form, form_of

if TYPE_CHECKING:
    from uds_lsp.index.rules import Finding

# It returns a file's findings that the baseline does not hold.
Check = Callable[[Project, str], "list[Finding]"]


def specs_section(project: Project, conversation: Conversation, path: str) -> str:
    """Return the documents that a source file names or that name it, once in a conversation."""
    if form_of(path) is not Form.CODE or path in conversation.introduced or not disk.isfile(path):
        return ""
    conversation.introduced.add(path)
    from uds_lsp.subjects.assistants.hooks.governing import governors_of

    items = [
        f"{one.id} ({', '.join(filter(None, [one.path or 'no document', one.status]))}) {one.title}"
        for one in governors_of(project, path)
    ]
    title = f"Specs and decisions that govern {project.workspace.relative(path)}:"
    return wording.listing(title, items, "impact_analysis") if items else ""


def findings_section(project: Project, conversation: Conversation, path: str, check: Check) -> str:
    """Return the errors and warnings on a file of a skill that it did not have when it was last written."""
    if not _is_of_skill(project, path) or not (doc := project.workspace.document(path)):
        return ""
    grave = (one for one in check(project, path) if one.severity in ("error", "warn"))
    marked = [(conversation.fingerprint(one.rule, one.message), one) for one in grave]
    known, conversation.findings[path] = conversation.findings.get(path, set()), {mark for mark, _ in marked}
    items = [
        f"line {doc.lines.position(one.span.start)[0] + 1}, {one.severity} {one.rule}: {one.message}"
        for mark, one in sorted(marked, key=lambda pair: pair[1].severity != "error")
        if mark not in known
    ]
    title = f"Findings on {project.workspace.relative(path)}, whose fixes check_files gives:"
    return wording.listing(title, items, "check_files") if items else ""


def _is_of_skill(project: Project, path: str) -> bool:
    if os.path.basename(path).lower() == "skill.md":
        return True
    folder = os.path.dirname(path)
    while form_of(path) is not Form.CODE and len(folder) > len(project.root):
        if "SKILL.md" in names_in(folder):
            return True
        folder = os.path.dirname(folder)
    return False
