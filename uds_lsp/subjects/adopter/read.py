"""Read an installed file's facts."""

from uds_lsp.subjects.adopter.facts import InstalledFacts
from uds_lsp.subjects.adopter.hashes import digest, fingerprint
from uds_lsp.syntax.text import first_line
from uds_lsp.workspace.document import Document


def read_installed(doc: Document) -> InstalledFacts:
    return InstalledFacts(digest(doc.text), fingerprint(doc), first_line(doc.text))
