"""Requests that a job of this process is about to send, so that no other pays for them too."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_claimed: set[tuple[int, str]] = set()
_lock = threading.Lock()


@contextmanager
def claiming(project_id: int, keys: Iterable[str]) -> Iterator[list[str]]:
    """Yield those of the keys that no other job holds, and hold them meanwhile."""
    with _lock:
        mine = [key for key in keys if (project_id, key) not in _claimed]
        _claimed.update((project_id, key) for key in mine)
    try:
        yield mine
    finally:
        with _lock:
            _claimed.difference_update((project_id, key) for key in mine)
