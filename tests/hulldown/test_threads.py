import sys
from queue import Queue
from types import SimpleNamespace

import pytest

from hulldown.hosting import serving

resource = pytest.importorskip("resource")


def loop_at_every_depth(depth):
    for _ in range(500):
        (lambda: None)()
    if depth:
        loop_at_every_depth(depth - 1)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux counts for one thread")
def test_a_deep_loop_asks_the_system_for_no_memory(monkeypatch):
    """Each call over the edge of a block would touch a fresh page: 500 for each edge."""
    monkeypatch.setattr(serving, "_keep_pauses_short", lambda: None)
    touched = Queue()

    def service():
        before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
        loop_at_every_depth(800)
        touched.put(resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before)

    server = serving.web_server(lambda *_: [], serving.listen("127.0.0.1", 0))
    server.add_task(SimpleNamespace(service=service))
    try:
        assert touched.get(timeout=30) < 250
    finally:
        server.task_dispatcher.shutdown()
        server.close()
