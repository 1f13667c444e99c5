"""Whether an `argument-hint` has words for people, or only the syntax of a command."""

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n import scripts
from uds_lsp.subjects.i18n.facts import Hint, Value
from uds_lsp.workspace.document import Document

_FLAG = compiled(r"(?<![\w-])--?[A-Za-z][\w-]*(?:[ =](?:<[^<>]*>|\w+))?")
_PHRASE = compiled(r"(?<![\w.<-])[A-Za-z]{2,} [A-Za-z]{2,}(?![\w.>-])|<[A-Za-z]+(?: [A-Za-z]+)+>|\(\w+ ?[:=]")
_BRACKETED = compiled(r"[\[<(][^\[\]<>()]*[\]>)]")
_PLACEHOLDER = compiled(r"[\[<]([a-z]{4,}(?:[-_][a-z]+)*)(?:\.\.\.)?[\]>]")
_FORMATS = ("json", "yaml", "html", "toml", "markdown")


def argument_hint(doc: Document) -> Hint | None:
    """Return a file's hint, or None if it has none or a translator would leave all of it as it is."""
    node = doc.header_with("argument-hint").get("argument-hint")
    if node is None:
        return None
    # Without quotes, `[city name]` is a list to YAML.
    text = node.text if node.kind == "scalar" else doc.text[node.start : node.end]
    # Outside brackets, two words are as likely to be a subcommand: `add tag`.
    worded = _BRACKETED.findall(_FLAG.sub("\0", text)) or [_FLAG.sub("\0", text)]
    is_phrase = any(map(_PHRASE.search, worded))
    names = [] if _PLACEHOLDER.sub("", text).strip() else _PLACEHOLDER.findall(text)
    # A word that the body gives as code is one to type as it stands, as `[staged]` may be.
    if not is_phrase and all(name in _FORMATS or f"`{name}`" in doc.text for name in names):
        return None
    script = scripts.own_script(doc.place.locale)
    return Hint(Value(text, node.span), is_phrase, bool(script and not script.search(text)))
