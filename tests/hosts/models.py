"""Stand-ins for the agents' models. Each makes the given tool calls, one a turn, and then ends."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Model(ThreadingHTTPServer):
    def __init__(self, calls, log):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.calls = calls
        self.log = log  # where the fake programs say that they ran
        self.outcomes = []
        self.conversation = ""
        self.endings = []  # the last message before each end of a turn

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"

    def next_call(self, has_tools, results, messages):
        """Notes the last call's result. Gives the next one's id, name and arguments, or None."""
        if not has_tools:
            return None
        for text in results[len(self.outcomes) :]:
            self.outcomes.append({"text": text, "ran": self.log.read_text().splitlines()})
            self.log.write_text("")
        self.conversation = json.dumps(messages)
        turn = len(self.outcomes)
        if turn == len(self.calls):
            self.endings.append(json.dumps(messages[-2:]))
            return None
        return (f"call_{turn:04}", *self.calls[turn])


def _text(content):
    if isinstance(content, str):
        return content
    return "".join(part.get("text", "") for part in content)


def _anthropic(model, request):
    results = []
    for message in request["messages"]:
        for block in message["content"]:
            if isinstance(block, dict) and block["type"] == "tool_result":
                results.append(_text(block.get("content", "")))
    start, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    call = model.next_call(request.get("tools"), results, request["messages"])
    if call:
        start = {"type": "tool_use", "id": call[0], "name": call[1], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[2])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"type": "message", "role": "assistant", "content": [], "usage": usage}
    message |= {"id": f"msg_{len(results)}_{len(model.endings)}", "model": request["model"]}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": start},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(model, request):
    items = request["input"]
    results = [_text(item["output"]) for item in items if "output" in item]
    call = model.next_call(request.get("tools"), results, items)
    content = [{"type": "output_text", "text": "done", "annotations": []}]
    item = {"type": "message", "role": "assistant", "content": content}
    if call and isinstance(call[2], str):
        item = {"type": "custom_tool_call", "call_id": call[0], "name": call[1], "input": call[2]}
    elif call:
        item = {"type": "function_call", "call_id": call[0], "name": call[1]}
        item["arguments"] = json.dumps(call[2])
    item |= {"id": f"item_{len(results)}_{len(model.endings)}", "status": "completed"}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    response = {"id": f"resp_{item['id']}", "object": "response", "model": request["model"]}
    completed = response | {"status": "completed", "output": [item], "usage": usage}
    return [
        {"type": "response.created", "response": response | {"output": []}},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": completed},
    ]


def _gemini(model, request):
    results = []
    for content in request["contents"]:
        for part in content["parts"]:
            if "functionResponse" in part:
                results.append(json.dumps(part["functionResponse"]["response"]))
    call = model.next_call(request.get("tools"), results, request["contents"])
    part = {"functionCall": {"name": call[1], "args": call[2]}} if call else {"text": "done"}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


_PROTOCOLS = {
    "/v1/messages": _anthropic,
    "/v1/responses": _responses,
    ":streamGenerateContent": _gemini,
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        protocols = [answer for ending, answer in _PROTOCOLS.items() if path.endswith(ending)]
        if not protocols:
            self.send_error(404)
            return
        events = protocols[0](self.server, request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass
