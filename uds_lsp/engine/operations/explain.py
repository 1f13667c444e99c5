"""`uds-lsp explain`"""

from typing import Annotated

from uds_lsp.engine.checking import rules_named
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation


class Explain(Arguments, frozen=True):
    rule: Annotated[
        str, argument("A rule or a group. Without one, all rules are listed.", positional=True)
    ] = ""


@operation("Say what a rule does and why", command="explain")
def explain(call: Call, asked: Explain) -> Outcome[None]:
    rules = call.subjects.rules
    if asked.rule:
        chosen = rules_named(call.subjects, [asked.rule])
        pages = (f"# {id} ({rule.severity})\n\n{rule.doc}" for id, rule in rules.items() if id in chosen)
        return Outcome(None, lambda: "\n\n".join(pages))
    width = max(map(len, rules))
    lines = (f"{rule.id:{width}}  {rule.severity:5}  {rule.summary}" for rule in rules.values())
    return Outcome(None, lambda: "\n".join(lines))
