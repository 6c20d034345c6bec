"""A loopback server that speaks Ollama's protocol and gives scripted replies."""

import json
import threading
import zlib
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """A reply that goes wrong in one of Ollama's ways."""

    content: str = ""
    thinking: str = ""
    done_reason: str | None = "stop"  # None: the stream just ends.
    error: str = ""  # An error line under status 200, or the body of another status.
    status: int = 200
    prompt_tokens: int = 10
    hang_up: bool = False  # The connection drops in mid-reply.
    wait: threading.Event | None = None  # Nothing is sent until this is set.


class FakeOllama(ThreadingHTTPServer):
    """Replies come from `script()` in turn, then from `fallback(request)`.

    A reply is a dict (sent as JSON), a string, a Raw, or a function of the request giving one.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.models = {"tiny": model(10**9), "large": model(8 * 10**9, context=131072)}
        self.models["medium"] = model(3 * 10**9)
        self.replies = deque()
        self.fallback = lambda request: Raw(status=500, error="no reply was scripted")
        self.requests = []  # Those that generate text, each with its "path" and "headers".

    def script(self, *replies):
        self.replies.extend(replies)

    def prompts(self):
        return [prompt_of(request) for request in self.requests]

    def handle_error(self, request, client_address):
        """Clients that cancel leave broken pipes behind."""


def model(parameters, context=8192, capabilities=("completion",), family="llama", **more):
    facts = {"general.parameter_count": parameters, f"{family}.context_length": context}
    return {
        "model_info": facts,
        "capabilities": capabilities,
        "details": {"family": family},
        **more,
    }


def prompt_of(request):
    turns = [message["content"] for message in request.get("messages", [])]
    return "\n".join(turns or [request["system"], request["prompt"]])


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        self.send(200, {"models": [{"name": n, **m} for n, m in self.server.models.items()]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        name = request["model"]
        if self.path == "/api/pull":
            self.server.models[name] = model(4 * 10**9)
            steps = [{"status": "pulling", "total": 9}, {"total": 9, "completed": 9}]
            self.send(200, *steps, {"status": "success"})
        elif name not in self.server.models:
            self.send(404, {"error": f"model '{name}' not found"})
        elif self.path == "/api/show":
            self.send(200, self.server.models[name])
        elif self.path == "/api/embed":
            size = self.server.models[name]["size"]
            self.send(200, {"embeddings": [bag_of_words(name, t, size) for t in request["input"]]})
        else:
            self.generate(request | {"path": self.path, "headers": dict(self.headers)})

    def generate(self, request):
        self.server.requests.append(request)
        reply = self.server.replies.popleft() if self.server.replies else self.server.fallback
        reply = reply(request) if callable(reply) else reply
        if not isinstance(reply, Raw):
            reply = Raw(reply if isinstance(reply, str) else json.dumps(reply))
        if reply.wait:
            reply.wait.wait(30)
        if reply.status != 200:
            return self.send(reply.status, {"error": reply.error})
        pieces = [reply.content[i : i + 16] for i in range(0, len(reply.content), 16)] or [""]
        parts = [
            {"message": {"content": piece, "thinking": reply.thinking}}
            if self.path == "/api/chat"
            else {"response": piece}
            for piece in pieces
        ]
        if reply.error:
            parts.append({"error": reply.error})
        elif reply.done_reason and not reply.hang_up:
            end = {"done_reason": reply.done_reason, "prompt_eval_count": reply.prompt_tokens}
            parts.append({"done": True, **end})
        return self.send(200, *parts, missing=100 * reply.hang_up)

    def send(self, status, *parts, missing=0):
        body = "".join(json.dumps(part) + "\n" for part in parts).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body) + missing))
        self.end_headers()
        self.wfile.write(body)


def bag_of_words(name, text, size):
    vector = [0.0] * size
    for word in text.lower().split():
        vector[zlib.crc32(f"{name} {word}".encode()) % size] += 1
    return vector
