"""A stand-in for DeepL and for OpenAI-compatible servers, on loopback."""

import json
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-Zq7stand9in4Key31x"


def shout(texts):
    """Upper case, outside tags and entities."""
    pattern = re.compile(r"(<[^>]*>|&\w+;)|[^<&]+")
    return [pattern.sub(lambda found: found[1] or found[0].upper(), text) for text in texts]


def apertium(texts):
    page = "".join(f"<p>{text}</p>\n" for text in texts)
    command = ["apertium", "-u", "-f", "html-noent", "eng-spa"]
    done = subprocess.run(command, input=page, capture_output=True, encoding="utf-8", check=True)
    return re.findall(r"<p>(.*?)</p>", done.stdout, re.DOTALL)


class MtServer(ThreadingHTTPServer):
    """`script` has a function for each of the next requests to translate, and `engine` the rest.

    Each is given the texts. It returns their translations, or a status and a body.
    """

    def __init__(self, engine=shout):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.engine, self.script = f"http://127.0.0.1:{self.server_port}", engine, []
        self.bodies, self.batches, self.glossaries, self.uploads = [], [], {}, []
        self.finish_reasons, self.takes_glossaries = [], True
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def sent(self):
        return [text for batch in self.batches for text in batch]

    def hang(self, texts):
        self.closing.wait()
        return texts

    def handle_error(self, *_):
        """A client that gave up has closed its end."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, {"glossaries": list(self.server.glossaries.values())})

    def do_DELETE(self):
        del self.server.glossaries[self.path.rpartition("/")[2]]
        self.reply(200, {})

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if (given := self.headers["Authorization"]).split()[-1] not in (KEY, "none"):
            return self.reply(403, {"message": f"Wrong key {given}"})
        if self.path.endswith("glossaries"):
            return self.add_glossary(body)
        is_chat = "messages" in body
        asked = json.loads(body["messages"][-1]["content"])["segments"] if is_chat else None
        texts = [each["text"] for each in asked] if is_chat else body["text"]
        server.bodies.append(body)
        server.batches.append(texts)
        answer = (server.script.pop(0) if server.script else server.engine)(texts)
        if isinstance(answer, tuple):
            return self.reply(*answer)
        if not is_chat:
            results = [{"text": text, "billed_characters": len(text)} for text in answer]
            return self.reply(200, {"translations": results})
        content = json.dumps({"segments": [{"id": n, "text": t} for n, t in enumerate(answer, 1)]})
        message = {"content": f"<think>{{Hm}}</think>Here:\n```json\n{content}\n```"}
        reason = server.finish_reasons.pop(0) if server.finish_reasons else "stop"
        return self.reply(200, {"choices": [{"message": message, "finish_reason": reason}]})

    def add_glossary(self, body):
        server = self.server
        if not server.takes_glossaries:
            return self.reply(400, {"message": "Unsupported pair of languages"})
        server.uploads.append(body)
        id_ = f"glossary-{len(server.uploads)}"
        facts = {"ready": True, "creation_time": "2026-01-01T00:00:00.000Z", "entry_count": 1}
        server.glossaries[id_] = server.last_glossary = body | facts | {"glossary_id": id_}
        return self.reply(201, server.glossaries[id_])

    def reply(self, status, body):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
