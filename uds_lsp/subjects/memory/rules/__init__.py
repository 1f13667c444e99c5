"""One file per rule. Each imports its logic when it runs, since most projects have no store."""

from uds_lsp.subjects.memory.rules.duplicate_id import duplicate_id
from uds_lsp.subjects.memory.rules.hint import hint
from uds_lsp.subjects.memory.rules.index_out_of_date import index_out_of_date
from uds_lsp.subjects.memory.rules.merge import merge
from uds_lsp.subjects.memory.rules.retire import retire
from uds_lsp.subjects.memory.rules.revise import revise
from uds_lsp.subjects.memory.rules.schema import schema
from uds_lsp.subjects.memory.rules.secret import secret
from uds_lsp.subjects.memory.rules.stale import stale
from uds_lsp.subjects.memory.rules.unresolved_related import unresolved_related

RULES = (
    schema,
    duplicate_id,
    unresolved_related,
    index_out_of_date,
    secret,
    retire,
    stale,
    revise,
    merge,
    hint,
)
