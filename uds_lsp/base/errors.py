"""What goes wrong: a request that we refuse, or a fault of our own."""

import sys

from uds_lsp.base.wording import printable


class UserError(Exception):
    """A request that cannot be carried out. Every front end shows its message as it is."""


class NotFoundError(UserError):
    """A name that the caller gave means nothing in the project, or several things."""


def log_failure(what: str) -> None:
    """Write the exception being handled to standard error, which editors keep as the server's log."""
    import traceback

    print(printable(f"uds-lsp: internal error in {what}\n{traceback.format_exc()}"), file=sys.stderr)


def failure_message(what: str, where: str, error: Exception) -> str:
    """Return a sentence for the user about the exception being handled, and log it if the fault is ours.

    The sentence leaves out `where`, so that one fault in many files is told once.
    """
    if isinstance(error, UserError):
        return str(error)
    log_failure(f"{what} on {where}")
    return f"Results are incomplete: {what} failed with {type(error).__name__}. This is a fault in uds-lsp."
