from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import OF_THE_FILE, Finding, Severity
from uds_lsp.subjects.skills.facts import SkillFacts
from uds_lsp.subjects.skills.loaders import Tool, graded
from uds_lsp.subjects.skills.scope import skill_rule


@skill_rule("skill:description-tag", Severity.INFO)
def description_tag(project: Project, file: File, skill: SkillFacts) -> Iterator[Finding]:
    """A skill's description holds something in angle brackets.

    Copilot deletes everything from a `<` to the next `>`, and claude.ai refuses the upload of a skill
    with a tag in its description. It is a warning in Copilot's folder.

    ```yaml
    description: Use for IRecipient<TMessage> handlers
    ```
    """
    if skill.tag:
        message = (
            "Copilot deletes this from the description, and claude.ai refuses a skill whose description "
            "holds a tag. Say it without angle brackets."
        )
        yield Finding(skill.tag, message, grade=graded(file, Severity.WARN, Tool.COPILOT), fault=OF_THE_FILE)
