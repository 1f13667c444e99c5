"""An ONNX embedding model, and how close it finds texts. Only the extra `semantic` can import this."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from uds_lsp.base.lazy import cached_property
from uds_lsp.base.turns import checkpoint
from uds_lsp.index.cache_folders import short_name
from uds_lsp.index.search.databases import database_name, with_database
from uds_lsp.index.search.model_choice import (
    POOLING_FILE,
    PROMPTS_FILE,
    TOKENIZER_FILE,
    WEIGHTS_FILES,
    ModelError,
)
from uds_lsp.index.search.question import in_english
from uds_lsp.index.search.symptoms import KnownFaults, Vectors, known_faults
from uds_lsp.index.search.words import is_unspaced
from uds_lsp.index.versions import digest, joint_digest
from uds_lsp.workspace.disk import signature_from

_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)"
_MAX_TOKENS, _MAX_CHARACTERS, _SAVED_EVERY, _ROWS_AT_ONCE = 256, 2000, 64, 512
_ALL_ALIKE = 0.98
_CHINESE = "连线逾时后请检查资料库的错误讯息"
# Each model has its own range of cosines. These texts on unrelated matters show where "unrelated" lies.
_BACKGROUND = (
    "Give every chart a title and label its axes",
    "The installer asks for a licence key on the first start",
    "Keep the menu to seven entries or fewer",
    "A compiler turns source text into machine instructions",
    "Publish SPF and DKIM records for the domain that sends email",
    "Polling the GPS all the time drains the battery",
    "Write the meeting notes on the same day",
    "A shader runs once for each pixel",
    "Sensors need calibrating after a change of temperature",
    "Estimates should name their assumptions",
    "The audio mixer clips above full scale",
    "A pull request is easier to review when it is small",
    "圖示要附上文字說明",
    "培训新人时先讲整体架构",
    "遊戲的碰撞偵測可以用包圍盒",
    "产品手册每季度修订一次",
)


class Model:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        paths = (os.path.join(folder, name) for name in WEIGHTS_FILES)
        self._weights = next(filter(os.path.isfile, paths), "")
        if not self._weights or not os.path.isfile(os.path.join(folder, TOKENIZER_FILE)):
            raise ModelError(
                f"{folder} holds no model: that takes model.onnx and {TOKENIZER_FILE}. "
                "Choose one with `uds-lsp model use`."
            )
        try:
            self._tokenizer = Tokenizer.from_file(os.path.join(folder, TOKENIZER_FILE)).compile()
            self._first_token = bool(self._settings(POOLING_FILE).get("pooling_mode_cls_token"))
            prompts = self._settings(PROMPTS_FILE).get("prompts") or {}
            self._asking = str(prompts.get("query", ""))
            self._telling = str(prompts.get("document") or prompts.get("passage", ""))
            options = onnxruntime.SessionOptions()
            options.log_severity_level = 4
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            onnxruntime.disable_telemetry_events()
            self._session = onnxruntime.InferenceSession(self._weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a base class for its errors.
            raise self._unusable(error) from error
        weights = os.path.realpath(self._weights)
        content = joint_digest(weights, {weights: signature_from(weights, os.stat(weights))})
        self._version = short_name(f"{content} {self._first_token}")

    @cached_property
    def reads_chinese(self) -> bool:
        """Whether the tokenizer knows Chinese. A model that does not is given the glossary's English."""
        unknown = set(self._tokens("\U00013000")) - set(self._tokens(""))
        return sum(token in unknown for token in self._tokens(_CHINESE)) < 3

    @cached_property
    def _background(self) -> Vectors:
        texts = [text for text in _BACKGROUND if text.isascii() or self.reads_chinese]
        return self._vectors(database_name("", "background"), [self._telling + text for text in texts])

    @cached_property
    def unrelated(self) -> float:
        """The usual cosine of two texts that have nothing to do with each other."""
        table = self._background @ self._background.T
        cosine = float(table[~np.eye(len(table), dtype=bool)].mean())
        if not cosine < _ALL_ALIKE:
            raise ModelError(f"The model in {self.folder} does not tell one text from another.")
        return cosine

    @cached_property
    def faults(self) -> KnownFaults:
        """The well-known faults. Embedding them takes many seconds, but only once for each model."""
        causes, symptoms = known_faults()
        return KnownFaults(
            self._vectors(database_name("", "causes"), [self._telling + text for text in causes]),
            self._vectors(database_name("", "symptoms"), [self._asking + text for text in symptoms]),
        )

    def closeness(
        self, collection: str, questions: Sequence[str], gists: Mapping[int, Sequence[str]], *, symptoms: bool
    ) -> dict[int, float]:
        """Return how close each record is to the nearest question: 0 if unrelated, and 1 if the same.

        With `symptoms`, a record gets more on top if a question tells a symptom of the fault that it states.
        """
        texts = [self._telling + self._readable(text)[0] for own in gists.values() for text in own]
        known, asked = self._vectors(collection, texts), list(map(self._asked, questions))

        def nearest(others: Vectors) -> Vectors:
            each = [(others @ vector - usual) * scale for vector, usual, scale in asked]
            return np.array(each, np.float32).max(axis=0).clip(0).astype(np.float32)

        rows, best = iter(range(len(texts))), nearest(known).tolist()
        places = [[next(rows) for _ in own] for own in gists.values()]
        each = ([best[row] for row in own] for own in places)
        found = np.array([(max(own) + sum(own) / len(own)) / 2 for own in each])
        if symptoms:
            fullest = known[[max(own, key=lambda row: len(texts[row])) for own in places]]
            found += self.faults.explained(fullest, nearest(self.faults.symptoms), self.unrelated)
        return dict(zip(gists, found.tolist(), strict=True))

    def _asked(self, question: str) -> tuple[Vectors, float, float]:
        """Return a question's vector, its cosine with unrelated texts, and what more than that is worth."""
        text, conveyed = self._readable(question)
        vector = self._embedded(self._asking + text)
        # Some questions are a little close to everything.
        usual = max(self.unrelated, float((self._background @ vector).mean()))
        return vector, usual, conveyed**0.5 / (1 - self.unrelated)

    def alike(
        self, collection: str, texts: Sequence[str], above: float, start: int = 0
    ) -> Iterator[tuple[int, int, float]]:
        """Yield the places and similarity of each text from `start` on and each earlier one that is like it.

        The similarity is 0 for unrelated texts and 1 for equal ones.
        """
        readable = [self._readable(text) for text in texts]
        vectors = self._vectors(collection, [self._telling + text for text, _ in readable])
        conveyed = np.array([share for _, share in readable], np.float32)
        for first in range(start, len(texts), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            table = (vectors[rows] @ vectors.T - self.unrelated) / (1 - self.unrelated)
            table *= np.minimum.outer(conveyed[rows], conveyed)
            for row, column in np.argwhere(np.tril(table, first - 1) > above).tolist():
                yield first + row, column, min(1.0, float(table[row, column]))

    def _readable(self, text: str) -> tuple[str, float]:
        """Return a text as the model can read it, and the share of it that this conveys."""
        text = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        if text.isascii() or self.reads_chinese or not any(map(is_unspaced, text)):
            return text, float(any(map(str.isalnum, text)))
        return in_english(text)

    def _vectors(self, collection: str, texts: Sequence[str]) -> Vectors:
        """Return a row for each text. Only those that the collection's cache lacks are embedded."""
        return with_database(f"{collection}-{self._version}", _SCHEMA, partial(self._kept, texts))

    def _kept(self, texts: Sequence[str], database: sqlite3.Connection) -> Vectors:
        digests = [digest(text.encode()) for text in texts]
        known = dict(database.execute("SELECT digest, vector FROM vectors"))
        missing = list(
            {mark: text for mark, text in zip(digests, texts, strict=True) if mark not in known}.items()
        )
        unused = known.keys() - set(digests) if missing else set()
        for first in range(0, len(missing), _SAVED_EVERY):  # A run that is stopped keeps what it has done.
            batch = missing[first : first + _SAVED_EVERY]
            fresh = {mark: self._embedded(text).tobytes() for mark, text in batch}
            database.execute("BEGIN IMMEDIATE")
            database.executemany("REPLACE INTO vectors VALUES (?, ?)", fresh.items())
            database.executemany("DELETE FROM vectors WHERE digest = ?", ([mark] for mark in unused))
            database.execute("COMMIT")
            known, unused = known | fresh, set()
            checkpoint()
        return np.frombuffer(b"".join(known[mark] for mark in digests), np.float32).reshape(len(texts), -1)

    def _embedded(self, text: str) -> Vectors:
        """Return a text's unit vector. In a batch, a quantized model's would depend on the other texts."""
        tokens = self._tokens(text)
        ids = np.array([tokens[:-1][: _MAX_TOKENS - 1] + tokens[-1:]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        try:
            fed = {one.name: inputs[one.name] for one in self._session.get_inputs()}
            names = [one.name for one in self._session.get_outputs()]
            wanted = "sentence_embedding" if "sentence_embedding" in names else names[0]
            output = self._session.run([wanted], fed)[0][0]
        except Exception as error:
            raise self._unusable(error) from error
        pooled = output if output.ndim == 1 else output[0] if self._first_token else output.mean(axis=0)
        vector: Vectors = (pooled / (np.linalg.norm(pooled) or 1)).astype(np.float32)
        return vector

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, padding=None, truncation=None).ids)

    def _settings(self, name: str) -> Any:
        if not os.path.isfile(path := os.path.join(self.folder, name)):
            return {}
        with open(path, "rb") as file:
            return json.load(file)

    def _unusable(self, error: Exception) -> ModelError:
        cause = " ".join(str(error).split())[:200].rstrip(".")
        return ModelError(f"The model in {self.folder} cannot be run: {cause}.")
