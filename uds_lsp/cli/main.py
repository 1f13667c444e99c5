"""`uds-lsp`: the language server, or one of the commands."""

import gc
import os
import re
import sys
from typing import NoReturn

from uds_lsp.base.errors import UserError
from uds_lsp.base.wording import printable


def main() -> NoReturn:
    words = sys.argv[1:]
    if re.fullmatch(r"(?: --stdio| --clientProcessId(?:[= ]\S*)?)*", "".join(f" {word}" for word in words)):
        from uds_lsp.lsp.start import serve_stdio

        serve_stdio()
    gc.disable()  # Until the index is built: imports make nothing to collect.
    if words[0] == "hook":
        from uds_lsp.cli.hook import run_hook

        run_hook(words[1:])
    for stream in (sys.stdout, sys.stderr):  # Chinese text must survive a pipe on any system.
        # Windows would also turn the CRLF in a diff into CR CR LF.
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    from uds_lsp.cli.commands import run

    try:
        status = run(words)
        sys.stdout.flush()
    except UserError as error:
        print(printable(f"uds-lsp: {error}"), file=sys.stderr)
        status = 2
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        status = 141
    sys.stderr.flush()
    os._exit(status)  # Freeing a large index object by object would only make the user wait.
