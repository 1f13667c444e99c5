"""`uds-lsp hook`. It has no parser of options, whose exit status 2 would block the assistant."""

import json
import os
import sys
from contextlib import suppress
from typing import Any, NoReturn

from uds_lsp.base.errors import UserError, log_failure
from uds_lsp.base.wording import printable

_CLIENTS = ("claude", "cursor", "gemini")
_USAGE = f"""usage: uds-lsp hook {"|".join(_CLIENTS)}

Answer one event of an AI assistant, as JSON from standard input to standard output.
The exit status is always 0. `uds-lsp setup` adds this command to a client's settings."""


def run_hook(words: list[str]) -> NoReturn:
    """Write one JSON object and exit with status 0, whatever happens."""
    try:
        if {"-h", "--help"} & set(words):
            print(_USAGE, flush=True)
        else:
            sys.stdout.buffer.write(f"{json.dumps(_answer(words))}\n".encode())
            sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(0)


def _answer(words: list[str]) -> dict[str, Any]:
    try:
        if not words or words[0] not in _CLIENTS or sys.stdin.isatty():
            raise UserError(_USAGE)
        data = sys.stdin.buffer.read()
        try:  # PowerShell may add a BOM or send UTF-16.
            sent = json.loads(data.decode(json.detect_encoding(data), errors="replace"), strict=False)
        except (ValueError, RecursionError) as error:
            raise UserError("The event is not JSON.") from error
        from uds_lsp.engine.hooks import answer

        return answer(words[0], sent)
    except UserError as error:
        with suppress(OSError):
            print(printable(f"uds-lsp: {error}"), file=sys.stderr)
    except Exception:
        with suppress(OSError):
            log_failure("the hook")
    return {}
