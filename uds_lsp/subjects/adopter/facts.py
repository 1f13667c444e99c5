"""What the index keeps of an installed file."""

from uds_lsp.index.facts import Facts
from uds_lsp.syntax.text import Span


class InstalledFacts(Facts, frozen=True):
    digest: str  # As manifests record it.
    fingerprint: str  # As the catalogue does.
    top: Span  # The first line that holds anything.
