"""The editor features of requirements. They are here because a bare local id in code needs its ties."""

from functools import partial

from uds_lsp.index.project import Project
from uds_lsp.subjects.code.ties.facts import RemarkFacts
from uds_lsp.subjects.code.ties.ties import specs_of_file, ties_of
from uds_lsp.subjects.graph.facts import Node
from uds_lsp.subjects.graph.requirements import completion, navigation, specs


def _specs_at(project: Project, path: str, offset: int) -> list[Node]:
    """Return the spec that `trace` takes the local id at an offset for, or else all those of the file.

    An id that `trace` doubts has none, so that the editor does not guess either.
    """
    ties, facts = ties_of(project), project.facts(RemarkFacts, project.file(path))
    text, own = project.workspace.read(path).text, ties.in_code(path)
    here = [
        one
        for one in (facts.remarks if facts else ())
        # The ids in a test's name are noted at its start.
        if one.local
        and (one.start == offset or (one.in_test_name and text[one.start : offset].isidentifier()))
    ]
    if cited := [tie.document for tie in own if tie.local and any(tie.offset == one.start for one in here)]:
        return cited
    tied = own if any(not tie.local for tie in own) else [*own, *ties.naming(path)]
    nodes = list(dict.fromkeys(tie.document for tie in tied))
    return [] if any(specs.resolve_local(project, one.local, nodes) for one in here) else nodes


def _files_of(project: Project, spec: Node) -> list[str]:
    """Return the source files that are tied to a spec and may cite a local id."""
    files = [project.files[path] for path in ties_of(project).sources]
    project.read_ahead([RemarkFacts], files)
    citing = (file.path for file in files if project.facts(RemarkFacts, file))
    return [path for path in citing if spec in specs_of_file(project, path)]


SCOPES = navigation.Scopes(_specs_at, _files_of)
hover = partial(navigation.hover, SCOPES)
complete = partial(completion.complete, SCOPES)
definition = partial(navigation.definition, SCOPES)
references = partial(navigation.references, SCOPES)
implementations = partial(navigation.implementations, SCOPES)
highlights = partial(navigation.highlights, SCOPES)
renameable = partial(navigation.renameable, SCOPES)
