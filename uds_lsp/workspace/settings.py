"""`.uds/lsp.yaml`. A bad setting gives a problem and its default; the others still hold."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from uds_lsp.base.wording import shorten
from uds_lsp.syntax.yaml.tree import Node, Problem, same_key
from uds_lsp.workspace.document import Document
from uds_lsp.workspace.memory_settings import MemorySettings
from uds_lsp.workspace.translation_settings import Glossaries, PathPair, read_glossaries, read_path_pairs

Level = Literal["error", "warn", "info", "hint", "off"]
Kind = Literal["spec", "decision", "context", "document"]
Prefix = Annotated[str, Meta(pattern="^[A-Z][A-Z0-9]*$")]
Tag = Annotated[str, Meta(pattern="^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$")]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """Settings of uds-lsp for one project."""

    rules: Annotated[dict[str, Level], Meta(description="A severity, or off, by rule id.")] = {}
    exclude: Annotated[
        list[str], Meta(description="Paths to leave out, as .gitignore patterns from the project's root.")
    ] = []
    prefixes: Annotated[dict[Prefix, Kind], Meta(description="Further id prefixes and their kinds.")] = {}
    roots: Annotated[
        list[str], Meta(description="Further folders to resolve ids in, from the project's root.")
    ] = []
    language: Annotated[Tag, Meta(description="The locale of the canonical files, such as en or zh-TW.")] = (
        "en"
    )
    translations: Annotated[
        list[PathPair], Meta(description="Where variants lie, for a layout that is not found by itself.")
    ] = []
    glossary: Annotated[Glossaries, Meta(description="By locale, how each term is translated.")] = {}
    memory: MemorySettings = MemorySettings()


_SYNONYMS = {"warning": "warn", "information": "info", "false": "off"}
_OWN_READERS = {"translations": read_path_pairs, "glossary": read_glossaries}


def read_settings(doc: Document) -> tuple[Settings, list[Problem]]:
    problems = []
    if not doc.header.items and any(node.items or node.text for node in doc.yaml.documents):
        problems.append(Problem(doc.yaml.documents[0].span, "The settings must be `key: value` lines."))
    data: dict[str, Any] = {}
    for key, value in doc.header.pairs():
        section = same_key(key.value)
        if section not in Settings.__struct_fields__:
            problems.append(_unknown(key, Settings.__struct_fields__))
        elif section in _OWN_READERS:
            data[section] = _OWN_READERS[section](value, problems)
        elif section == "language":
            if value.is_empty or not _refusal(section, value.text, value):
                data[section] = value.text or "en"
            else:
                problems.append(Problem(value.span, "`language` takes one locale tag, such as en or zh-TW."))
        elif value.kind == "map" and section not in ("exclude", "roots"):
            for inner, item in value.pairs():
                name = inner.value.upper() if section == "prefixes" else inner.value.lower()
                if section == "memory" and (name := same_key(name)) not in MemorySettings.__struct_fields__:
                    problems.append(_unknown(inner, MemorySettings.__struct_fields__))
                    continue
                entry = {name: _SYNONYMS.get(item.text.lower(), item.text.lower())}
                if problem := _refusal(section, entry, item):
                    problems.append(problem)
                else:
                    data.setdefault(section, {}).update(entry)
        elif value.items or value.text:
            paths = [item.text for item in value.scalars() if item.text] if value.kind != "map" else {}
            if problem := _refusal(section, paths, value):
                problems.append(problem)
            else:
                data[section] = paths
    return msgspec.convert(data, Settings, strict=False), problems


def _unknown(key: Node, known: tuple[str, ...]) -> Problem:
    return Problem(key.span, f"`{shorten(key.value)}` is not a setting. These are: {', '.join(known)}.")


def _refusal(section: str, value: object, node: Node) -> Problem | None:
    try:
        msgspec.convert({section: value}, Settings, strict=False)
    except msgspec.ValidationError as error:
        reason = re.sub(r" - at .*", "", str(error))
        if "enum" in reason:
            choices = Level if section == "rules" else Kind
            reason = f"Use one of {', '.join(choices.__args__)}"  # type: ignore[attr-defined]
        return Problem(node.span, f"This value is not valid under `{section}`, so it is ignored. {reason}.")
    return None
