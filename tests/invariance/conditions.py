"""What may stand between the suite and a server, or slow it down, without changing what the server does."""

import itertools
import json
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.planted.harness import Response, error, result
from tests.ports import free_port

NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/log;
events {{}}
http {{
  access_log off;
  client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
  uwsgi_temp_path {folder}; scgi_temp_path {folder};
  limit_req_zone $binary_remote_addr zone=requests:1m rate=100r/s;
  limit_conn_zone $binary_remote_addr zone=connections:1m;
  server {{
    listen 127.0.0.1:{port};
    location / {{ proxy_pass http://{upstream}; proxy_http_version 1.1; proxy_set_header Host $http_host; {limits} }}
  }}
}}
"""


def latency(server):
    server.on_http_request()(lambda: time.sleep(0.05))


def cold_start(server):
    """The first use of each method, tool, prompt and resource is slow."""
    warm = set()

    @server.on_request("tools/call", "tools/list", "prompts/get", "resources/read")
    def _(request):
        key = (request.method, str(request.name))
        if key not in warm:
            warm.add(key)
            time.sleep(2.5 if len(warm) < 6 else 0)


class Bucket:
    def __init__(self, rate, burst):
        self.rate, self.burst, self.tokens, self.filled = rate, burst, burst, time.monotonic()
        self.lock = threading.Lock()

    def is_empty(self):
        with self.lock:
            now = time.monotonic()
            self.tokens, self.filled = min(self.burst, self.tokens + (now - self.filled) * self.rate), now
            self.tokens -= (enough := self.tokens >= 1)
            return not enough


def rate_limit_by_status(server):
    bucket = Bucket(60, 20)
    server.on_http_request()(lambda: Response(429, {}, b"Later") if bucket.is_empty() else None)


def rate_limit_as_forbidden(server):
    bucket = Bucket(60, 20)
    body = json.dumps({"message": "Kontingent verbraucht"}).encode()
    server.on_http_request()(lambda: Response(403, {}, body) if bucket.is_empty() else None)


def rate_limit_as_error(server):
    bucket, numbers = Bucket(60, 20), itertools.count()

    @server.on_request()
    def _(request):
        if "id" in request and request.method and bucket.is_empty():
            return error(-32000, f"Doucement (#{next(numbers)})")


def rate_limit_as_tool_result(server):
    bucket = Bucket(20, 10)
    refusal = {"content": [{"type": "text", "text": "Out of credits for now"}], "isError": True}
    server.on_request("tools/call")(lambda request: result(refusal) if "id" in request and bucket.is_empty() else None)


def connection_limit(server):
    """As nginx counts them: requests that are being answered, open streams included."""
    slots = threading.Semaphore(4)

    def releasing(events):
        try:
            yield from events
        finally:
            slots.release()

    server.on_http_request()(lambda http: None if slots.acquire(blocking=False) else Response(503))

    @server.on_http_response()
    def _(response):
        if response.events:
            response.events = releasing(response.events)
        else:
            slots.release()


def expiring_sessions(server):
    uses = {}

    @server.on_http_request()
    def _(http):
        if session := http.headers.get("mcp-session-id"):
            uses[session] = uses.get(session, 0) + 1
            return Response(404) if uses[session] > 60 else None


@contextmanager
def behind_nginx(url, limits=""):
    program = shutil.which("nginx") or pytest.skip("nginx is not installed")
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "nginx.conf")
        config.write_text(NGINX.format(folder=folder, port=port, upstream=urlsplit(url).netloc, limits=limits))
        with subprocess.Popen([program, "-c", config, "-e", f"{folder}/log"]) as nginx:
            try:
                while not Path(folder, "pid").exists():
                    assert nginx.poll() is None, Path(folder, "log").read_text()
                    time.sleep(0.02)
                yield f"http://127.0.0.1:{port}{urlsplit(url).path}"
            finally:
                nginx.terminate()
