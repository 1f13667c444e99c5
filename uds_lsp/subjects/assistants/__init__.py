"""AI assistants: the hooks that answer their events, and setting those up in a project."""

from uds_lsp.index.subject import Subject

SUBJECT = Subject("Assistants", operations=[f"{__name__}.operations.setup"])
