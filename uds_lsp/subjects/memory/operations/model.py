"""`uds-lsp model`: the embedding model that lets searches and merge suggestions go by meaning."""

import os
import re
from contextlib import suppress
from typing import Annotated

from msgspec import Struct

from uds_lsp.base.errors import UserError
from uds_lsp.index.operations import Arguments, Call, Outcome, argument, operation
from uds_lsp.index.search import model_choice
from uds_lsp.index.search.model_choice import DEFAULT_MODEL, VARIABLE
from uds_lsp.workspace import disk


class ModelName(Arguments, frozen=True):
    model: Annotated[
        str, argument("A model on the Hugging Face hub, or a folder that holds one.", positional=True)
    ] = DEFAULT_MODEL


class Chosen(Struct, frozen=True):
    folder: str | None
    multilingual: bool = False


@operation("Search by meaning too, with a model that this downloads if need be", command="model use")
def use(call: Call, asked: ModelName) -> Outcome[Chosen]:
    from uds_lsp.workspace.writes import replace_bytes

    folder = os.path.abspath(os.path.expanduser(asked.model))
    if not disk.isdir(folder):
        if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", asked.model):
            raise UserError(f"{asked.model} is no folder, nor a hub model's name such as {DEFAULT_MODEL}.")
        folder = _downloaded(asked.model)
    chosen = _tried(folder)
    try:
        replace_bytes(model_choice.choice_path(), os.fsencode(folder) + b"\n")
    except OSError as error:
        raise UserError(f"{model_choice.choice_path()} cannot be written: {error.strerror}.") from error
    return _outcome(chosen)


@operation("Say which model is in use, and try it", command="model show")
def show(call: Call, asked: Arguments) -> Outcome[Chosen]:
    folder = model_choice.chosen_model()
    return _outcome(_tried(folder) if folder else Chosen(None))


@operation("Search by words alone again", command="model off")
def off(call: Call, asked: Arguments) -> Outcome[Chosen]:
    with suppress(FileNotFoundError):
        os.unlink(model_choice.choice_path())
    return _outcome(Chosen(None))


def _tried(folder: str) -> Chosen:
    """Return a model's description once it has run, so that a broken one is never chosen."""
    model = model_choice.model_in(folder)
    _ = model.unrelated, model.faults  # Otherwise the first search would wait for these.
    return Chosen(folder, model.reads_chinese)


def _outcome(chosen: Chosen) -> Outcome[Chosen]:
    text = "Searches go by words alone."
    if chosen.folder:
        text = f"Searches go by meaning too, with the model in {chosen.folder}."
        text += "" if chosen.multilingual else " It reads no Chinese, so it gets English from a glossary."
    overridden = model_choice.chosen_model() != (chosen.folder or "")
    warnings = [f"uds-lsp: {VARIABLE} is set, and overrides this choice."] * overridden
    return Outcome(chosen, lambda: text, warnings=warnings)


def _downloaded(name: str) -> str:
    """Return the folder of a hub model, after fetching its weights and settings. It has no code."""
    try:
        from huggingface_hub import model_info, snapshot_download
    except ImportError as error:
        raise UserError(model_choice.NEEDS_EXTRA) from error
    try:
        offered = {one.rfilename for one in model_info(name).siblings or ()}
        weights = next((one for one in model_choice.WEIGHTS_FILES if one in offered), "")
        if not weights or model_choice.TOKENIZER_FILE not in offered:
            raise UserError(
                f"{name} does not offer both model.onnx and {model_choice.TOKENIZER_FILE}. "
                "Name a model that does, such as Xenova/all-MiniLM-L6-v2, or a folder."
            )
        settings = (model_choice.TOKENIZER_FILE, model_choice.POOLING_FILE, model_choice.PROMPTS_FILE)
        return str(snapshot_download(name, allow_patterns=[weights, f"{weights}_data", *settings]))
    except UserError:
        raise
    except Exception as error:  # The hub's client passes on those of its HTTP library.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise UserError(f"{name} could not be downloaded: {cause}.") from error
