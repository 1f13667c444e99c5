"""Writing the baseline: adding the findings of today, and dropping those that are mended."""

import os
import sys
from collections import Counter
from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from uds_lsp.base.errors import UserError
from uds_lsp.engine.applying import apply
from uds_lsp.engine.baseline import NAME, BaselineFile, by_file, is_gone
from uds_lsp.engine.checking import checker, read_for_rules, renamed_since
from uds_lsp.engine.fingerprints import Fingerprint, compare, fingerprints
from uds_lsp.index.operations import Outcome
from uds_lsp.index.project import Project
from uds_lsp.subjects.adopter.visibility import is_ignored


class Recorded(Struct, frozen=True):
    added: int
    dropped: int
    total: int
    renamed: int  # Files whose entries now have their new name.
    ignored: bool  # By git, so that CI would not get the file.


def record(
    project: Project, paths: list[str], only: Collection[str] | None, *, adding: bool, even_if_empty: bool
) -> Recorded | None:
    """Bring the baseline up to date for these files and rules, or return None if there is to be none.

    Without `adding`, it can only shrink.
    """

    def plan() -> Outcome[Recorded | None]:
        stored = BaselineFile(project, replacing=adding)
        if not (adding or stored.exists):
            return Outcome(None)
        moves = {old: new for new, old in renamed_since(project, by_file(stored.entries)).items()}
        kept = [replace(entry, file=moves.get(entry.file, entry.file)) for entry in stored.entries]
        earlier = by_file(entry for entry in kept if only is None or entry.rule in only)
        added: list[Fingerprint] = []
        dropped: Counter[Fingerprint] = Counter()
        read_for_rules(project, paths, only)
        check, names = checker(project, only), {project.workspace.relative(path): path for path in paths}
        for name, path in names.items():
            compared = compare(project, path, check(path, sys.maxsize), earlier.get(name, ()))
            dropped.update(compared.mended)
            added += fingerprints(project, path, compared.new if adding else ())
        for name in earlier.keys() - names.keys():
            dropped.update(earlier[name] if is_gone(project, name) else ())
        project.refuse_if_too_large()
        if project.failures:
            raise UserError(f"The check is incomplete, so {NAME} was not written.")
        entries = [*(Counter(kept) - dropped).elements(), *added]
        if not (entries or stored.exists or even_if_empty):
            return Outcome(None)
        ignored = adding and is_ignored(project.root, os.path.join(project.root, NAME))
        done = Recorded(len(added), dropped.total(), len(entries), len(moves), ignored)
        return Outcome(done, change=stored.change_to(entries), project=project)

    return apply(plan, [project]).result
