"""Which keys of a skill's frontmatter a variant may set, and which must be the canonical file's."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress

from uds_lsp.base.errors import UserError
from uds_lsp.subjects.i18n.facts import Setting
from uds_lsp.syntax.yaml.tree import Node, same_key
from uds_lsp.syntax.yaml.values import plain_value

_FOR_PEOPLE = ("description", "argument_hint", "when_to_use", "title", "summary")
_TRACING = ("source", "source_version", "translation_version", "source_hash", "last_synced")
_STATUSES = ("status", "translation_status")
# `uds` takes these from the canonical file too, so a variant loses nothing by leaving them out.
COPIED_BY_UPSTREAM = ("name", "allowed-tools", "scope", "argument-hint", "disable-model-invocation")
# The keys that tools are known to act on, where others such as `license` and `author` only describe.
_ACTED_ON = (
    "allowed_tools", "disallowed_tools", "tools", "hooks", "model", "effort", "context", "agent", "shell",
    "paths", "globs", "arguments", "user_invocable", "disable_model_invocation", "permissions",
)  # fmt: skip


def is_acted_on(key: str) -> bool:
    return same_key(key) in _ACTED_ON


def is_for_people(key: str) -> bool:
    return same_key(key) in _FOR_PEOPLE


def is_tracing(key: str) -> bool:
    """Say whether a key tells of the translation. No tool that runs a skill acts on those."""
    return same_key(key) in (*_TRACING, *_STATUSES)


def settings_of(header: Node) -> Iterator[Setting]:
    """Yield the keys that tools may act on. The name and the version have rules of their own."""
    for key, node in header.with_merged_keys().pairs():
        if is_for_people(key.value) or is_tracing(key.value) or same_key(key.value) in ("name", "version"):
            continue
        with suppress(UserError):  # An alias with no anchor, which `yaml:invalid` reports.
            value = plain_value(node)
            if isinstance(value, Mapping) and key.value in ("meta", "metadata"):
                value = {name: item for name, item in value.items() if name != "version"}
            if value != {}:
                yield Setting(key.value, key.span, " ".join(json.dumps(value, sort_keys=True).split()))
