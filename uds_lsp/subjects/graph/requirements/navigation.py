"""Go between a requirement and the places that cite it."""

import os
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.base.turns import checkpoint
from uds_lsp.index.features import Hover, Renameable
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.graph.lookup import mention_at
from uds_lsp.subjects.graph.rename.leftovers import files_holding
from uds_lsp.subjects.graph.requirements import specs
from uds_lsp.subjects.graph.requirements.citations import Citation, citations
from uds_lsp.subjects.graph.requirements.prose import Prose
from uds_lsp.subjects.graph.requirements.specs import Requirement
from uds_lsp.syntax.markdown import escape, fenced
from uds_lsp.syntax.text import Span, line_at, split_lines
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.document import Document, Location
from uds_lsp.workspace.roles import Form

_LINES_SHOWN, _WIDTH_SHOWN = 25, 500
_REACH = 2000  # How far from the cursor a list of citations can start.


class Scopes(Struct, frozen=True):
    """What the subject above knows of source files, without which a bare local id in code means nothing."""

    specs_at: Callable[[Project, str, int], list[Node]]  # For an offset of a file.
    files_of: Callable[[Project, Node], Iterable[str]]  # At least those in which `specs_at` gives a spec.


class Reading:
    """One file, and the requirements that it cites."""

    def __init__(self, project: Project, doc: Document, scopes: Scopes) -> None:
        self._project, self._doc, self._scopes = project, doc, scopes
        self.prose = Prose(doc)

    def specs_at(self, offset: int) -> list[Node]:
        """Return the specs in which a bare local id is sought."""
        if self._doc.place.form is Form.CODE:
            return self._scopes.specs_at(self._project, self._doc.path, offset)
        return specs.specs_of_document(self._project, self._doc.path)

    def meant_by(self, cited: Citation) -> Requirement | None:
        """Return the requirement that one of the file's citations means."""
        # Like an id, a qualified one is seen in a program's strings too.
        anywhere = self._doc.place.form is Form.CODE and ids.leading(cited.spec).isupper()
        if not anywhere and not self.prose.holds(cited.span.start):
            return None
        return specs.resolve(self._project, cited, self._doc.path, self.specs_at(cited.span.start))

    def at(self, offset: int) -> tuple[Requirement, Span] | None:
        """Return the requirement that the cursor states or cites, and the characters that do."""
        project, doc = self._project, self._doc
        line = line_at(doc.text, offset)
        near = citations(doc.text, max(line.start, offset - _REACH), min(line.end, offset + _REACH))
        # Kiro's criteria are stated by a number alone.
        if (near or any(map(str.isdigit, doc.text[max(0, offset - 1) : offset + 1]))) and (
            (stated := specs.requirement_around(project, doc.path, offset)) and stated.span.holds(offset)
        ):
            return stated, stated.span
        for cited in near:
            span = self._with_spec_name(cited)
            if not cited.implied and span.holds(offset) and (found := self.meant_by(cited)):
                return found, span
        return None

    def _with_spec_name(self, cited: Citation) -> Span:
        """Return a citation's span, with the name of a folder spec before it. An id has its own features."""
        start = cited.span.start - len(cited.spec) - 1
        joined = cited.spec and start >= 0 and self._doc.text.startswith(f"{cited.spec}:", start)
        is_plain = joined and not mention_at(Graph.of(self._project), self._doc.path, start)
        return Span(start, cited.span.end) if is_plain else cited.span

    def citing(self, wanted: Requirement) -> Iterator[Span]:
        """Yield the places in the file that cite a requirement."""
        for cited in citations(self._doc.text):
            is_statement = self._doc.path == wanted.path and cited.span.touches(wanted.span)
            if not is_statement and specs.may_mean(cited, wanted) and self.meant_by(cited) == wanted:
                yield cited.span


def hover(scopes: Scopes, project: Project, doc: Document, offset: int) -> Hover | None:
    found = Reading(project, doc, scopes).at(offset)
    return Hover(found[1], describe(project, found[0])) if found else None


def describe(project: Project, requirement: Requirement) -> str:
    """Return Markdown with a requirement's id, its spec and its text, of which a long one is cut."""
    spec = requirement.spec
    facts = (
        f"{specs.KIND} of {spec.title or spec.id}",
        spec.status,
        project.workspace.relative(requirement.path),
    )
    lines = split_lines(specs.text_of(project, requirement))
    shown = [
        line if len(line) <= _WIDTH_SHOWN else line[:_WIDTH_SHOWN] + "…" for line in lines[:_LINES_SHOWN]
    ]
    return "\n\n".join(
        [
            f"**{escape(requirement.id)}** {escape(requirement.title)}".rstrip(),
            escape(" · ".join(filter(None, facts))),
            fenced("\n".join(shown + ["…"] * (len(lines) > _LINES_SHOWN)), "markdown"),
        ]
    )


def definition(scopes: Scopes, project: Project, doc: Document, offset: int) -> list[Location]:
    found = Reading(project, doc, scopes).at(offset)
    return [Location(found[0].path, found[0].span)] if found else []


def references(
    scopes: Scopes, project: Project, doc: Document, offset: int, declaration: bool
) -> list[Location]:
    if (found := Reading(project, doc, scopes).at(offset)) is None:
        return []
    places = places_citing(scopes, project, found[0])
    return [Location(found[0].path, found[0].span), *places] if declaration else places


def implementations(scopes: Scopes, project: Project, doc: Document, offset: int) -> list[Location]:
    """Return the places in code and tests that cite the requirement under the cursor."""
    places = references(scopes, project, doc, offset, False)
    return [place for place in places if project.known_file(place.path).place.form is Form.CODE]


def highlights(scopes: Scopes, project: Project, doc: Document, offset: int) -> list[Span]:
    reading = Reading(project, doc, scopes)
    if (found := reading.at(offset)) is None:
        return []
    return sorted([*reading.citing(found[0]), *[found[0].span] * (found[0].path == doc.path)])


def places_citing(scopes: Scopes, project: Project, wanted: Requirement) -> list[Location]:
    """Return every place that cites a requirement, in order."""
    graph, spec = Graph.of(project), wanted.spec
    own = specs.files_of(project, spec)
    paths = {*own, *scopes.files_of(project, spec), *(path for path, _ in graph.mentions_of(spec))}
    # The index has the mentions of an id. Any other name of the spec takes a search of the text.
    names = (spec.id, os.path.basename(graph.folder_of(spec) or spec.path))
    paths.update(files_holding(project, {name for name in names if not ids.leading(name).isupper()}))
    places = []
    for path in sorted(paths):
        checkpoint()
        if doc := project.workspace.document(path):
            places += [Location(path, span) for span in Reading(project, doc, scopes).citing(wanted)]
    return places


def renameable(scopes: Scopes, project: Project, doc: Document, offset: int) -> Renameable | None:
    """Return a refusal to rename the requirement under the cursor."""
    if (found := Reading(project, doc, scopes).at(offset)) is None:
        return None

    def refuse(name: str, move_files: bool) -> Change:
        raise UserError(
            f"{found[0].id} is a requirement, and those are not renamed: a range, or a bare id that two "
            "specs have, could not follow. Find its references and change them by hand."
        )

    return Renameable(found[1], found[0].local, refuse, offered=False)
