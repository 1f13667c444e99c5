from collections.abc import Iterator
from functools import partial

from uds_lsp.base.wording import nearest, shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.links.facts import LinkFacts, LinkOutline, Reference
from uds_lsp.subjects.links.targets import Targets, anchor_key
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.roles import Role


@rule("link:broken-anchor", Severity.WARN, Role.CANONICAL, Role.VARIANT, Role.INSTALLED, Role.OTHER)
def broken_anchor(project: Project, file: File, outline: LinkOutline) -> Iterator[Finding]:
    """A link's `#anchor` names no heading and no id in its Markdown file.

    It applies to the same files as `link:broken`. An anchor is right if GitHub, MkDocs or a wiki makes it
    from a heading, in any letter case, or if an `id`, a `name` or `{#id}` declares it. A page that includes
    other files is not judged.

    **Fix.** Changes it to one of the nearest anchors, or in a variant to the translated heading's (manual).
    """
    targets = Targets(project, file)
    if (outline.is_whole and not outline.anchors) or not targets.are_judged:
        return
    if outline.is_whole and not any(_is_missing(targets, *pair) for pair in outline.anchors):
        return
    facts = project.facts(LinkFacts, file)
    for one in facts.references if facts else ():
        if one.anchor_span and _is_missing(targets, one.path, one.anchor):
            where = f"`{shorten(one.path, 100)}`" if one.path else "This file"
            message = f"{where} has no heading or id for `#{shorten(one.anchor)}`."
            yield Finding(one.anchor_span, message, suggest=partial(_fixes, targets, one, one.anchor_span))


def _is_missing(targets: Targets, path: str, anchor: str) -> bool:
    anchors = targets.anchors(path)
    return anchors is not None and anchor not in anchors.names


def _fixes(targets: Targets, one: Reference, span: Span) -> Iterator[Fix]:
    from uds_lsp.syntax.markdown.anchors import anchors_in

    workspace, page = targets.project.workspace, targets.page(one.path)
    if page is None:
        return
    anchors = list(anchors_in(page.markdown))
    names = nearest(one.anchor, [anchor.as_written for anchor in anchors], cutoff=50)
    if canonical := workspace.document(page.place.mirror) if page.place.mirror else None:
        # A link that was not translated names the canonical heading, whose place tells its translation.
        theirs, ours = (
            [at for at in found if at.title] for found in (anchors_in(canonical.markdown), anchors)
        )
        pairs = zip(theirs, ours, strict=True) if len(theirs) == len(ours) else ()
        names[:0] = [new.as_written for old, new in pairs if one.anchor in map(anchor_key, old.names)]
    for name in dict.fromkeys(names):
        yield Fix(
            f"Change to #{shorten(name)}",
            Safety.MANUAL,
            targets.project.replacing(targets.file.path, span, name),
        )
