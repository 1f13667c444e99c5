from collections.abc import Iterator

from uds_lsp.base.wording import shorten
from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.loaders import KEYS, Tool, graded, named
from uds_lsp.subjects.skills.scope import skill_rule


@skill_rule("skill:mistyped-key", Severity.WARN)
def mistyped_key(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """A key of a skill's frontmatter is nearly one that tools read, so they ignore it.

    Any other unknown key is left alone. It is an error for `name` and `description`, and an info where no
    tool acts on the key. `tools`, which is an agent's word for `allowed-tools`, is an info outside Claude
    Code's folder.

    ```yaml
    disable-model-invocaton: true
    allowed_tools: Read
    ```

    **Fix.** Spells the key as tools do, which puts its value into effect (unsafe; manual for
    `allowed-tools` and `hooks`, which let a skill act without asking).
    """
    for field in skill.fields:
        if not field.meant:
            continue
        tools = KEYS[field.meant]
        grade = Severity.ERROR if len(tools) == len(Tool) else None if tools else Severity.INFO
        if field.key == "tools":
            grade = graded(file, Severity.WARN, *tools)
        message = (
            f"`{shorten(field.key)}` means nothing to {named(tools) or 'the Agent Skills specification'}. "
            f"Did you mean `{field.meant}`?"
        )
        safety = Safety.MANUAL if field.meant in ("allowed-tools", "hooks") else Safety.UNSAFE
        fix = Fix(
            f"Change to {field.meant}", safety, project.replacing(file.path, field.key_span, field.meant)
        )
        is_first = skill.field(field.meant) is field  # A second would make the key a duplicate.
        yield Finding(field.key_span, message, (fix,) if is_first else (), grade=grade)
