"""Which project a call is about, where the client's roots decide it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext

from uds_lsp.base.errors import UserError
from uds_lsp.engine.engine import Engine
from uds_lsp.engine.live import LiveProject
from uds_lsp.workspace.roots import Root, has_sign, holds_home, root_around
from uds_lsp.workspace.spelling import real_path

_KEY = "roots"
_FIRST_WITHOUT_REQUESTS = "2026-07-28"  # From this version on, a server asks through its result.
_PATIENCE_SECONDS = 10


class Projects:
    """The project that was named or that the server started in, or else those of the client's roots."""

    def __init__(self, engine: Engine, certain: LiveProject | None) -> None:
        self.engine = engine
        self._certain = certain
        self._opened: dict[Root, LiveProject] = {}

    async def for_call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> LiveProject | types.InputRequiredResult:
        """Return the project, or the result that asks for the roots. They may change, so each call asks."""
        if self._certain:
            return self._certain
        roots: object = None
        capabilities = context.session.client_capabilities
        if capabilities and capabilities.roots is not None:
            if context.protocol_version < _FIRST_WITHOUT_REQUESTS:
                with suppress(MCPError, ValueError):  # A client that fails to list them has none.
                    roots = await context.session.send_request(
                        types.ListRootsRequest(), types.ListRootsResult, _PATIENCE_SECONDS
                    )
            elif params.request_state != _KEY:
                return types.InputRequiredResult(
                    input_requests={_KEY: types.ListRootsRequest()}, request_state=_KEY
                )
            else:
                roots = (params.input_responses or {}).get(_KEY)
        root = _best_of([*_folders(roots), real_path(os.getcwd())])
        if root not in self._opened:
            self._opened[root] = LiveProject(self.engine, root)
        return self._opened[root]


def _folders(roots: object) -> Iterator[str]:
    for root in roots.roots if isinstance(roots, types.ListRootsResult) else ():
        parts = urlsplit(str(root.uri))
        if parts.netloc in ("", "localhost") and os.path.isdir(path := url2pathname(parts.path)):
            yield real_path(path)


def _best_of(folders: list[str]) -> Root:
    """Return the first folder's project that shows a sign of being one, or else the first folder."""
    roots = [root_around(folder, folder) for folder in folders if not holds_home(folder)]
    if not roots:
        raise UserError(
            "The server started outside any project, and the client names none as a root. "
            "Open the project in the client, or start the server as `uds-lsp mcp FOLDER`."
        )
    return next((root for root in roots if has_sign(root.path)), roots[0])
