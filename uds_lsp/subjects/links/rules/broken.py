import os
from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Fault, Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.links.facts import LinkFacts, LinkOutline, Reference
from uds_lsp.subjects.links.nearest import in_other_case, nearest_files
from uds_lsp.subjects.links.targets import Targets
from uds_lsp.syntax.text import Edit
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.links import links, retargeted
from uds_lsp.workspace.roles import Role


@rule("link:broken", Severity.WARN, Role.CANONICAL, Role.VARIANT, Role.INSTALLED, Role.OTHER)
def broken(project: Project, file: File, outline: LinkOutline) -> Iterator[Finding]:
    """A link, or a skill's path in a code span, leads to no file.

    It applies to the Markdown files of skills, and to standards, variants and graph documents. A path in a
    code span counts if it leads into the skill's `references/`, `scripts/` or `assets/`. Templates,
    placeholders, installed copies, and targets that lie outside the project or that a `.gitignore` names
    are left alone. It is an info where only the letter case differs, or where a skill's link works from
    the project's root.

    ```markdown
    See [the forms](references/from.md), then run `scripts/fill.py`.
    ```

    **Fix.** Changes the path to one of the nearest files (manual).
    """
    targets = Targets(project, file)
    if not (outline.paths or not outline.is_whole or targets.skill) or not targets.are_judged:
        return
    bundled = outline.bundled if outline.bundled and targets.skill else ()
    if (
        outline.is_whole
        and all(map(targets.of_link, outline.paths))
        and all(map(targets.of_bundled, bundled))
    ):
        return
    facts = project.facts(LinkFacts, file)
    for one in facts.references if facts else ():
        path = shorten(one.path, 100)
        if one.in_code:
            is_missing = targets.skill and not targets.of_bundled(one.path) and _is_the_skills(targets, one)
            base, message = targets.skill, f"This skill has no `{path}`."
        else:
            is_missing = not targets.of_link(one.path) and targets.can_judge(one.path)
            base = project.root if one.path.startswith("/") else targets.folder
            message = f"This link leads nowhere: there is no `{path}`."
        if is_missing and not targets.is_generated(os.path.normpath(base + os.sep + one.path)):
            yield _finding(targets, one, base, message)


def _is_the_skills(targets: Targets, one: Reference) -> bool:
    """Say whether a path means a file of the skill. Most projects that it is used in have `scripts/` too."""
    skills = os.path.dirname(targets.skill)
    if any(targets.exists(os.path.join(skills, name, one.path)) for name in one.names_near):
        return False
    top = one.path.partition("/")[0]
    has_folder = any(targets.exists(os.path.join(folder, top)) for folder in targets.skill_folders)
    return has_folder or one.is_claimed or top == "references"


def _finding(targets: Targets, one: Reference, base: str, message: str) -> Finding:
    root = targets.project.root
    target, grade = os.path.normpath(base + os.sep + one.path), None
    from_root = os.path.normpath(root + os.sep + one.path)
    if meant := in_other_case(target, root):
        spelled = shorten(relative(meant, base), 100)
        message, grade = f"This is spelled `{spelled}`, so it is not found on Linux or GitHub.", Severity.INFO
    elif targets.skill and not one.path.startswith("../") and targets.exists(from_root):
        message = "This path counts from the project's root, but a link counts from its own file."
        meant, grade = from_root, Severity.INFO
    elif targets.file.place.mirror and targets.exists(targets.project.workspace.place_of(target).mirror):
        message = f"This link leads nowhere: `{shorten(one.path, 100)}` has no translation here."

    def fixes() -> Iterator[Fix]:
        for new in [meant] if meant else nearest_files(targets, one.path, target):
            title = f"Change to {shorten(relative(new, base), 100)}"
            yield Fix(title, Safety.MANUAL, partial(_plan, targets, one, new))

    return Finding(one.span, message, suggest=fixes, grade=grade, fault=Fault(names=()))


def _plan(targets: Targets, one: Reference, new: str) -> Change:
    project = targets.project
    doc = project.workspace.read(targets.file.path)
    if one.in_code:
        return edited(doc, [Edit(one.span.start, one.span.end, relative(new, targets.skill))])
    written = (link for link in links(doc, project.root) if link.span == one.span)
    return edited(doc, [edit for link in written for edit in retargeted(doc, link, targets.folder, new)])
