"""Read a file's part of the graph."""

import os
from functools import partial

from msgspec.structs import replace

from uds_lsp.subjects.graph import declarations, folders, ids
from uds_lsp.subjects.graph.facts import BODY_WIKI, COPIES, WIKI, GraphFacts, Mention, Node
from uds_lsp.subjects.graph.header_lines import HeaderLine, header_lines, superseding
from uds_lsp.subjects.graph.layouts import member_of
from uds_lsp.subjects.graph.layouts.shape import Member
from uds_lsp.subjects.graph.relations import RELATED_STANDARDS, field_named
from uds_lsp.subjects.graph.requirements.checkable import checkable
from uds_lsp.subjects.graph.scan import Scanner, plain_mentions
from uds_lsp.syntax.text import Span
from uds_lsp.syntax.yaml import tree
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.links import words_in_links
from uds_lsp.workspace.roles import ADR_DIR_FILE, Form, Genre, Role


def read_graph(doc: Document) -> GraphFacts | None:
    place = doc.place
    if doc.path.endswith(os.sep + ADR_DIR_FILE):
        return None if place.role in COPIES else GraphFacts(records_folder=doc.text.strip()[:1000])
    if place.role is Role.INSTALLED and not place.under_skills:
        return None
    # A template, like a copy, only mentions artifacts.
    speaks = place.role not in COPIES and not declarations.is_template(doc.name)
    member = member_of(doc.name) if speaks and place.form is not Form.CODE else None
    if place.form is Form.MARKDOWN:
        facts = _markdown(doc, speaks, member)
    elif place.form is Form.YAML:
        facts = _yaml(doc, speaks)
    else:
        from uds_lsp.subjects.graph.code import read_code

        facts = read_code(doc, speaks)
    if speaks and (cited := checkable(doc.text, facts, member)):
        facts = replace(facts, cited=cited)
    if member:
        return replace(facts, folder=folders.folder_of(doc, member), rank=member.rank)
    return facts if facts.candidates or facts.mentions or facts.linked else None


def read_unreadable(doc: Document) -> GraphFacts | None:
    """Return the ids in a file that is not UTF-8, so that an answer which they bear on can name the file."""
    keys = tuple(dict.fromkeys(ids.key(mention.name) for mention in plain_mentions(doc.text)))
    return GraphFacts(salvaged=keys) if keys else None


def _markdown(doc: Document, speaks: bool, member: Member | None) -> GraphFacts:
    markdown = doc.markdown
    scanner = Scanner(markdown.text, markdown)
    found: tuple[Node, ...] = ()
    plain: list[Mention] | None = None
    if speaks:
        lines: list[HeaderLine] = []
        if not declarations.is_named(doc):
            plain = list(plain_mentions(markdown.text))
        if plain is None or declarations.body_may_declare(doc, plain):
            lines = list(header_lines(markdown))
            found = declarations.candidates(doc, lines)
        elif member and member.rank == 1 and not member.status:
            lines = list(header_lines(markdown))
        if member and member.rank:
            found = folders.identities(doc, member, found, lines)
        if member and member.changes:
            scanner.add(folders.delta_mention(doc, member))
        _fields(doc, scanner, doc.header)
        for line in relation_lines(doc, lines) if found else ():
            scanner.relation(line.value.start, line.value.end, field_named(line.label), words=False)
    if "[[" in doc.text:
        scanner.wiki_links(0, markdown.body_start, WIKI if speaks else "", partial(_in_backticks, doc.text))
        scanner.wiki_links(markdown.body_start, len(doc.text), BODY_WIKI if speaks else "", markdown.is_inert)
    if not speaks and declarations.is_template(doc.name) and (sample := doc.header.get("id")):
        scanner.skip(declarations.value_span(doc, sample).start)
    scanner.plain(markdown.in_fence, plain)
    confidence = _bad_confidence(doc) if found else None
    linked = "/".join(sorted(words_in_links(doc) | scanner.linked))
    return GraphFacts(found, (), scanner.mentions, confidence, linked, tuple(scanner.replacing))


def _in_backticks(text: str, offset: int) -> bool:
    return text[max(0, offset - 500) : offset].rpartition("\n")[2].count("`") % 2 == 1


def relation_lines(doc: Document, lines: list[HeaderLine]) -> list[HeaderLine]:
    statuses = (found for line in lines if line.is_status for found in superseding(doc.text, line.value))
    return [line for line in (*lines, *statuses) if field_named(line.label)]


def _yaml(doc: Document, speaks: bool) -> GraphFacts:
    scanner = Scanner(doc.text)
    found: tuple[Node, ...] = ()
    if speaks and doc.place.genre is Genre.STANDARD:
        found = (declarations.standard(doc),)
        header = doc.header_with(*declarations.STANDARD_KEYS)
        for section in (header, header.get("meta"), header.get("standard"), header.get("standard", "meta")):
            if section and (value := section.get(RELATED_STANDARDS)):
                _value(scanner, value, RELATED_STANDARDS)
    elif speaks and declarations.declares_id(doc):
        found = declarations.candidates(doc, [])[:1]
        _fields(doc, scanner, doc.header)
    scanner.plain()
    return GraphFacts(found, (), scanner.mentions, replacing=tuple(scanner.replacing))


def _fields(doc: Document, scanner: Scanner, header: tree.Node) -> None:
    for key, value in header.with_merged_keys().pairs():
        if field := field_named(key.value):
            _value(scanner, value, field)
        elif key.value.lower() == "status":
            for line in superseding(doc.text, (value.target or value).span):
                scanner.relation(line.value.start, line.value.end, field_named(line.label), words=False)


def _value(scanner: Scanner, value: tree.Node, field: str) -> None:
    pending, seen = [value], set[tree.Node]()
    while pending:
        node = pending.pop()
        if (node := node.target or node) in seen:  # Aliases can repeat a value without end.
            continue
        seen.add(node)
        if node.kind == "scalar":
            scanner.relation(node.start, node.end, field)
        elif node.kind == "list":
            pending += reversed(node.items)
        elif node.items:  # `{id: X}`, or `X: a remark`.
            pending.append(node.get("id") or node.items[0])


def _bad_confidence(doc: Document) -> Span | None:
    node = doc.header.get("confidence")
    value = declarations.confidence_of(doc.header) if node else None
    return node.span if node and value is not None and declarations.bounded(value) != value else None
