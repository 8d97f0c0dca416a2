"""Keeps a connection open after a reply that has no body, such as a poll's "nothing new".

Waitress would close it for want of a length, and a phone would then wait for a new one before every poll.
"""

from typing import Any

from waitress.task import WSGITask


class Task(WSGITask):
    channel: Any
    request: Any

    def set_close_on_finish(self) -> None:
        server = self.channel.server
        # Past half of the connections, the rest are kept for other requests.
        is_crowded = len(server.active_channels) > server.adj.connection_limit // 2
        if self.has_body or self.version != "1.1" or self.request.connection_close or is_crowded:
            super().set_close_on_finish()
