"""The same work in each editor. What is typed and saved after a move shows where the cursor landed."""

import pytest

from tests.editors.helix import Helix
from tests.editors.neovim import Neovim
from tests.editors.scenario import BARE_VARIANT, CODE, DECISION, DRAFT, MEMORY, SPEC, STANDARD
from tests.editors.vscode import VSCode
from tests.editors.zed import Zed


@pytest.fixture(
    params=[
        pytest.param(Neovim, marks=pytest.mark.editor, id="neovim"),
        pytest.param(Helix, marks=pytest.mark.editor, id="helix"),
        pytest.param(VSCode, marks=pytest.mark.editor, id="vscode"),
        pytest.param(Zed, marks=pytest.mark.zed, id="zed"),
    ]
)
def user(request, project, launch):
    project.add(MEMORY)
    return launch(request.param).start()


def test_the_main_job(user):
    user.open(STANDARD)
    user.until(lambda: user.shows_diagnostic("must be in English"))
    user.next_diagnostic()
    user.insert("@")
    user.saved(STANDARD, '"Water @軟水"')

    user.open(BARE_VARIANT)
    user.until(lambda: user.shows_diagnostic("This variant lacks"))
    user.act("Add source frontmatter")
    user.saved(BARE_VARIANT, "source: ../../../../skills/tea/SKILL.md\n")
    assert "description: 泡一壺好茶 🍵\n" in user.tree.read(BARE_VARIANT)
    user.until(lambda: not user.shows_diagnostic("This variant lacks"))

    user.open(DRAFT, before="]")
    user.complete("SP", "SPEC-001")
    user.saved(DRAFT, 'impacts: ["茶杯茶碗 🍵🍵", SPEC-001]')

    user.open(DECISION, before="PEC-001")
    user.references(SPEC, DECISION, DRAFT, CODE)

    user.open(CODE, before="PEC-001")
    user.definition(SPEC)
    user.insert("X")
    user.saved(SPEC, "id: XSPEC-001,")


def test_edits_across_files(user):
    user.open("skills/pour/SKILL.md", before="—")
    user.until(lambda: user.shows_diagnostic("must be ASCII"))
    user.fix_all()
    user.saved("skills/pour/SKILL.md", "description: Pours tea - slowly...\n")

    user.open(CODE, before="turn 3")
    user.act("Useful: MEM-2026-0001")
    user.saved(".memory/pitfall.yaml", "useful: 1")

    user.open(DECISION, before="PEC-404")
    user.until(lambda: user.shows_diagnostic("SPEC-404"))
    user.act("Create SPEC-404")
    user.shows_new_file("docs/specs/SPEC-404.md")
    user.saved("docs/specs/SPEC-404.md", "id: SPEC-404")

    user.open(DECISION, before="PEC-001")
    user.rename("SPEC-007")
    user.saved("docs/specs/SPEC-007-brewing.md", '"沖泡 🍵🍵 Brewing", id: SPEC-007,')
    user.saved(DECISION, "🍵 [[SPEC-007]] 與")
    user.saved(CODE, "🍵 implements SPEC-007\n")
    assert not (user.tree.root / SPEC).exists()
