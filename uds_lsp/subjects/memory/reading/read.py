"""Read the facts of a file in a memory store."""

import os
import re
from bisect import bisect_right
from functools import lru_cache

from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.facts import GraphFacts, Origin
from uds_lsp.subjects.graph.facts import Node as Artifact
from uds_lsp.subjects.graph.scan import Scanner
from uds_lsp.subjects.memory.entries.facts import MemoryFacts
from uds_lsp.subjects.memory.entries.schema import ARCHIVE, INDEX_FILES, category_of_file
from uds_lsp.subjects.memory.reading.entries import read_entries, read_index
from uds_lsp.subjects.memory.reading.masked import masked
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import store_folder


def read_memory_graph(doc: Document) -> GraphFacts | None:
    facts, scanner = read_memory(doc), Scanner(doc.text)
    entries = [entry for entry in facts.entries if ids.leading(entry.id) == entry.id != ""] if facts else []
    nodes = tuple(
        Artifact(
            entry.id,
            doc.path,
            Origin.MEMORY,
            entry.id_span,
            title=" ".join(entry.insight.split()),
            status="retired" if entry.archived else "",
            confidence=entry.confidence,
            kind=ids.MEMORY,
            keys=(ids.key(entry.id),),
            extent=entry.span,
        )
        for entry in entries
    )
    starts = [entry.span.start for entry in entries]
    for node in nodes:
        scanner.skip(node.span.start)
    for related in facts.related if facts else ():
        owner = bisect_right(starts, related.span.start) - 1
        if owner >= 0 and entries[owner].span.holds(related.span.start):
            scanner.relation(related.span.start, related.span.end, "related", owner, words=False)
    scanner.plain()
    return GraphFacts((), nodes, scanner.mentions) if nodes or scanner.mentions else None


@lru_cache(maxsize=1)  # The graph's part and the store's come from one reading.
def read_memory(doc: Document) -> MemoryFacts | None:
    name = doc.path[len(store_folder(doc.path, doc.place)) + 1 :].replace(os.sep, "/").lower()
    if name in INDEX_FILES:
        return read_index(doc)
    # Other tools keep files in a folder of this name too.
    if category_of_file(name)[0] or re.search(r"""(?i)\bid["']? *: *["']?MEM-|\binsight["']? *:""", doc.text):
        return masked(doc, read_entries(doc, archived=name.startswith(f"{ARCHIVE}/")))
    return None
