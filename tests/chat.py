"""A loopback stand-in for a language model's server, which can be made to misbehave."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.standin import Reply

#: The stand-in's whole understanding of character.
CUES = {"whistled": "con+", "sulked": "tem-"}


def sentences(body):
    lines = re.findall(r"^(\d+)\. (.*)", body["messages"][-1]["content"], re.M)
    return {int(number): sentence for number, sentence in lines}


def is_probe(body):
    return sentences(body)[1].startswith("the the the")


def error(status, message="No.", **headers):
    return Reply(json.dumps({"error": {"message": message}}), status, headers)


class Chat:
    """`fault` gets each request's body, and may return a `Reply` to give instead of the answer."""

    def __init__(self):
        self.fault = lambda body: None
        self.context = 4096
        self.model = "stand-in"
        self.bodies, self.headers, self.times = [], [], []
        self.most_at_once = self._at_once = 0
        self._lock = threading.Lock()
        chat = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                found = self.path == "/v1/chat/completions"
                reply = chat._reply(body, self.headers) if found else error(404)
                self.send_response(reply.status)
                for name, value in {"Content-Type": "application/json", **reply.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.body.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def passages(self):
        return [body["messages"][-1]["content"] for body in self.bodies if not is_probe(body)]

    def completion(self, body, content, finish_reason="stop", **message):
        tokens = min(sum(len(one["content"]) for one in body["messages"]) // 4, self.context)
        choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
        whole = {"model": self.model, "choices": [choice], "usage": {"prompt_tokens": tokens}}
        return Reply(json.dumps(whole))

    def coded(self, body, codes):
        statements = [
            {"sentence": number, "kind": "h", "strength": 2, "facets": facets}
            for number, facets in codes.items()
        ]
        return self.completion(body, json.dumps({"statements": statements}))

    def _reply(self, body, headers):
        with self._lock:
            self.bodies.append(body)
            self.headers.append({name.lower(): value for name, value in headers.items()})
            self.times.append(time.monotonic())
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            cued = {
                number: facets
                for number, sentence in sentences(body).items()
                if (facets := [code for cue, code in CUES.items() if cue in sentence])
            }
            return self.fault(body) or self.coded(body, cued)
        finally:
            with self._lock:
                self._at_once -= 1
