"""A real LangChain agent, whose scripted model makes the tool calls on standard input."""

import asyncio
import importlib
import json
import sys

from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool

sys.path.insert(0, ".")
Guard = importlib.import_module("guard.langchain_wiring").Guard


class Scripted(GenericFakeChatModel):
    def bind_tools(self, *_, **__):
        return self


@tool
def shell(command: str) -> str:
    """Runs a command."""
    return "ran"


@tool
def write_file(file_path: str, content: str) -> str:
    """Writes a file."""
    return "ran"


def told(name, arguments, is_async):
    call = AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": "1"}])
    guard = Guard(approve=lambda request, _: "approved" in json.dumps(request.tool_call))
    model = Scripted(messages=iter([call, AIMessage("done")]))
    agent = create_agent(model, [shell, write_file], middleware=[guard])
    start = {"messages": [("user", "go")]}
    end = asyncio.run(agent.ainvoke(start)) if is_async else agent.invoke(start)
    return end["messages"][2].text


calls = json.load(sys.stdin)
json.dump([[told(*call, is_async) for call in calls] for is_async in (False, True)], sys.stdout)
