"""The web server, and the addresses by which people reach it."""

import errno
import ipaddress
import os
import socket
import sys
from importlib import import_module
from typing import Any

import ifaddr
from django.conf import settings
from waitress.server import create_server

from hulldown.datafolder import UnusableSetting
from hulldown.hosting import garbage, keep_alive, oversized
from hulldown.hosting.threads import RoomyThreads

MOST_CONNECTIONS = 800
# For the database, the workers and files on their way out.
_OTHER_OPEN_FILES = 100
# Enough that a command seldom queues behind slow pages or waiting writers.
THREADS = 16
# A request gives up the interpreter at every query. By default it then waits 5 ms behind any heavy page.
# Much less than this, and a busy server spends its time on switching.
SWITCH_SECONDS = 0.0005


class _Channel(oversized.Channel):
    task_class = keep_alive.Task


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, backlog=1024, dualstack_ipv6=both)
    except OverflowError:
        raise UnusableSetting(f"There is no port {port}; choose one from 1 to 65535.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UnusableSetting(
                f"Port {port} is in use, perhaps by Hulldown already; stop that, or add --port {port + 1}."
            ) from None
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise UnusableSetting(f"Cannot listen on {host} port {port}: {cause}.") from None


def web_server(application: Any, listener: socket.socket) -> Any:
    _keep_pauses_short()
    behind_proxy: dict[str, Any] = {
        "trusted_proxy": os.environ.get("HULLDOWN_PROXY", "127.0.0.1"),
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
    connections = min(MOST_CONNECTIONS, (_allow_open_files() - _OTHER_OPEN_FILES) * 2 // 3)
    # Where connections are scarce, a browser's idle ones must make way for other browsers.
    scarce: dict[str, Any] = {"channel_timeout": 2, "cleanup_interval": 1}
    server: Any = create_server(
        application,
        sockets=[listener],
        # Ours are started below.
        threads=0,
        connection_limit=connections,
        asyncore_use_poll=True,
        max_request_body_size=oversized.MAX_REQUEST_BYTES,
        **(scarce if connections < MOST_CONNECTIONS // 2 else {}),
        **(behind_proxy if settings.PUBLIC_URL else {}),
    )
    server.channel_class, server.task_dispatcher = _Channel, RoomyThreads()
    server.task_dispatcher.set_thread_count(THREADS)
    return server


def _allow_open_files() -> int:
    """Raises this process's limit, which is only 256 on macOS, and returns it."""
    wanted = 2 * MOST_CONNECTIONS + _OTHER_OPEN_FILES
    if sys.platform == "win32":
        return wanted
    import resource

    now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
    if 0 <= now < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
    return allowed


def _keep_pauses_short() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    import_module(settings.ROOT_URLCONF)
    garbage.collect_less()


def local_address(listener: socket.socket) -> str:
    """Where a browser on this computer finds the server."""
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = "127.0.0.1" if host == "0.0.0.0" or socket.has_dualstack_ipv6() else "::1"
    return _address(host, port)


def is_shared(listener: socket.socket) -> bool:
    return not ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def network_addresses(listener: socket.socket) -> list[str]:
    """Where phones on the same network find the server, likeliest first."""
    host, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(host).is_unspecified:
        return [_address(host, port)]
    own = {
        ipaddress.ip_address(ip.ip) for a in ifaddr.get_adapters() for ip in a.ips if isinstance(ip.ip, str)
    }
    usable = [str(ip) for ip in own if not ip.is_loopback and not ip.is_link_local]
    # Home routers hand out 192.168 addresses; 172 ones are mostly containers' bridges.
    usable.sort(key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172."), ip))
    return [_address(ip, port) for ip in usable or [socket.gethostname()]]


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
