"""A skill as it is installed: any loader reads it, and only its text for people comes from a variant."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.adopter.hashes import scalars_in
from uds_lsp.subjects.i18n.skill_keys import COPIED_BY_UPSTREAM, is_for_people, is_tracing
from uds_lsp.syntax.text import with_line_ending
from uds_lsp.syntax.yaml import write
from uds_lsp.syntax.yaml.frontmatter import read_frontmatter
from uds_lsp.syntax.yaml.layout import comments_in
from uds_lsp.syntax.yaml.tree import same_key
from uds_lsp.syntax.yaml.values import Value, plain_value
from uds_lsp.workspace.document import Document

_FIRST_RELEASE_KEPT = ("name", "allowed-tools", "disable-model-invocation")
_FIRST_RELEASE_ADDED = ("description", "scope", "argument-hint")


def translated(canonical: Document, variant: Document) -> str:
    """Return the text that we install, with frontmatter that any loader reads.

    A translation may neither drop a limit nor add a hook, so only text for people comes from it.
    """
    english, own = _keys_of(canonical), _keys_of(variant)
    texts = {key: value for key, value in own.items() if is_for_people(key) and value not in ("", "null")}
    tracing = {key: value for key, value in own.items() if is_tracing(key)}
    spelled = {same_key(key): key for key in english}
    wanted = tracing | english | {spelled.get(same_key(key), key): value for key, value in texts.items()}
    with suppress(UserError):
        text = _edited(variant, own, wanted)
        loaded = read_frontmatter(text)
        if loaded is not None and loaded.keys() == wanted.keys() and not _differing(loaded, wanted):
            return text
    # Broken, tied together by anchors, or beyond some loaders: only a new frontmatter is sure to be right.
    return _with_new_frontmatter(variant, wanted)


def portable(skill: Document) -> str:
    """Return a skill as it is, unless its frontmatter is valid and yet beyond some loaders."""
    if skill.yaml.problems or not skill.header.items:
        return skill.text
    if not skill.yaml.unportable and read_frontmatter(skill.text) is not None:
        return skill.text
    try:
        return _with_new_frontmatter(skill, _keys_of(skill))
    except UserError:  # Its aliases stand for too much to write out.
        return skill.text


def first_unread(skill: Document) -> int | None:
    """Return where the first text is that a new frontmatter would lose, or None if it would lose none."""
    frontmatter = skill.markdown.frontmatter
    if frontmatter is None:
        return None
    if not frontmatter.closed:  # Nothing tells where its body starts.
        return frontmatter.opener
    if skill.header.items and not skill.yaml.problems:
        return None
    lines = re.compile(r"(?m)^[ \t]*([^\s#].*)").finditer(
        skill.text, frontmatter.yaml.start, frontmatter.yaml.end
    )
    # A line that was skipped within a nested value lies in that value's span, so only scalars count.
    read = [node.span for node in scalars_in(skill.header)]
    for line in lines:
        start, end = line.span(1)
        if re.search(r"\w", line[1]) and not any(span.start < end and start < span.end for span in read):
            return start
    return None


def _with_new_frontmatter(skill: Document, keys: Mapping[str, Value]) -> str:
    comments = comments_in(skill.text, skill.yaml_span, skill.header) if skill.yaml_span else []
    lines = ["---", *filter(str.isprintable, comments), *(write.block(keys) if keys else ()), "---", ""]
    return skill.newline.join(lines) + skill.text[skill.markdown.body_start :]


def _keys_of(doc: Document) -> dict[str, Value]:
    """Return a skill's keys, as far as they can be read."""
    # Our own tree bounds what aliases stand for, and reads past an error.
    if not doc.yaml.aliases and (keys := read_frontmatter(doc.text)):
        return keys
    return {key.value: plain_value(value) for key, value in doc.header.with_merged_keys().pairs()}


def _edited(variant: Document, own: Mapping[str, Value], wanted: Mapping[str, Value]) -> str:
    """Return the variant with the wanted keys, and every other byte as it is."""
    if variant.yaml.problems or variant.yaml.aliases:
        raise UserError("This frontmatter cannot be edited in place.")
    extra = [key for key, _ in variant.header.pairs() if key.value not in wanted]
    variant = variant.after(variant.editor().remove_keys(extra).finish())
    changed = _differing(own, wanted)
    # A fixed order for the usual keys keeps a new install from rewriting files that say the same.
    order = dict.fromkeys([*_FIRST_RELEASE_KEPT, *_FIRST_RELEASE_ADDED, *changed])
    return variant.editor().set({key: wanted[key] for key in order if key in changed}).finish().text


def _differing(keys: Mapping[str, Value], wanted: Mapping[str, Value]) -> list[str]:
    """Return the wanted keys that are absent or have another value, where `true` and `"true"` differ."""

    def is_same(one: Value, other: Value) -> bool:
        # Writing YAML is slow, and most values need none.
        return (type(one) is type(other) and isinstance(one, str) and one == other) or (
            write.inline(one) == write.inline(other)
        )

    return [key for key, value in wanted.items() if key not in keys or not is_same(keys[key], value)]


def other_installers_texts(canonical: Document, variant: Document) -> Iterator[str]:
    """Yield the texts that uds-lsp 0.1.0 and `uds` make of a variant, with that of the latest `uds` last."""
    with suppress(UserError):
        yield _first_release_text(canonical, variant)
    yield from uds_texts(canonical, variant)


def _first_release_text(canonical: Document, variant: Document) -> str:
    """Return a text with the keys that uds-lsp 0.1.0 installed, since such a file is not an edited one."""
    english, own = canonical.header, variant.header
    granted = (own.pair(key) for key in _FIRST_RELEASE_KEPT[1:] if not english.get(key))
    variant = variant.after(variant.editor().remove_keys([pair[0] for pair in granted if pair]).finish())
    names = [*_FIRST_RELEASE_KEPT, *(key for key in _FIRST_RELEASE_ADDED if not own.get(key))]
    values = {key: plain_value(node) for key in names if (node := english.get(key))}
    return variant.editor().set(values).finish().text


def uds_texts(canonical: Document, variant: Document) -> Iterator[str]:
    """Yield what `uds` installs: the variant as it is in early releases, and later with new frontmatter."""
    yield variant.text
    english = _as_upstream_reads(canonical.text)[0]
    if kept := {key: english[key] for key in COPIED_BY_UPSTREAM if key in english}:
        fields, body = _as_upstream_reads(variant.text)
        entries = (
            f"{key}: |\n{value}\n" if "\n" in value else f"{key}: {value}\n"
            for key, value in (fields | kept).items()
        )
        yield f"---\n{''.join(entries)}---\n{body}"


def _as_upstream_reads(text: str) -> tuple[dict[str, str], str]:
    """Return the keys and the body as `uds` reads them. It knows only one-line values and blocks."""
    text = with_line_ending(text)
    head, closer, body = text.removeprefix("---\n").partition("\n---")
    if not closer or not text.startswith("---\n"):
        return {}, text
    entries = re.finditer(r"(?m)^([A-Za-z_-]+):(?:[ \t]*[|>][ \t]*$((?:\n(?:[^\S\n].*)?$)*)|(.*))", head)
    fields = {
        entry[1]: entry[3].strip() if entry[2] is None else entry[2].lstrip("\n").rstrip()
        for entry in entries
    }
    return fields, body.removeprefix("\n")
