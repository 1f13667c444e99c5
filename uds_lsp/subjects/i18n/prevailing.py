"""The language of a project's originals: the one that it has set, and the one that its skills are in."""

from collections import Counter

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.table import Table
from uds_lsp.subjects.i18n.facts import SkillLanguage
from uds_lsp.workspace.files import Workspace
from uds_lsp.workspace.locale_names import language_of
from uds_lsp.workspace.roles import Genre, Place, Role


class SkillLanguages(Table[SkillLanguage]):
    kind = SkillLanguage
    roles = (Role.CANONICAL,)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._tags: dict[str, str] = {}  # By path; "" for English.
        self._counts: Counter[str] = Counter()

    def outward(self, path: str) -> object:
        return self._tags.get(path)

    def update(self, path: str, place: Place | None, facts: SkillLanguage | None) -> None:
        if path in self._tags:
            self._counts[self._tags.pop(path)] -= 1
        if place and place.genre is Genre.SKILL:
            self._tags[path] = facts.tag if facts else ""
            self._counts[self._tags[path]] += 1

    def prevails(self, tag: str) -> bool:
        """Say whether more than half of the skills are in this language."""
        return self._counts[tag] * 2 > len(self._tags)


def is_english(project: Project) -> bool:
    """Say whether the project's originals are meant to be in English, which is the default."""
    return language_of(project.workspace.settings.language) == "en"


def advice_on_language(project: Project, file: File) -> str:
    """Return a sentence with a space before it if most skills are in this one's language, or else ""."""
    own = project.facts(SkillLanguage, file)
    if own is None or not SkillLanguages.of(project).prevails(own.tag):
        return ""
    return (
        f" Most skills here are not in English: if that is meant, set `language: {own.tag}` in .uds/lsp.yaml."
    )


def in_other_script(project: Project, text: str) -> str:
    """Return the first run of letters that are neither Latin nor of the project's language, or ""."""
    from uds_lsp.subjects.i18n.scripts import foreign_runs, own_script

    locale = project.workspace.settings.language
    # Korean is also written with Han characters.
    own = [own_script(tag) for tag in (locale, *(("zh",) if language_of(locale) == "ko" else ()))]
    return next(
        (run[0] for run in foreign_runs(text) if not any(one and one.search(run[0]) for one in own)), ""
    )
