"""What one run of `check` has found, over all its projects."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from uds_lsp.base.wording import count
from uds_lsp.engine.baseline import NAME, baseline_of, is_gone
from uds_lsp.engine.checking import judge, read_for_rules, renamed_since
from uds_lsp.engine.reports.rows import FileFindings, Row, best_fix, file_findings, summary
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Safety

if TYPE_CHECKING:
    from uds_lsp.engine.affected import Changes


class Tally:
    """The findings that count, and how many others the baselines hide."""

    def __init__(self, only: Collection[str] | None, *, baseline: bool) -> None:
        self._only, self._baseline = only, baseline
        self.results: list[FileFindings] = []
        self.checked = 0
        self.hidden: int | None = None  # None where no baseline applies.
        self._hidden_fixable = 0
        self._mended = 0  # Entries of a baseline that hide nothing any more.
        self._renamed = 0  # Files that a baseline has under an earlier name.

    def add(
        self,
        project: Project,
        paths: list[str],
        changes: "Changes | None" = None,
        *,
        remembering: bool = False,
    ) -> None:
        """Check these files. With `changes`, each finding says whether it is new since their ref.

        `remembering` is for a project that is as it is on disk. If all of it is checked, the findings of
        the last such run with the same rules serve where they still hold.
        """
        remembered = None
        if remembering and not changes and _is_all_of(project, paths):
            from uds_lsp.engine.remembered import Remembered

            remembered = Remembered(project, self._only)
        read_for_rules(project, remembered.unknown_among(paths) if remembered else paths, self._only)
        judged, hidden = judge(project, self._only, baseline=self._baseline, check=remembered), 0
        for path in paths:
            found = judged(path)
            if found.new:
                new = changes.new_among(path, found.new) if changes else None
                self.results.append(file_findings(project, path, found.new, new))
            if found.known or found.mended:
                hidden += len(found.known)
                self._hidden_fixable += sum(best_fix(one) is Safety.SAFE for one in found.known)
                self._mended += len(found.mended)
        if remembered:
            remembered.save()
        self.checked += len(paths)
        if self._baseline and (accepted := baseline_of(project)) is not None:
            self.hidden = (self.hidden or 0) + hidden
            if len(paths) >= len(accepted):  # A look at a few files must not wait for all the others.
                others = accepted.keys() - set(map(project.workspace.relative, paths))
                gone = {name: accepted[name] for name in others if is_gone(project, name)}
                renamed = set(renamed_since(project, accepted).values()) if gone else set()
                self._mended += sum(len(gone[name]) for name in gone.keys() - renamed)
                self._renamed += len(renamed)

    def summary(self, found: list[Row]) -> dict[str, int]:
        return summary(found) | ({} if self.hidden is None else {"baselined": self.hidden})

    def baseline_lines(self) -> Iterator[str]:
        if self.hidden:
            fixable = f", of which --fix mends {self._hidden_fixable:,}" if self._hidden_fixable else ""
            yield f"{NAME} hides {count(self.hidden, 'finding')}{fixable}. List them with --no-baseline."
        if self._mended:
            mended = count(self._mended, "finding of the baseline is", "findings of the baseline are")
            yield f"{mended} mended. Shrink it with --prune-baseline."
        if self._renamed:
            renamed = count(self._renamed, "file of the baseline was", "files of the baseline were")
            yield f"{renamed} renamed. Bring it up to date with --prune-baseline."


def _is_all_of(project: Project, paths: list[str]) -> bool:
    is_as_listed = project.is_listed and project.files.keys() == project.listing.files.keys()
    return is_as_listed and paths == project.paths_under(project.root)
