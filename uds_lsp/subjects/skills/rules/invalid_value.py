from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Severity
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.loaders import KEYS, graded, named
from uds_lsp.subjects.skills.scope import skill_rule

_CHOICES = {
    "disable-model-invocation": ("true", "false"),
    "user-invocable": ("true", "false"),
    "context": ("fork", "inline"),
    "effort": ("low", "medium", "high", "xhigh", "max"),
    "shell": ("bash", "powershell"),
}
_LONGEST_COMPATIBILITY = 500


@skill_rule("skill:invalid-value", Severity.INFO)
def invalid_value(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """A known key of a skill has a value that tools refuse or ignore.

    These are a switch that is not `true` or `false`; an unknown `context`, `effort` or `shell`; `agent`
    without `context: fork`; switches that leave nobody able to run the skill; `metadata` that is not a map;
    and a `compatibility` that is not text of at most 500 characters. In the folder of a tool that reads
    the key it is a warning, or an error if that tool then skips the skill.
    """
    fields = {field.key: field for field in skill.fields}

    def minded(key: str, message: str, severity: Severity = Severity.WARN) -> Finding:
        return Finding(fields[key].span, message, grade=graded(file, severity, *KEYS[key]))

    for key, choices in _CHOICES.items():
        field = fields.get(key)
        if field is None or (key == "effort" and field.text.isdigit()):
            continue
        if (field.text or field.reads_as) and field.text.lower() not in choices:
            yield minded(key, f"To {named(KEYS[key])}, `{key}` is one of: {', '.join(choices)}.")
    if "agent" in fields and fields["agent"].text and skill.text("context") != "fork":
        yield minded("agent", "Claude Code ignores `agent` unless the skill has `context: fork`.")
    switches = [
        fields[key].text.lower() for key in ("disable-model-invocation", "user-invocable") if key in fields
    ]
    if switches == ["true", "false"]:
        message = "In Claude Code and Copilot, neither the user nor the model can run this skill."
        yield minded("user-invocable", message)
    if (field := fields.get("metadata")) and field.reads_as != "a map" and (field.text or field.reads_as):
        yield minded("metadata", "Codex skips a skill whose `metadata` is not a map.", Severity.ERROR)
    if (field := fields.get("compatibility")) and (
        field.reads_as or len(field.text) > _LONGEST_COMPATIBILITY
    ):
        message = (
            f"The Agent Skills specification wants text of at most {_LONGEST_COMPATIBILITY} characters here."
        )
        yield minded("compatibility", message)
