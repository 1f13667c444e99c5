"""Complete keys, choices, tags and ids in a store. The text before the cursor is seldom valid yet."""

import re
from collections import Counter
from collections.abc import Iterator

from uds_lsp.base.clock import today
from uds_lsp.base.patterns import compiled
from uds_lsp.index.features import Completion, Completions
from uds_lsp.index.project import Project
from uds_lsp.subjects.graph import ids
from uds_lsp.subjects.graph.completion import id_completions
from uds_lsp.subjects.graph.facts import Node, Origin
from uds_lsp.subjects.graph.graph import Graph
from uds_lsp.subjects.memory.entries.facts import MemoryFacts
from uds_lsp.subjects.memory.entries.languages import LANGUAGES
from uds_lsp.subjects.memory.entries.masking import MASK
from uds_lsp.subjects.memory.entries.schema import (
    CATEGORIES,
    ENTRY,
    FIELDS,
    NEW_CONFIDENCE,
    Field,
    category_of_file,
)
from uds_lsp.subjects.memory.reading.layout import layout_of
from uds_lsp.subjects.memory.store.index_file import next_id
from uds_lsp.subjects.memory.store.stores import Store, Stores
from uds_lsp.syntax.text import Span, line_at, split_lines
from uds_lsp.syntax.yaml.tree import same_key
from uds_lsp.workspace.disk import relative
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.roles import Form, store_folder

_SHOWN = 50
_REACH = 4000  # How far around the cursor its context can lie.
_KEY = r"""["']?([A-Za-z_-]{1,30})["']? *:"""
_IN_LIST = compiled(rf"""{_KEY} *\[(?:[^\[\]]*,)? *(["']?)([^\[\],"']*)$""")
_IN_VALUE = compiled(rf"""(?:^[ -]*|[{{,] *){_KEY}(?: +|(?<=":))(["']?)([\w-]*)$""")
_IN_ITEM = compiled(r"""( *)- +(["']?)([^"':#]*)$""")
_IN_KEY = compiled(r"( *(?:- +)?)([A-Za-z_]*)$")
_IN_FLOW_KEY = compiled(r"""[{,] *("?)([A-Za-z_]*)$""")
_OPEN_MAP = compiled(rf"{_KEY} *(?:\[(?:[^\[\]]*,)? *)?\{{[^{{}}]*$")
_KEY_LINE = compiled(rf"( *(?:- +)?){_KEY}(?:\s|$)")


def complete(project: Project, doc: Document, offset: int) -> Completions | None:
    facts = project.facts(MemoryFacts, project.files[doc.path])
    if facts.index if facts else len(doc.text.split()) > 2:
        return None  # The index, or another tool's file.
    line = line_at(doc.text, offset)
    before = doc.text[max(line.start, offset - _REACH) : offset]
    store = Stores.of(project).at(store_folder(doc.path, doc.place))
    if found := _IN_LIST.search(before) or _IN_VALUE.search(before):
        in_list = found.re.pattern == _IN_LIST.pattern
        return _values(project, store, doc, offset, same_key(found[1]), found[2], found[3], in_list=in_list)
    found = _IN_ITEM.match(before)
    if found and (name := _parent(doc, line, len(found[1]) + 1)) and FIELDS[name].kind == "list":
        return _values(project, store, doc, offset, name, found[2], found[3], in_list=True)
    if "{" in before and (found := _IN_FLOW_KEY.search(before)):
        inner = _OPEN_MAP.search(before)
        fields = FIELDS[inner[1]].fields if inner and inner[1] in FIELDS else ENTRY
        own = doc.text[line.start + (inner.start() if inner else 0) : line.end]
        quote = '"' if doc.place.form is Form.JSONL or found[1] else ""
        items = [
            Completion(
                name, "key", markdown=field.meaning, insert=f"{quote}{name}{quote}: ", filter=found[1] + name
            )
            for name, field in fields.items()
            if not re.search(rf"""\b{name}["']? *:""", own)
        ]
        closed = bool(found[1]) and doc.text.startswith('"', offset)
        return Completions(Span(offset - len(found[1] + found[2]), offset + closed), items)
    if (found := _IN_KEY.match(before)) and not doc.text[offset : line.end].strip():
        return _keys(project, store, doc, line, found[1], Span(offset - len(found[2]), offset))
    return None


def _values(
    project: Project,
    store: Store,
    doc: Document,
    offset: int,
    name: str,
    quote: str,
    typed: str,
    *,
    in_list: bool,
) -> Completions | None:
    field = FIELDS.get(name)
    if field is None or (field.kind == "list") != in_list:
        return None
    here = project.facts(MemoryFacts, project.files[doc.path])
    entry = next((one for one in reversed(here.entries) if one.span.start <= offset), None) if here else None

    # A list that is still open does not parse, so its items come from the line.
    on_line = doc.text[line_at(doc.text, offset).start : offset - len(typed)].rpartition("[")[2]
    listed = (
        {*getattr(entry, name, ()), *re.split(r"""["' ]*,["' ]*""", on_line.lstrip("\"' "))}
        if in_list
        else set()
    )
    listed.discard(typed)

    def spell(text: str) -> str:
        if quote:
            return text.replace("'", "''") if quote == "'" else text.replace("\\", "\\\\").replace('"', '\\"')
        return text if field.kind == "flag" else doc.editor().inline(text)

    if name in ("related", "merged_from"):
        listed.add(entry.id if entry else "")

        def accept(node: Node) -> bool:
            wanted = node.origin is Origin.MEMORY or Graph.of(project).is_prefix(ids.prefix(typed))
            return wanted and node.id not in listed and node.status != "retired"

        return id_completions(project, doc, offset, typed, accept, spell)
    choices = [
        pair
        for pair in _choices(project, store, name, field, typed)
        if pair[0] not in listed and (field.kind != "list" or typed.lower() in pair[0].lower())
    ]
    items = [
        Completion(text, "value", detail=detail, insert=spell(text)) for text, detail in choices[:_SHOWN]
    ]
    rest = re.compile(r"[\w-]*").match(doc.text, offset, offset + 100)
    where = Span(offset - len(typed), rest.end() if rest else offset)
    return Completions(where, items, incomplete=field.kind == "list") if items else None


def _choices(
    project: Project, store: Store, name: str, field: Field, typed: str
) -> Iterator[tuple[str, str]]:
    yield from field.choices.items()
    if field.kind == "flag":
        yield from (("true", ""), ("false", ""))
    elif field.kind == "date":
        yield today().isoformat(), "today"
    elif field.kind == "id":
        yield next_id(project, store, today()), "the next id"
    elif field.kind == "list" and name != "triggers":
        used = Counter(text for entry in store.entries for text in getattr(entry, name) if text != typed)
        yield from (
            (text, f"in {times:,} of the entries") for text, times in used.most_common() if MASK not in text
        )
        if name in ("languages", "exclusions"):
            yield from ((language, "") for language in LANGUAGES if language not in used)


def _keys(
    project: Project, store: Store, doc: Document, line: Span, lead: str, word: Span
) -> Completions | None:
    dashed, indent = "-" in lead, len(lead) - len(lead.lstrip())
    parent = _parent(doc, line, indent + dashed)
    fields = FIELDS[parent].fields if parent else ENTRY
    slots = [slot for slot in layout_of(doc).slots if slot.node.items and not slot.node.style]
    list_indent = doc.lines.position(slots[0].node.start)[1] if slots else indent
    siblings = set() if dashed else _siblings(doc, line, len(lead))
    starts_entry = not parent and (dashed or (indent <= list_indent and (bool(slots) or not siblings)))
    items = [_new_entry(project, store, doc, indent, dashed=dashed)] if starts_entry else []
    if doc.place.form is Form.YAML and (dashed or not starts_entry):
        items += (
            Completion(
                name,
                "key",
                detail="required" if field.required else "",
                markdown=field.meaning,
                insert=f"{name}:" if field.fields else f"{name}: ",
                snippet=f"{name}: [$0]" if field.kind == "list" else "",
            )
            for name, field in fields.items()
            if name not in siblings
        )
    return Completions(word, items) if items else None


def _new_entry(project: Project, store: Store, doc: Document, indent: int, *, dashed: bool) -> Completion:
    now = today()
    id, named = next_id(project, store, now), category_of_file(relative(doc.path, store.folder))[0]

    def written(insight: str, category: str, tags: str, margin: int) -> str:
        values = {
            "id": f'"{id}"',
            "insight": f'"{insight}"',
            "category": f'"{category}"' if doc.place.form is Form.JSONL else category,
            "confidence": str(NEW_CONFIDENCE),
            "created_at": f'"{now}"',
            "tags": f"[{tags}]",
        }
        if doc.place.form is Form.JSONL:
            return "{" + ", ".join(f'"{key}": {value}' for key, value in values.items()) + "}"
        return ("" if dashed else "- ") + f"\n{' ' * margin}  ".join(
            f"{key}: {value}" for key, value in values.items()
        )

    return Completion(
        "new entry",
        "snippet",
        detail=id,
        insert=written("", named or "pitfall", "", indent),
        # Editors indent the further lines of a snippet themselves.
        snippet=written("$1", named or f"${{2|{','.join(CATEGORIES)}|}}", "$0", 0),
        filter="new entry id memory",
    )


def _above(doc: Document, line: Span) -> list[str]:
    return split_lines(doc.text[max(0, line.start - _REACH) : line.start])[::-1]


def _parent(doc: Document, line: Span, column: int) -> str:
    """Return the field whose value a line is in, or "" at the level of an entry."""
    for row in _above(doc, line):
        found = _KEY_LINE.match(row)
        if found and len(found[1]) < column:
            return same_key(found[2]) if same_key(found[2]) in FIELDS else ""
        if found and "-" in found[1] and found[1].index("-") < column - 1 and same_key(found[2]) in ENTRY:
            break
    return ""


def _siblings(doc: Document, line: Span, column: int) -> set[str]:
    """Return the other keys of the map that a line is in."""
    keys = set()
    for rows, upward in (
        (_above(doc, line), True),
        (split_lines(doc.text[line.end : line.end + _REACH]), False),
    ):
        for row in rows:
            found = _KEY_LINE.match(row)
            if row.startswith("---") or (found and len(found[1]) < column):
                break
            if found and len(found[1]) == column:
                if upward or "-" not in found[1]:
                    keys.add(same_key(found[2]))
                if "-" in found[1]:
                    break
    return keys
