"""Reports in an editor that a server cannot ask to open a file, and life beside marksman."""

import pytest

from tests.editors.driver import installed
from tests.editors.helix import Helix
from tests.editors.scenario import DECISION, DEPENDANTS, DRIFTED_VARIANT, SKILL, SPEC, SUCCESSOR

pytestmark = pytest.mark.editor


def test_reports_open_in_a_buffer_that_is_never_stale(project, launch):
    helix = launch(Helix).start()
    for minutes in ("four", "five"):
        project.write(SKILL, project.read(SKILL).replace("four", minutes))
        helix.open(DRIFTED_VARIANT, before="1.0.0")
        helix.sees("a major version behind")
        helix.act("Show what changed")
        helix.sees("Opened in a new buffer: skills/tea/SKILL.md has changed since 2026-01-10")
        helix.type("gp")
        helix.sees("-Steep for three minutes.", f"+Steep for {minutes} minutes.")
        assert "[+]" not in helix.status()

    helix.open(SPEC)
    helix.act("Show the impact of SPEC-001")
    helix.sees("SPEC-001 reaches 3 nodes")
    helix.type("gn")
    helix.sees("impacted by DEC-001", "implemented by src/brew.py:brew")


@pytest.fixture
def with_marksman(project, launch):
    project.add("""
        == .marksman.toml
        == notes.md
        # Notes

        茶 🍵 [[guide]] [[SPEC-001]]

        [[SPEC-001-brewing]] [[SPEC-404]]

        [[]]
        == guide.md
        # Guide
        """)
    helix = launch(Helix)
    (helix.bin / "marksman").symlink_to(installed("bin/marksman"))
    helix.environment |= {
        "CONDA_PREFIX": str(installed("")),
        "DOTNET_ROOT": str(installed("lib/dotnet")),
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    }
    return helix


def test_marksman_works_beside_us(with_marksman):
    helix = with_marksman.start()
    helix.open("notes.md", before="uide")
    helix.sees("Link to non-existent document 'SPEC-001'")
    assert "document 'SPEC-001-brewing'" not in helix.view()  # The file's whole name suits both servers.
    helix.definition("guide.md")
    helix.open("notes.md", before="PEC-001")
    helix.definition(SPEC)

    helix.jump("notes.md", 7, "[[")
    helix.type("i")
    helix.press("C-x")
    helix.sees("DEC-001", "Guide")  # One menu, with an id of ours and a title of marksman's.
    helix.leave_insert_mode()

    helix.open("notes.md", before="PEC-001")
    helix.rename("SPEC-007")
    helix.saved("notes.md", "[[guide]] [[SPEC-007]]\n\n[[SPEC-007-brewing]]")


def test_marksman_can_be_kept_out_of_the_buffer(with_marksman):
    quiet = '{ name = "marksman", except-features = ["diagnostics"] }'
    helix = with_marksman.start(lambda languages: languages.replace('"marksman"', quiet))
    helix.open("notes.md")
    helix.sees("No document declares SPEC-404")
    # The picker lists them all the same, which tells when marksman has spoken.
    helix.type(" d")
    helix.sees("severity")
    helix.until(lambda: "Marksman" in helix.view(), lambda: helix.press("C-c", "Space", "d"), every=1)
    helix.press("C-c")
    helix.until(lambda: "severity" not in helix.view())
    assert "Link to non-existent" not in helix.view()
    assert "# Notes" in helix.view()


def test_superseding_names_the_new_file_and_loads_the_dependants(project, launch):
    project.add(DEPENDANTS)
    helix = launch(Helix).start()
    helix.open(DECISION)
    helix.until(lambda: helix.shows_diagnostic("No document declares"))
    helix.act("Supersede DEC-001")
    helix.sees(f"Created {SUCCESSOR}. Review 3 dependants")
    helix.type(" b")
    helix.sees("dependants.txt", SUCCESSOR)
