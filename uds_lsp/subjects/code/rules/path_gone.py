import re
from collections.abc import Iterator

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.patterns import compiled
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.code.ties.facts import NamedPath, PathFacts, Setting
from uds_lsp.subjects.code.ties.paths import readings, respelled
from uds_lsp.subjects.code.ties.tie import document_of
from uds_lsp.subjects.code.ties.whereabouts import Whereabouts
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import GraphFacts, Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.syntax.text import line_at
from uds_lsp.workspace.roles import Form, Role, form_of

_OVER = ("deprecated", "rejected", "withdrawn", "obsolete", "cancelled")
_BUILT = (
    "implemented",
    "stable",
    "done",
    "complete",
    "shipped",
    "released",
    "archived",
    "已實",
    "已实",
    "已完",
)
_REACH = 3000  # How far from a path its line and its heading are sought.
_BLANK_LINE = compiled(r"\n\s*\n")
_PLACEHOLDER = compiled(
    r"(?i)(?:^|[/_.-])(?:x{3,}|n{3,}|foo|bar|baz|examples?|sample|path/to|your|my)(?:$|[/_.-])"
    r"|(?:^|/)(?:dist|build|out|target|node_modules|\.[^./][^/]*)/"
)
_KNOWN_TO_BE_GONE = compiled(
    r"(?i)\b(?:delet|remov|renam|replac|retir|supersed)(?:e|es|ed|ing|al)\b|\bmov(?:e|ed|ing)\b|\bdrop"
    r"|no longer|not exist|formerly|previously|used to|刪除|删除|移除|改名|重新命名|取代|不存在"
)
_TO_COME = compiled(
    r"(?i)\[ \]|\b(?:new|create[sd]?|add(?:s|ed)?|will|would|to be|plan(?:s|ned)?|todo|tbd|future|later"
    r"|propos\w+|generate[sd]?|given|when|if|upstream|their|repo(?:sitory)?|project's)\b"
    r"|新增|建立|創建|创建|新建|計畫|计划"
)


@rule("code:path-gone", Severity.WARN, Role.CANONICAL, Role.OTHER)
def path_gone(project: Project, file: File, facts: GraphFacts) -> Iterator[Finding]:
    """A spec names a source file or a folder of them that is gone, so nothing ties the two any more.

    The evidence is git's history, which once had the path. Without that, the file's folder must still hold
    source files of its kind, and the spec must not be a draft or a plan. Examples, placeholders, ignored
    files, another project's paths and a sentence that tells of the removal all pass. In an archived spec it
    is only information.

    **Fix.** Names the path that git saw the file move to (unsafe). Moving a file in the editor updates the
    spec by itself.
    """
    spec = document_of(Graph.of(project), file.path)
    if spec is None or not _is_living_spec(project, spec):
        return
    paths = project.facts(PathFacts, file)
    judge = _Judge(project, file, spec)
    for named in paths.paths if paths else ():
        if _could_be_gone(named) and (finding := judge.finding(named)):
            finding.grade = Severity.INFO if spec.state.startswith("archived") else None
            yield finding


def _is_living_spec(project: Project, node: Node) -> bool:
    in_folder = node.kind == ids.DOCUMENT and ids.IN_SPECS_FOLDER.search(
        project.workspace.relative(node.path)
    )
    return bool(node.kind == ids.SPEC or in_folder) and not (node.superseded or node.state.startswith(_OVER))


def _could_be_gone(named: NamedPath) -> bool:
    return (
        named.setting in (Setting.PROSE, Setting.FENCE, Setting.ASIDE)
        and "/" in named.path.strip("./")
        and (named.path.endswith("/") or form_of(named.path) is Form.CODE)
        and not named.path.startswith("/")
    )


class _Judge:
    """Judges the paths in one file of a spec."""

    def __init__(self, project: Project, file: File, spec: Node) -> None:
        self._project, self._path, self._spec = project, file.path, spec
        self._name = project.workspace.relative(file.path)
        self._where = Whereabouts.of(project)

    @cached_property
    def _text(self) -> str:
        doc = self._project.workspace.document(self._path)
        return doc.text if doc else ""

    def finding(self, named: NamedPath) -> Finding | None:
        project = self._project
        if self._where.is_there(named, self._name) or _PLACEHOLDER.search(named.path) or not project.complete:
            return None
        last = self._where.last_seen(named, self._name)
        if last is None:
            message = f"{named.path} does not exist, though its folder does."
            return Finding(named.span, message) if self._should_be_there(named) else None
        if not self._is_claimed(named, certain=True):
            return None
        when = f" on {last.date} ({last.commit[:10]})" if last.commit else ""
        if not last.moved_to:
            return Finding(named.span, f"{named.path} is gone. It was deleted{when}.")
        new = respelled(named, self._name, last.name, last.moved_to)
        fix = Fix(f"Name {new}", Safety.UNSAFE, project.replacing(self._path, named.span, new))
        return Finding(named.span, f"{named.path} is gone. It moved to {last.moved_to}{when}.", (fix,))

    def _should_be_there(self, named: NamedPath) -> bool:
        """Say whether all else speaks for a file that git never had."""
        name = next(filter(self._where.present.has_neighbour, readings(named, self._name)), None)
        if name is None or named.path.endswith("/") or not self._is_built():
            return False
        return self._is_claimed(named, certain=False) and not self._where.is_ignored(name)

    def _is_built(self) -> bool:
        """Say whether the file describes what exists. With no status, a design or a task list does not."""
        spec = self._spec
        if spec.state:
            return spec.state.startswith(_BUILT)
        is_plan = spec.origin is Origin.FOLDER and "openspec/specs/" not in self._name
        return spec.path == self._path and not is_plan and not self._where.has_whole_history

    def _is_claimed(self, named: NamedPath, *, certain: bool) -> bool:
        """Say whether the words around a path let it stand for a file that is there."""
        top = max(0, named.start - _REACH)
        text, start, end = self._text[top : named.end + _REACH], named.start - top, named.end - top
        line = line_at(text, start)
        words = text[max(line.start, start - 200) : start] + " " + text[end : min(line.end, end + 200)]
        if named.setting is Setting.ASIDE and not certain:
            return False
        if named.setting is Setting.FENCE and words.strip(" \t#/*" if certain else " \t"):
            return False  # It is a part of some sample.
        heading = line_at(text, text.rfind("\n#", 0, line.start) + 1)
        around = [words, text[heading.start : heading.end] * (heading.start > 0)]
        if not re.match(r"\s*(?:[-*|]|\d+\.) ", words):  # A sentence may run over several lines.
            before, after = text[max(0, line.start - 200) : line.start], text[line.end : line.end + 200]
            around += (_BLANK_LINE.split(before)[-1], _BLANK_LINE.split(after)[0])
        context = re.sub(r"\S*/\S*", "", " ".join(around))
        return not _KNOWN_TO_BE_GONE.search(context) and (certain or not _TO_COME.search(context))
