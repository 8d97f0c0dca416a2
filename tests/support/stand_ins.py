"""A mail server and a channel on this computer, which accept, fail or hang as a test tells them."""

import asyncio
import json
import threading
from contextlib import suppress
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.server import free_port

SECRET = "s3cret-of-the-host"


class MailStandIn:
    """`replies` maps MAIL, RCPT or DATA to the line to answer with, or to "hang"."""

    def __init__(self, **options):
        self.received, self.passwords, self.replies = [], [], {}
        self.port = free_port()
        self.url = f"smtp://club@example.org:{SECRET}@127.0.0.1:{self.port}"
        self._controller = Controller(
            self,
            hostname="127.0.0.1",
            port=self.port,
            server_hostname="stand-in",
            authenticator=self._authenticate,
            auth_require_tls=False,
            **options,
        )

    def _authenticate(self, server, session, envelope, mechanism, given):
        self.passwords.append(given.password.decode())
        return AuthResult(success=given.password.decode() == SECRET, handled=False)

    async def _reply(self, step):
        if self.replies.get(step) == "hang":
            await asyncio.sleep(3600)
        return self.replies.get(step, "250 OK")

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return await self._reply("MAIL")

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return await self._reply("RCPT")

    async def handle_DATA(self, server, session, envelope):
        if self.replies.get("DATA") in (None, "hang"):
            self.received.append(
                (envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default))
            )
        return await self._reply("DATA")

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *exception):
        self._controller.stop()


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        channel = self.server
        channel.received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["message"])
        if channel.reply == "hang":
            channel.closing.wait()
        elif channel.reply == "trickle":
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                while not channel.closing.wait(0.1):
                    self.wfile.write(b"x")
        elif channel.reply != "break off":
            self.send_response(channel.reply)
            for name, value in {**channel.reply_headers, "Content-Length": len(self.path)}.items():
                self.send_header(name, value)
            self.end_headers()
            # As real services do, it repeats the secret address.
            self.wfile.write(self.path.encode())

    def log_message(self, *arguments):
        pass


class ChannelStandIn(ThreadingHTTPServer):
    """`reply` is a status, "hang", "trickle" or "break off"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Hook)
        self.received, self.reply, self.reply_headers = [], 200, {}
        self.closing = threading.Event()
        self.url = f"json://127.0.0.1:{self.server_port}/{SECRET}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()
