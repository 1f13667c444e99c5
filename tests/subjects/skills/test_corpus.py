"""A real repository of skills that does not follow UDS. The figures are facts about the archive."""

from collections import Counter

import pytest

pytestmark = pytest.mark.corpus


def test_ecc_has_its_true_faults_and_no_error_for_typography_or_hand_made_copies(corpus):
    tree = corpus("ecc")
    found = tree.findings("--select", "skill yaml link adopter canonical:description-must-be-ascii")
    errors = Counter(one["rule"] for one in found if one["severity"] == "error")
    assert errors.keys() == {"yaml:invalid", "canonical:description-must-be-ascii", "skill:description"}
    assert (errors["yaml:invalid"], errors["canonical:description-must-be-ascii"]) == (18, 3)
    warnings = [one for one in found if one["severity"] == "warn"]
    assert {one["rule"] for one in warnings} == {"link:broken", "link:broken-anchor"}
    dead = [one for one in warnings if one["rule"] == "link:broken"]
    assert len(dead) > 130
    assert not [one for one in dead if ((tree.root / one["file"]).parent / tree.text_of(one)).exists()]
