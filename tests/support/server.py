"""A real Hulldown server in a process of its own, and a lean client for it."""

import gzip
import http.client
import os
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from json import dumps
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlencode

ROOT = Path(__file__).resolve().parents[2]
CSRF_TOKEN = "b" * 32
# The server closes a connection that is idle for 120 s. A real browser then opens another.
_LONGEST_IDLE = 110
_NO_REAL_ALERTS = {"HULLDOWN_MAIL": "", "HULLDOWN_NOTIFY": ""}
_BOUNDARY = "between-the-parts"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
    return port


class Server:
    def __init__(
        self,
        environment: Mapping[str, str] | None = None,
        module: str = "hulldown",
        log: IO[bytes] | None = None,
        host: str = "127.0.0.1",
        root: Path = ROOT,
    ) -> None:
        self.port = free_port()
        self.environment = {**os.environ, **_NO_REAL_ALERTS, **(environment or {})}
        self.module, self.log, self.host, self.root = module, log, host, root

    def start(self) -> None:
        command = [sys.executable, "-m", self.module, "serve", "--no-browser", "--host", self.host]
        command += ["--port", str(self.port)]
        self.process = subprocess.Popen(
            command, cwd=self.root, env=self.environment, stdout=subprocess.PIPE, stderr=self.log, text=True
        )
        assert self.process.stdout
        self.greeting = ""
        for line in self.process.stdout:
            self.greeting += line
            if "Ctrl+C" in line:
                return
        raise RuntimeError("The server did not start.")

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode()


class UnexpectedReply(AssertionError):
    pass


class Browser:
    """One kept-alive connection. A reply with a status other than `expect` raises; `None` takes any."""

    def __init__(self, port: int, session: str = "") -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.session = session
        self.cookies = {"csrftoken": CSRF_TOKEN} | ({"sessionid": session} if session else {})
        self.compressed = False
        self._last_used = time.monotonic()

    def get(self, path: str, *, htmx: bool = False, expect: int | None = 200) -> Reply:
        return self._send("GET", path, None, {}, htmx, expect)

    def post(
        self, path: str, data: Any = (), *, json: Any = None, htmx: bool = False, expect: int | None = 200
    ) -> Reply:
        kind = "application/x-www-form-urlencoded" if json is None else "application/json"
        body = urlencode(data, doseq=True) if json is None else dumps(json)
        return self._send(
            "POST", path, body.encode(), {"Content-Type": kind, "X-CSRFToken": CSRF_TOKEN}, htmx, expect
        )

    def upload(self, path: str, field: str, name: str, content: bytes, *, expect: int | None = 302) -> Reply:
        head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{field}"; filename="{name}"\r\n\r\n'
        body = b"".join((head.encode(), content, f"\r\n--{_BOUNDARY}--\r\n".encode()))
        headers = {"Content-Type": f"multipart/form-data; boundary={_BOUNDARY}", "X-CSRFToken": CSRF_TOKEN}
        return self._send("POST", path, body, headers, False, expect)

    def _send(
        self,
        method: str,
        path: str,
        body: bytes | None,
        headers: dict[str, str],
        htmx: bool,
        expect: int | None,
    ) -> Reply:
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        if self.compressed:
            headers["Accept-Encoding"] = "gzip"
        if htmx:
            headers["HX-Request"] = "true"
        if time.monotonic() - self._last_used > _LONGEST_IDLE:
            self.connection.close()
        self._last_used = time.monotonic()
        try:
            self.connection.request(method, path, body, headers)
            response = self.connection.getresponse()
            content = response.read()
            is_packed = response.headers["Content-Encoding"] == "gzip"
            reply = Reply(
                response.status, response.headers, gzip.decompress(content) if is_packed else content
            )
        except (OSError, http.client.HTTPException):
            self.connection.close()
            raise
        if expect is not None and reply.status != expect:
            raise UnexpectedReply(f"{method} {path[:100]} gave {reply.status}: {reply.body[:300]!r}")
        return reply
