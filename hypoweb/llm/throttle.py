"""How many calls may be in flight to an endpoint, among all the jobs of this process."""

import threading
from collections import deque
from functools import cache


class Throttle:
    """Halves under rate limiting and grows back by one for each full round of successes."""

    def __init__(self, ceiling: int) -> None:
        self.ceiling = ceiling
        self.limit = float(ceiling)
        self._in_flight = 0
        self._paused_until = self._halved_at = float("-inf")
        self._waiting: deque[object] = deque()
        self._lock = threading.Lock()

    def acquire(self, job: object, now: float) -> bool:
        """Take a place if one is free. Jobs take turns, so a long one cannot starve another."""
        with self._lock:
            if job not in self._waiting:
                self._waiting.append(job)
            full = self._in_flight >= int(self.limit)
            if full or now < self._paused_until or self._waiting[0] is not job:
                return False
            self._waiting.popleft()
            self._in_flight += 1
            return True

    def stop_waiting(self, job: object) -> None:
        with self._lock:
            if job in self._waiting:
                self._waiting.remove(job)

    def release(self, places: int = 1) -> None:
        with self._lock:
            self._in_flight -= places

    def speed_up(self) -> None:
        with self._lock:
            self.limit = min(self.ceiling, self.limit + 1 / self.limit)

    def slow_down(self, *, sent_at: float, now: float, pause_seconds: float) -> None:
        with self._lock:
            self._paused_until = max(self._paused_until, now + pause_seconds)
            # Calls sent before the last halving say nothing about the present limit.
            if sent_at >= self._halved_at:
                self.limit, self._halved_at = max(1.0, self.limit / 2), now


_making = threading.Lock()


def throttle_for(endpoint_id: int, ceiling: int) -> Throttle:
    with _making:
        return _shared(endpoint_id, ceiling)


@cache
def _shared(endpoint_id: int, ceiling: int) -> Throttle:
    return Throttle(ceiling)
