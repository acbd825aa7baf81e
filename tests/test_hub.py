"""The model hub's faults, against a mock on this machine."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from paraext.encoders.hub import MODULES, POOLING, TOKENIZER

FILES = TOKENIZER, "model.onnx", POOLING
PROGRAM = f"""
from paraext.encoders.hub import locate
print((locate("some/model")[0] / {POOLING!r}).is_file())
"""


@pytest.fixture
def locate(tmp_path):
    """Give a function that looks for the model, while a mock meets some requests with faults."""
    faults = {}

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.partition("/resolve/main/")[2]
            usual = 200 if name in FILES else 404
            status = faults[name].pop() if faults.get(name) else usual
            self.send_response(status)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", hashlib.sha256(name.encode()).hexdigest())
            self.send_header("Content-Length", "2")
            self.send_header("Retry-After", "0")
            if status == 404 and name != MODULES:  # A mirror gives no reason.
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"{}")

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {
        "HF_HOME": str(tmp_path),
        "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
    }
    environment |= {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}

    def run(new_faults):
        faults.clear()
        faults.update(new_faults)
        command = sys.executable, "-c", PROGRAM
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    yield run
    server.shutdown()
    server.server_close()


def test_too_many_requests_are_tried_again(locate):
    assert locate({TOKENIZER: [429, 429], POOLING: [429]}).stdout == "True\n"


def test_a_refused_file_is_an_error_and_is_not_remembered_as_missing(locate):
    refused = locate({POOLING: [403] * 9})
    assert not refused.stdout and "cannot be downloaded" in refused.stderr
    assert locate({}).stdout == "True\n"
