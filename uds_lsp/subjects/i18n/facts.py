"""What the index keeps about a file's languages and its ties to a canonical file."""

from enum import StrEnum

from msgspec import Struct

from uds_lsp.index.facts import Facts
from uds_lsp.syntax.text import Span
from uds_lsp.syntax.yaml.tree import Node

# Holds the state of a translation in a document that has a `status` of its own.
TRANSLATION_STATUS = "translation_status"


class Value(Struct, frozen=True, array_like=True, gc=False):
    text: str
    span: Span


class Stamp(Facts, frozen=True):
    """What a translation records of its canonical file."""

    version: str
    # By git's convention and by SHA-256, then the same two for the file saved with a BOM.
    hashes: tuple[str, ...]


class Tracing(Facts, frozen=True):
    """A variant's traceability keys. Each is None if absent, and has no text if empty."""

    source: Value | None = None
    source_version: Value | None = None
    translation_version: Value | None = None
    source_hash: Value | None = None
    last_synced: Value | None = None
    status: Value | None = None
    stated_version: Value | None = None  # `meta.version`, or a version line under the title.
    top: Span = Span(0, 0)  # The first line, where a finding about an absent key goes.


class Remedy(StrEnum):
    TYPOGRAPHY = "typography"
    REMOVAL = "removal"
    NONE = "none"


class NonAscii(Struct, frozen=True, array_like=True, gc=False):
    found: Value
    foreign: bool
    remedy: Remedy
    is_words: bool = False  # Another language, and not just symbols or the accent of a name.


class Description(Struct, frozen=True, array_like=True, gc=False):
    value: Value
    non_ascii: NonAscii | None = None  # In a canonical file.
    lacks_script: bool = False  # In a variant.


class Template(Struct, frozen=True, array_like=True, gc=False):
    """An output template in the wrong language."""

    span: Span
    wanted: str  # The language that it should be in.


class WrongScript(Facts, frozen=True):
    """The characters of the other Chinese script in a variant's prose."""

    total: int
    first: tuple[Value, ...]


class WrongTerm(Struct, frozen=True, array_like=True, gc=False):
    """A word that the locale has another for."""

    span: Span
    found: str
    use: str
    in_heading: bool
    region: str = ""  # Where the word belongs, or "" if it is a glossary that rules it out.


class Hint(Struct, frozen=True, array_like=True, gc=False):
    """A variant's `argument-hint` that has words for people."""

    value: Value
    is_phrase: bool  # False for single words, which two languages may share.
    lacks_script: bool


class VersionClash(Facts, frozen=True):
    """A version line that no version in the frontmatter agrees with."""

    line: Value
    key: str
    declared: Value


class Setting(Struct, frozen=True, array_like=True, gc=False):
    """A key of a skill that is the same in every language."""

    key: str
    span: Span  # Of the key.
    value: str  # In one spelling, for comparing.


class LanguageFacts(Facts, frozen=True):
    """What a file's keys show. Each search of its body is a kind of its own, since few runs need all."""

    top: Span = Span(0, 0)  # The first line, where a finding about something absent goes.
    name: Value | None = None
    descriptions: tuple[Description, ...] = ()
    has_keys: bool = False  # Whether a variant has any frontmatter.
    foreign_metadata: tuple[Value, ...] = ()
    settings: tuple[Setting, ...] = ()
    hint: Hint | None = None


class ForeignTemplates(Facts, frozen=True):
    """The templates of a canonical file, or of a root instruction file, that are in the wrong language."""

    all: tuple[Template, ...]


class EnglishTemplates(Facts, frozen=True):
    """The templates of a variant that are still in English."""

    all: tuple[Template, ...]


class ForeignBody(Facts, frozen=True):
    """Most of a canonical file's prose is in another language."""

    first_line: Span


class RegionalTerms(Facts, frozen=True):
    """The words of the other Chinese region in a variant's prose."""

    all: tuple[WrongTerm, ...]


class SkillLanguage(Facts, frozen=True):
    """The language of a canonical skill that is not in English."""

    tag: str


def value_of(node: Node | None) -> Value | None:
    return Value(node.text, node.span) if node else None
