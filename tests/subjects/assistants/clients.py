"""The three clients, each sending events in the shape of its published reference."""

import json


class Client:
    """Each step returns the context that the assistant got from all of the step's events."""

    def __init__(self, tree, conversation="c1"):
        self.tree, self.conversation = tree, conversation

    def send(self, event, **fields):
        sent = json.dumps(self.common() | {"hook_event_name": event} | fields).encode()
        done = self.tree.run("hook", self.name, input=sent, status=0, cwd="..")
        assert done.stderr == ""
        return self.context(event, json.loads(done.stdout))

    def common(self):
        return {"session_id": self.conversation, "transcript_path": "/none.jsonl", "cwd": str(self.tree.root)}

    def context(self, event, answer):
        if not answer:
            return ""
        assert event != "BeforeTool"
        text = answer["hookSpecificOutput"]["additionalContext"]
        assert answer == {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
        return text

    def change(self, name, old, new):
        self.tree.write(name, self.tree.read(name).replace(old, new) if old else new)

    def edit_input(self, name, old, new):
        given = {"old_string": old, "new_string": new} if old else {"content": new}
        return {"file_path": str(self.tree.root / name)} | given


class Claude(Client):
    name = "claude"

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)

    def command(self, line, output="", status=0):
        tool = {"tool_name": "Bash", "tool_input": {"command": line}, "tool_use_id": "t"}
        if status:
            return self.send(
                "PostToolUseFailure", **tool, error=f"Exit code {status}\n{output}", is_interrupt=False
            )
        return self.send(
            "PostToolUse", **tool, tool_response={"stdout": output, "stderr": "", "interrupted": False}
        )

    def edit(self, name, old, new):
        tool = {"tool_name": "Edit" if old else "Write", "tool_input": self.edit_input(name, old, new)}
        before = self.send("PreToolUse", **tool)
        self.change(name, old, new)
        return before + self.send("PostToolUse", **tool, tool_response={"success": True})


class Gemini(Client):
    name = "gemini"

    def prompt(self, text):
        return self.send("BeforeAgent", prompt=text)

    def command(self, line, output="", status=0):
        text = (
            f"Output: {output or '(empty)'}\n"
            + f"Exit Code: {status}\n" * bool(status)
            + "Process Group PGID: 7"
        )
        response = {"llmContent": text, "returnDisplay": output}
        return self.send(
            "AfterTool", tool_name="run_shell_command", tool_input={"command": line}, tool_response=response
        )

    def edit(self, name, old, new):
        tool = {
            "tool_name": "replace" if old else "write_file",
            "tool_input": self.edit_input(name, old, new),
        }
        self.change(name, old, new)
        return self.send("AfterTool", **tool, tool_response={"llmContent": "Done", "returnDisplay": {}})


class Cursor(Client):
    name = "cursor"

    def common(self):
        return {
            "conversation_id": self.conversation,
            "generation_id": "g",
            "workspace_roots": [str(self.tree.root)],
        }

    def context(self, event, answer):
        if event != "postToolUse":
            assert answer == ({"continue": True} if event == "beforeSubmitPrompt" else {})
        else:
            assert answer.keys() <= {"additional_context"}
        return answer.get("additional_context", "")

    def next_tool(self):
        return self.send("postToolUse", tool_name="Grep", tool_input={"pattern": "x"}, tool_output="{}")

    def prompt(self, text):
        return self.send("beforeSubmitPrompt", prompt=text, attachments=[]) + self.next_tool()

    def command(self, line, output="", status=0):
        tool = {"tool_name": "Shell", "tool_input": {"command": line}}
        if status:
            return (
                self.send("postToolUseFailure", **tool, error_message=output, failure_type="error")
                + self.next_tool()
            )
        return self.send("postToolUse", **tool, tool_output=json.dumps({"exitCode": 0, "stdout": output}))

    def edit(self, name, old, new):
        self.change(name, old, new)
        self.send(
            "afterFileEdit",
            file_path=str(self.tree.root / name),
            edits=[{"old_string": old, "new_string": new}],
        )
        return self.send(
            "postToolUse", tool_name="Write", tool_input=self.edit_input(name, old, new), tool_output="{}"
        )
