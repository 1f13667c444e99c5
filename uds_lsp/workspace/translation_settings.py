"""The `translations` and `glossary` settings. An entry with a fault gives a problem, and the others hold."""

from typing import Annotated

from msgspec import Meta, Struct

from uds_lsp.base.wording import shorten
from uds_lsp.syntax.yaml.tree import Node, Problem, same_key
from uds_lsp.workspace.path_patterns import fault_of
from uds_lsp.workspace.roles import is_locale


class PathPair(Struct, frozen=True, forbid_unknown_fields=True):
    """Two path patterns from the project's root. <path> is any text, and <name> any text with no slash."""

    canonical: Annotated[str, Meta(description="The originals, such as docs/<path>.")]
    variant: Annotated[str, Meta(description="Their translations, such as i18n/<tag>/docs/<path>.")]
    locale: Annotated[str, Meta(description="The locale, where the variant's path has no <tag>.")] = ""


class Wording(Struct, frozen=True, forbid_unknown_fields=True):
    """How a term is translated."""

    use: Annotated[str, Meta(description="The word to use.")]
    avoid: Annotated[list[str] | str, Meta(description="The words to report and replace.")] = []


Glossaries = dict[str, dict[str, Wording | str]]
_PAIR = "Each entry of `translations` has `canonical: docs/<path>` and `variant: i18n/<tag>/<path>`, say"
_TERM = "A term takes its translation, or `use` with that and `avoid` with a list of words"


def read_path_pairs(node: Node, problems: list[Problem]) -> list[PathPair]:
    pairs = []
    for entry in node.items if node.kind == "list" else [] if node.is_empty else [node]:
        texts = {
            same_key(key.value): value.text.removeprefix("./").lstrip("/") for key, value in entry.pairs()
        }
        if not ({"canonical", "variant"} <= texts.keys() <= {*PathPair.__struct_fields__}):
            problems.append(_ignored(entry, _PAIR))
            continue
        pair = PathPair(**texts)
        if pair.locale and not is_locale(pair.locale):
            problems.append(_ignored(entry, _no_tag(pair.locale)))
        elif fault := fault_of(pair.canonical, pair.variant, has_locale=bool(pair.locale)):
            problems.append(_ignored(entry, fault))
        else:
            pairs.append(pair)
    return pairs


def read_glossaries(node: Node, problems: list[Problem]) -> Glossaries:
    glossaries: Glossaries = {}
    if node.kind != "map" and not node.is_empty:
        problems.append(_ignored(node, "`glossary` has a key for each locale, with its terms below it"))
    for key, value in node.pairs():
        terms = value.target or value
        if not is_locale(key.text):
            problems.append(_ignored(key, _no_tag(key.text)))
        elif terms.kind != "map" and not terms.is_empty:
            problems.append(_ignored(value, "A locale has a key for each term, such as `plugin: 外掛`"))
        else:
            glossaries[key.text] = _terms(terms.with_merged_keys(), problems)
    return glossaries


def _terms(node: Node, problems: list[Problem]) -> dict[str, Wording | str]:
    terms: dict[str, Wording | str] = {}
    wanted = {value.text or value.text_at("use") for _, value in node.pairs()}
    for key, value in node.pairs():
        use, avoid = value.text or value.text_at("use"), value.get("avoid")
        known = all(same_key(name.value) in Wording.__struct_fields__ for name, _ in value.pairs())
        if not (key.text and use and known) or (avoid and avoid.kind == "map"):
            problems.append(_ignored(key, _TERM))
            continue
        words = [word for word in avoid.scalars() if word.text] if avoid else []
        problems += [
            _ignored(word, f"`{shorten(word.text)}` is also a word to use")
            for word in words
            if word.text in wanted
        ]
        terms[key.text] = Wording(use, [word.text for word in words if word.text not in wanted])
    return terms


def _no_tag(text: str) -> str:
    return f"`{shorten(text)}` is not a locale tag, such as ja or zh-TW"


def _ignored(node: Node, reason: str) -> Problem:
    return Problem(node.span, f"{reason}. This is ignored.")
