"""Which embedding model the user has chosen. It is a person's choice, and no project has a say in it."""

import os
from functools import lru_cache
from typing import TYPE_CHECKING

from uds_lsp.base.errors import UserError
from uds_lsp.workspace.disk import UnreadableError, read_text

if TYPE_CHECKING:
    from uds_lsp.index.search.model import Model

VARIABLE = "UDS_LSP_MODEL"  # A model's folder, or `off`. It overrides the saved choice.
DEFAULT_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
NEEDS_EXTRA = "A model needs the extra: pip install 'uds-lsp[semantic]'."
# The first of these that a model has is used. Quantized weights are a quarter of the size, and quicker.
WEIGHTS_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER_FILE, POOLING_FILE = "tokenizer.json", "1_Pooling/config.json"
PROMPTS_FILE = "config_sentence_transformers.json"


class ModelError(UserError):
    """The chosen model cannot be used."""


def choice_path() -> str:
    """Return the file in the user's configuration folder that names the model's folder."""
    import platformdirs

    return os.path.join(platformdirs.user_config_dir("uds-lsp", appauthor=False), "model")


def chosen_model() -> str:
    """Return the folder of the user's model, or "" if there is none."""
    if named := os.environ.get(VARIABLE):
        return "" if named.lower() == "off" else os.path.abspath(os.path.expanduser(named))
    try:
        return read_text(choice_path()).strip()
    except UnreadableError:
        return ""


def loaded_model() -> "Model | None":
    """Return the user's model, or None if there is none. Nothing is downloaded."""
    return model_in(folder) if (folder := chosen_model()) else None


@lru_cache(maxsize=1)
def model_in(folder: str) -> "Model":
    """Return the model in a folder, or raise a ModelError that says what is missing."""
    try:
        from uds_lsp.index.search.model import Model
    except ImportError as error:
        raise ModelError(NEEDS_EXTRA) from error
    return Model(folder)
