"""One variant beside its canonical file, with all that is known of how they differ."""

from uds_lsp.base.errors import UserError
from uds_lsp.base.lazy import cached_property
from uds_lsp.index.project import Project
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import EnglishTemplates, LanguageFacts
from uds_lsp.subjects.i18n.outline import Section
from uds_lsp.subjects.i18n.verdict import verdict_of
from uds_lsp.syntax.text import Span
from uds_lsp.workspace.changes import Change
from uds_lsp.workspace.document import Document


class Job:
    def __init__(self, project: Project, path: str) -> None:
        """Raise a UserError that says why, if the file is not a variant that can be compared."""
        name, file = project.workspace.relative(path), project.file(path)
        canonical = drift.canonical_of(project, file) if file else None
        if file is None or canonical is None:
            others = [project.workspace.relative(one.path) for one in drift.variants_of(project, path)]
            hint = f" It is the canonical file of {', '.join(others)}." if others else ""
            raise UserError(f"{name} is not a translation whose canonical file exists.{hint}")
        self.project, self.file, self.canonical, self.name = project, file, canonical, name
        self.doc, self.source = project.workspace.read(file.path), project.workspace.read(canonical.path)
        self.verdict = verdict_of(project, file)
        if self.verdict.alignment is None:
            raise UserError(f"Cannot compare {name}. {self.verdict.reason}.")
        self.alignment = self.verdict.alignment
        self.sources, self.targets = self.alignment.canonical.sections, self.alignment.variant.sections
        self.language = project.facts(LanguageFacts, file)
        self.templates = project.facts(EnglishTemplates, file)
        self.by_keys = self.alignment.canonical.by_keys
        self.part = "key" if self.by_keys else "section"

    @cached_property
    def names(self) -> list[str]:
        """A name for each of the canonical's sections, by which no other goes."""
        taken: dict[str, None] = {}
        for section in self.sources:
            name, number = section.name, 1
            while name in taken:
                name = f"{section.name} ({(number := number + 1)})"
            taken[name] = None
        return list(taken)

    def after(self, change: Change) -> "Job":
        """Return how things will stand once a change is made."""
        with self.project.draft() as set_text:
            for file in change:
                set_text(file.path, file.after)
            return Job(self.project, self.doc.path)

    def counterpart(self, index: int) -> Section | None:
        """Return the variant's section that translates one of the canonical's."""
        return self.targets[self.alignment.pairs[index]] if index in self.alignment.pairs else None


def span_of(section: Section) -> Span:
    """Return what is translated as one piece: a heading's own text, or a YAML key with all that it holds."""
    return section.whole if section.keys else section.own


def text_of(doc: Document, section: Section) -> str:
    span = span_of(section)
    return doc.text[span.start : span.end]
