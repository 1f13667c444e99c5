from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.memory.entries.facts import MemoryFacts
from uds_lsp.workspace.roles import Role


@rule("memory:secret", Severity.WARN, Role.MEMORY)
def secret(project: Project, file: File, facts: MemoryFacts) -> Iterator[Finding]:
    """An entry holds what looks like a key, a token or a password.

    Entries are committed and handed to assistants. This knows the token formats of gitleaks, long random
    strings, and passwords after a label, in an address, in a command or in a header. Placeholders such as
    `<token>`, `$API_KEY` and `ghp_xxxx` pass. Reports, hovers and answers show `********` in its place,
    even where this rule is off.

    **Fix.** Replaces it with `REDACTED` (manual). If it was real, revoke it too.
    """
    for found in facts.secrets:
        fix = Fix(
            "Replace it with REDACTED", Safety.MANUAL, project.replacing(file.path, found.span, "REDACTED")
        )
        yield Finding(
            found.span, f"This looks like {found.name}. Take it out, and revoke it if it is real.", (fix,)
        )
