"""Arguments past the limit."""

from tests.harness.services import assistant


async def test_a_text_past_the_limit_is_refused_before_it_is_read(tree):
    async with assistant(tree) as call:
        for given in ({"insight": "a: " * 4_000_000}, {"insight": "x", "tags": ["many"] * 30_000}):
            assert "limit of 100,000 characters" in await call.refused(
                "memory_record", category="pitfall", **given
            )
    assert tree.snapshot() == {}
