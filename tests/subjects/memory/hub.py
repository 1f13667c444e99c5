"""A model hub on this machine, with one model."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

_COMMIT = "c" * 40


@contextmanager
def hub(model, files):
    """Yield the hub's address, and a set that gains the name of each file that is fetched."""
    fetched = set()
    tree = [
        {"type": "file", "path": name, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
        for name, data in files.items()
    ]
    about = {"id": model, "sha": _COMMIT, "siblings": [{"rfilename": name} for name in files]}

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self._headers()

        def do_GET(self):
            name, body = self._headers()
            fetched.update([name] * (name in files))
            self.wfile.write(body)

        def _headers(self):
            path = unquote(urlsplit(self.path).path)
            name = path.removeprefix(f"/{model}/resolve/{_COMMIT}/")
            body = files.get(name, b"")
            if path.startswith(f"/api/models/{model}"):
                body = json.dumps(tree if "/tree/" in path else about).encode()
            self.send_response(200 if body else 404)
            self.send_header("X-Repo-Commit", _COMMIT)
            self.send_header("ETag", hashlib.sha1(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return name, body

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", fetched
        finally:
            server.shutdown()
