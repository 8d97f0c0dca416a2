from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.urls import resolve

from hulldown.core import right_of_way
from hulldown.core.workload import waiting_for_a_process

ORDER, POLL, PAGE = "/maps/play/seat/order/", "/maps/play/seat/poll/", "/rulings/"


@pytest.fixture
def send(rf):
    """Sends a request whose view runs until it is told to end. Gives the event of its starting, and that."""
    endings = []

    def view(request):
        middleware.process_view(request)
        request.started.set()
        request.ending.wait()

    def send(path):
        request = rf.get(path)
        request.resolver_match, request.started, request.ending = resolve(path), Event(), Event()
        endings.append(request.ending)
        pool.submit(middleware, request)
        return request

    middleware = right_of_way.RightOfWay(view)
    with ThreadPoolExecutor(5) as pool:
        yield send
        for ending in endings:
            ending.set()


def test_an_order_passes_pages_and_no_page_starts_during_it(send, monkeypatch):
    monkeypatch.setattr(right_of_way, "LONGEST_WAIT_SECONDS", 60)
    first = send(PAGE)
    assert first.started.wait(30)
    second, order, poll = send(PAGE), send(ORDER), send(POLL)
    assert order.started.wait(30) and poll.started.wait(30)
    first.ending.set()
    assert not second.started.wait(0.1)
    order.ending.set()
    assert second.started.wait(30)


def test_a_request_that_waits_for_another_process_gives_up_its_turn(send, monkeypatch):
    monkeypatch.setattr(right_of_way, "LONGEST_WAIT_SECONDS", 60)
    first = send(PAGE)
    assert first.started.wait(30)
    with waiting_for_a_process(first):
        assert send(PAGE).started.wait(30)


def test_a_request_that_never_ends_holds_nobody_up_for_long(send):
    assert all(send(path).started.wait(30) for path in (ORDER, PAGE, PAGE))
