"""The threads that answer requests, each with room for the deepest page's calls.

Python keeps its calls in blocks of 16 KB, and older ones hand a block back to the system as soon as it
is empty. A template's loop on the edge of one then takes half as long again (CPython's gh-142183).
"""

from waitress.task import ThreadedTaskDispatcher

# A call with so many slots gets a block of 512 KB, and leaves nearly half of it for the calls that follow.
# Memory that is never touched costs nothing.
_SLOTS = 33_000


class RoomyThreads(ThreadedTaskDispatcher):
    def handler_thread(self, thread_no: int) -> None:
        super().handler_thread(thread_no)

    handler_thread.__code__ = handler_thread.__code__.replace(co_stacksize=_SLOTS)
