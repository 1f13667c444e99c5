"""The editor features of requirements."""

from functools import partial

from uds_lsp.index.features import Features
from uds_lsp.subjects.graph.requirements import completion, navigation
from uds_lsp.subjects.graph.requirements.navigation import Ties

TIES = Ties(lambda project, path, offset: [], lambda project, spec: ())
FEATURES = Features(
    hover=[partial(navigation.hover, TIES)],
    complete=[partial(completion.complete, TIES)],
    definition=[partial(navigation.definition, TIES)],
    references=[partial(navigation.references, TIES)],
    implementations=[partial(navigation.implementations, TIES)],
    highlights=[partial(navigation.highlights, TIES)],
    rename=[partial(navigation.renameable, TIES)],
)
