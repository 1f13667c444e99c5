"""Search and merge suggestions with a real model. A model that cannot be had fails these tests."""

import os
from pathlib import Path

import pytest

from tests.subjects.assistants.clients import Claude
from tests.subjects.memory.hub import hub
from tests.subjects.memory.store import ADD, entry, fill, found, mem, surfaced

pytestmark = pytest.mark.model
MODEL = "Xenova/all-MiniLM-L6-v2"
HUB_CACHE = os.environ.get("HF_HOME") or os.path.expanduser("~/.cache/huggingface")


@pytest.fixture
def store(tree, tmp_path, monkeypatch):
    monkeypatch.delenv("UDS_LSP_MODEL")
    monkeypatch.setenv("HF_HOME", HUB_CACHE)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return fill(
        tree,
        entry(1, insight="Thumbnails should be generated ahead of time"),
        entry(2, insight="Close the connection pool before forking"),
        entry(3, insight="Doctors must approve every prescription"),
    )


def test_a_model_finds_what_shares_no_word(store, monkeypatch):
    question = "who signs off on medication for a patient"
    store.write("docs/SPEC-001.md", "# Refunds\nA buyer gets their purchase reimbursed within a fortnight.\n")
    store.write("docs/SPEC-002.md", "# Avatars\nMembers may upload a portrait.\n")
    assert found(store, question) == []
    store.run("model", "use", MODEL, status=0)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert found(store, question) == surfaced(store, "--task", question) == [3]
    assert found(store, "關閉連線池") == [2]
    assert found(store, "my printer is not working") == found(store, "今天晚餐吃什麼") == []
    assert [one["id"] for one in store.json("search", "getting my money back")["artifacts"]] == ["SPEC-001"]
    added = store.json(*ADD, "All prescriptions need a doctor's approval")
    assert added["near_duplicate"]["id"] == mem(3)
    assert [(one["keep"], one["merge"]) for one in store.json("memory", "review")["merge"]] == [
        (mem(3), mem(4))
    ]
    store.run("model", "off", status=0)
    assert (found(store, question), store.json("memory", "review")["merge"]) == ([], [])


def test_a_symptom_finds_the_lesson_that_states_its_cause(store):
    fill(
        store,
        entry(1, insight="Sorting without a comparator goes by text"),
        entry(2, insight="A WHERE condition on the right-hand table makes a LEFT JOIN an inner join"),
    )
    question = "Customers who bought nothing are no longer in the report"
    assert found(store, question) == []
    store.run("model", "use", MODEL, status=0)
    assert found(store, question) == [2]
    assert Claude(store).prompt(question) == ""


def test_with_no_name_it_fetches_the_default_and_only_what_it_needs(store, tmp_path, monkeypatch):
    store.run("model", "use", MODEL, status=0)
    small = Path(store.json("model", "show")["folder"])
    needed = {
        "onnx/model.onnx": (small / "onnx/model_quantized.onnx").read_bytes(),
        "tokenizer.json": (small / "tokenizer.json").read_bytes(),
        "1_Pooling/config.json": b'{"pooling_mode_cls_token": false}',
        "config_sentence_transformers.json": b'{"prompts": {"query": "", "document": ""}}',
    }
    others = dict.fromkeys(["model.safetensors", "onnx/model_quint8_avx2.onnx", "modeling.py"], b"unwanted")
    with hub("ibm-granite/granite-embedding-97m-multilingual-r2", needed | others) as (address, fetched):
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        assert "granite-embedding-97m" in store.run("model", "use", status=0).stdout
    assert fetched == set(needed)
    assert found(store, "who signs off on medication for a patient") == [3]


def test_only_the_user_chooses_a_model_and_only_one_that_runs(store):
    store.write(".uds/lsp.yaml", f"model: {MODEL}\nmemory:\n  model: {MODEL}\n")
    store.write("broken/model.onnx", "no weights")
    store.write("broken/tokenizer.json", "{}")
    assert "cannot be run" in store.run("model", "use", "broken", status=2).stderr
    assert store.json("model", "show")["folder"] is None
