"""Today's date, which `UDS_LSP_TODAY` can fix so that a run gives the same result on any day."""

import os
from typing import TYPE_CHECKING

from uds_lsp.base.errors import UserError

if TYPE_CHECKING:
    from datetime import date

FIXED_DAY = "UDS_LSP_TODAY"


def today() -> "date":
    from datetime import date  # Most commands need no date.

    fixed = os.environ.get(FIXED_DAY)
    try:
        return date.fromisoformat(fixed) if fixed else date.today()
    except ValueError as error:
        raise UserError(f"{FIXED_DAY} must be a date, written YYYY-MM-DD.") from error
