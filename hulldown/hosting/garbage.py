"""Makes Python's garbage collections rare and short.

A full one takes a tenth of a second. In the server that stops every request, and in a worker that is in the
middle of a write it stops everybody else's writes.
"""

import gc

# A request makes thousands of objects that are gone when it ends, and need no looking through.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def collect_less() -> None:
    """Call it once the program's own code is loaded, which is then never looked through again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
