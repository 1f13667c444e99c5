from types import SimpleNamespace as Route

from src.search import Planner


def test_the_quickest_route_wins():
    """SPEC-001:AC-1"""
    slow, quick = Route(changes=0, minutes=95), Route(changes=1, minutes=80)
    assert Planner().quickest([slow, quick]) is quick
