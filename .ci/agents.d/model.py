"""A model that follows a script, in the four protocols that the agents speak."""

import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass
class Call:
    tool: str
    arguments: Json


Step = Call | str


def messages(step: Step, n: int) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{n}", "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    if isinstance(step, Call):
        block: Json = {"type": "tool_use", "id": f"toolu_{n}", "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    reason = "tool_use" if isinstance(step, Call) else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def responses(step: Step, n: int) -> Iterator[Json]:
    if isinstance(step, Call):
        item: Json = {"type": "function_call", "call_id": f"call_{n}", "name": step.tool, "arguments": json.dumps(step.arguments)}
    else:
        item = {"type": "message", "id": f"msg_{n}", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    yield {"type": "response.created", "response": {"id": f"resp_{n}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{n}"}}


def chat(step: Step, n: int) -> Iterator[Json]:
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        delta: Json = {"tool_calls": [{"index": 0, "id": f"call_{n}", "type": "function", "function": function}]}
    else:
        delta = {"content": step}
    chunk = {"id": f"chat_{n}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    yield chunk | {"choices": [{"index": 0, "delta": {"role": "assistant"} | delta, "finish_reason": None}]}
    reason = "tool_calls" if isinstance(step, Call) else "stop"
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage}


def gemini(step: Step, n: int) -> Iterator[Json]:
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if isinstance(step, Call) else {"text": step}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


PROTOCOLS = {"/messages": messages, "/responses": responses, "/chat/completions": chat, ":streamGenerateContent": gemini}


class Model(ThreadingHTTPServer):
    """Takes the next step for each request that offers tools. The others, such as for a title, get a word."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.script: list[Step] = []
        self.requests: list[str] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_step(self, body: str) -> Step:
        if not json.loads(body).get("tools"):
            return "Work"
        self.requests.append(body)
        return self.script[len(self.requests) - 1] if len(self.requests) <= len(self.script) else "Nothing more."


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        protocol = next((speak for end, speak in PROTOCOLS.items() if self.path.split("?")[0].endswith(end)), None)
        if protocol is None:
            return self.send_error(404)
        events = protocol(self.server.next_step(body), len(self.server.requests))
        text = "".join((f"event: {one['type']}\n" if "type" in one else "") + f"data: {json.dumps(one)}\n\n" for one in events)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write((text + ("data: [DONE]\n\n" if protocol is chat else "")).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass
