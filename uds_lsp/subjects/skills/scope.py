"""Which skills we answer for, and what several rules share."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import wraps

from uds_lsp.base.patterns import compiled
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Rule, Safety, Severity, rule
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.syntax.text import Edit, Span
from uds_lsp.workspace.changes import Change, edited
from uds_lsp.workspace.roles import Form, Role

_SkillCheck = Callable[[Project, File, SkillFacts], Iterable[Finding]]
_FIXTURES = r"(?:test[-_]?)?fixtures?|testdata"
_SAMPLE_FOLDER = compiled(rf"(?i)[._]*(?:(?:skill[-_])?templates?|{_FIXTURES})_*|.*[{{<$].*")
_PLACEHOLDER = compiled(r"""["']?(?:[\[{<]|\$\{|TODO)""")
_IN_FIXTURES = compiled(rf"(?i)(?<!/skills)/[._]*(?:{_FIXTURES})_*/(?!SKILL\.md$)")


def skill_rule(id: str, severity: Severity) -> Callable[[_SkillCheck], Rule]:
    """Declare a rule for each SKILL.md that is written in this project, wherever it lies."""

    def declare(check: _SkillCheck) -> Rule:
        @wraps(check)
        def if_authored(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
            # Telling whose an installed skill is costs more than the check.
            found = list(check(project, file, skill))
            yield from milder_in_sample(project, file, found) if found and is_authored(project, file) else ()

        return rule(id, severity, Role.CANONICAL, Role.VARIANT, Role.INSTALLED)(if_authored)

    return declare


def milder_in_sample(project: Project, file: File, found: Iterable[Finding]) -> Iterator[Finding]:
    """Yield the findings, as infos in a test's fixture and on a template's placeholder, which are meant."""
    is_fixture = _IN_FIXTURES.search(f"/{project.workspace.relative(file.path)}")
    template = project.workspace.document(file.path) if is_sample(project, file) else None
    for finding in found:
        if is_fixture or (template and _PLACEHOLDER.match(template.text, finding.span.start)):
            finding.grade = Severity.INFO
        yield finding


def is_authored(project: Project, file: File) -> bool:
    """Say whether a file is written in this project, and is not a copy that an installer put here."""
    if file.place.role is not Role.INSTALLED:
        return True
    from uds_lsp.subjects.adopter.ownership import is_own

    return file.place.form is Form.MARKDOWN and is_own(project, file)


def is_sample(project: Project, file: File) -> bool:
    """Say whether a skill is a template or a test's fixture, whose name and folder mean nothing."""
    *folders, _ = project.workspace.relative(file.path).split("/")
    if folders[-2:-1] == ["skills"] and folders[-1].isalpha():
        folders.pop()  # A skill may be about templates.
    return any(map(_SAMPLE_FOLDER.fullmatch, folders))


def is_skills_template(name: str) -> bool:
    """Say whether a path from a skill's folder is that of a file to copy into other projects and fill in."""
    parts = re.split(r"[/\\]", name.lower())
    return (
        parts[0] in ("assets", "examples")
        or re.search(r"templates?[/\\]|template\.\w+$", name.lower()) is not None
    )


def folder_name(file: File) -> str:
    return os.path.basename(os.path.dirname(file.path))


def quoting(project: Project, path: str, span: Span, safety: Safety) -> Fix:
    def plan() -> Change:
        from uds_lsp.syntax.yaml.write import scalar

        doc = project.workspace.read(path)
        lines = doc.text[span.start : span.end].replace("\r", "\n").split("\n")
        text = " ".join(line.strip() for line in lines if line.strip())
        return edited(doc, [Edit(span.start, span.end, scalar(text, quote='"'))])

    return Fix("Put the value in quotes", safety, plan)
