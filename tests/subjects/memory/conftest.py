import pytest

from tests.subjects.memory.store import TODAY


@pytest.fixture(autouse=True)
def _fixed_day(monkeypatch):
    monkeypatch.setenv("UDS_LSP_TODAY", TODAY.isoformat())
