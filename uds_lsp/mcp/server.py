"""The MCP server, whose tools are made from the operations."""

from collections.abc import Sequence
from typing import Any

import anyio
import msgspec
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from uds_lsp import __version__
from uds_lsp.base.errors import UserError, log_failure
from uds_lsp.base.wording import did_you_mean
from uds_lsp.engine.live import LiveProject
from uds_lsp.engine.parameters import read_arguments
from uds_lsp.index.operations import Caller, Operation
from uds_lsp.mcp.capping import capped
from uds_lsp.mcp.groups import group_of
from uds_lsp.mcp.guidance import PROMPTS, instructions_for
from uds_lsp.mcp.roots import Projects
from uds_lsp.mcp.tools import described


def serve(projects: Projects, groups: Sequence[str]) -> None:
    """Serve some groups of tools until the client closes standard input."""

    tools = {
        one.tool: one for one in projects.engine.operations() if one.tool and group_of(one.tool) in groups
    }

    async def list_tools(_: Any, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(described, tools.values())))

    async def call_tool(
        context: Any, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name not in tools:
            raise MCPError(
                types.INVALID_PARAMS, f"There is no tool `{params.name}`.{did_you_mean(params.name, tools)}"
            )
        try:
            live = await projects.for_call(context, params)
        except UserError as error:
            return _failure(str(error))
        if isinstance(live, types.InputRequiredResult):
            return live
        # In a thread, so that pings are answered meanwhile. A cancelled write still runs to its end.
        return await anyio.to_thread.run_sync(_called, live, tools[params.name], params.arguments or {})

    server: Server[Any] = Server(
        "uds-lsp",
        version=__version__,
        instructions=instructions_for(groups),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=_list_prompts if "memory" in groups else None,
        on_get_prompt=_get_prompt if "memory" in groups else None,
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)


def _called(live: LiveProject, operation: Operation, arguments: dict[str, Any]) -> types.CallToolResult:
    try:
        asked = read_arguments(operation, Caller.SERVICE, arguments)
        result = capped(live.run(operation, asked), whole_texts=operation.whole_texts)
    except UserError as error:
        return _failure(str(error)[:2000])
    except Exception:
        log_failure(operation.tool)
        return _failure("Internal error. See the server's log.")
    text = msgspec.json.encode(result).decode()
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=result)


def _failure(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)


async def _list_prompts(_: Any, params: object) -> types.ListPromptsResult:
    prompts = [
        types.Prompt(name=name, title=one.title, description=one.description) for name, one in PROMPTS.items()
    ]
    return types.ListPromptsResult(prompts=prompts)


async def _get_prompt(_: Any, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    if (prompt := PROMPTS.get(params.name)) is None:
        raise MCPError(types.INVALID_PARAMS, f"The prompts are {' and '.join(PROMPTS)}.")
    message = types.PromptMessage(role="user", content=types.TextContent(text=prompt.text))
    return types.GetPromptResult(description=prompt.description, messages=[message])
