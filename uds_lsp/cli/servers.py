"""`uds-lsp mcp`, `serve` and `hook`, which start a front end and are no operations."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial

from uds_lsp.base.errors import UserError
from uds_lsp.engine.engine import Engine
from uds_lsp.workspace.roots import Root, has_sign, root_around, root_of
from uds_lsp.workspace.spelling import real_path


def _configure_mcp(parser: ArgumentParser, engine: Engine) -> None:
    _add_folder(parser)
    parser.add_argument(
        "--tools",
        action="append",
        metavar="GROUPS",
        help="Only these groups of tools, with commas between them: check, graph, translation, memory",
    )
    parser.set_defaults(run=partial(_run_mcp, engine))


def _configure_serve(parser: ArgumentParser, engine: Engine) -> None:
    _add_folder(parser)
    parser.add_argument(
        "--port", type=int, default=8737, metavar="N", help="0 takes any free one (default: 8737)"
    )
    parser.set_defaults(run=partial(_run_serve, engine))


def _configure_hook(parser: ArgumentParser, engine: Engine) -> None:
    """Leave the command as a line in the help. `main` runs it before any parser can refuse a call."""


def _add_folder(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        metavar="FOLDER",
        help="The project (default: the one around this folder)",
    )


def _root_named(folder: str) -> Root:
    if not os.path.isdir(folder):
        raise UserError(f"{folder} is not a folder.")
    return root_around(real_path(folder), real_path(os.getcwd()))


def _run_mcp(engine: Engine, arguments: Namespace) -> int:
    from uds_lsp.engine.live import LiveProject
    from uds_lsp.mcp.groups import groups_named

    groups = groups_named(arguments.tools)
    here = real_path(os.getcwd())
    around = root_of(here, here)
    is_certain = arguments.folder or (around.depth is None and has_sign(around.path))
    live = LiveProject(engine, _root_named(arguments.folder or ".")) if is_certain else None
    # The SDK is slow to import, and indexing goes on meanwhile.
    from uds_lsp.mcp.roots import Projects
    from uds_lsp.mcp.server import serve

    serve(Projects(engine, live), groups)
    return 0


def _run_serve(engine: Engine, arguments: Namespace) -> int:
    from uds_lsp.engine.live import LiveProject
    from uds_lsp.http.server import Server

    if not 0 <= arguments.port <= 65535:
        raise UserError("The port must be from 0 to 65535.")
    root = _root_named(arguments.folder or ".")
    with Server(arguments.port) as server:
        server.answer_from(LiveProject(engine, root))
        print(f"ENGRAM_URL={server.url}", flush=True)
        server.serve_forever()
    return 0


COMMANDS = {
    "hook": ("Answer one event of Claude Code, Cursor or Gemini CLI", _configure_hook),
    "mcp": ("Serve checks, the graph and the memory to an AI assistant over stdio", _configure_mcp),
    "serve": ("Answer impact queries over HTTP on loopback", _configure_serve),
}
