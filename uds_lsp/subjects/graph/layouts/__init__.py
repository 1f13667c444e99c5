"""The layouts in which a spec is a folder. Each is one file, and tells from a path alone what a file is."""

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.graph.layouts import kiro, openspec, spec_kit
from uds_lsp.subjects.graph.layouts.shape import Member

# A layout below such a folder is what a test runs on, and no spec of the project.
_IN_TEST_DATA = compiled(r"(?i)^(?:(?!(?:open)?specs?/)[^/]+/)*?_*(?:tests?|fixtures?|testdata)_*/")


def member_of(path: str) -> Member | None:
    """Return what a file is to a spec's folder, given its path from the root, or None if it lies in none."""
    if "spec" not in path.lower() or _IN_TEST_DATA.search(path):
        return None
    return openspec.member(path) or kiro.member(path) or spec_kit.member(path)
