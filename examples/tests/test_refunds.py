from src.refunds import on_cancelling


def test_a_day_ahead_is_free():
    """SPEC-004:AC-1"""
    assert on_cancelling(4000, hours_ahead=24) == 4000


def test_later_costs_a_fee():
    """SPEC-004:AC-2"""
    assert on_cancelling(4000, hours_ahead=3) == 3600
