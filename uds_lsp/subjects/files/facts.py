"""What the index keeps of a file whose YAML is at fault."""

from uds_lsp.index.facts import Facts
from uds_lsp.syntax.text import Span
from uds_lsp.syntax.yaml.tree import Problem


class SyntaxFacts(Facts, frozen=True):
    problems: tuple[Problem, ...]
    unportable: tuple[Problem, ...] = ()
    run_on: Span | None = None  # A description over lines with no indent, which causes all the problems.
