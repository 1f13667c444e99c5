"""The list of subjects. A new one takes a folder and a place here."""

from uds_lsp.subjects import (
    adopter,
    assistants,
    code,
    files,
    graph,
    i18n,
    instructions,
    links,
    memory,
    skills,
)

# From the lowest to the highest: each may import those before it.
SUBJECTS = [
    i18n.SUBJECT,
    adopter.SUBJECT,
    skills.SUBJECT,
    instructions.SUBJECT,
    graph.SUBJECT,
    code.SUBJECT,
    links.SUBJECT,
    memory.SUBJECT,
    files.SUBJECT,
    assistants.SUBJECT,
]
