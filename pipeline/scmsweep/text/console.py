"""Progress and warnings, on stderr and in the run's log."""

import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from tqdm import tqdm

from scmsweep.text.escaping import for_terminal
from scmsweep.text.streams import remark

_SECONDS_BETWEEN_LINES = 10


class _Bar(tqdm):  # type: ignore[type-arg]
    # tqdm's own lock is for several processes, and from Python 3.14 it starts one more.
    _lock = threading.RLock()


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


@dataclass
class Console:
    quiet: bool = False
    said: list[str] = field(default_factory=list)
    log: Callable[[str], None] | None = None

    def say(self, line: str, *, log_only: bool = False) -> None:
        line = for_terminal(line)
        if self.log:
            self.log(line)
        else:
            self.said.append(line)
        if not (self.quiet or log_only):
            with _Bar.external_write_mode(sys.stderr):
                remark(line)

    def keep_log(self, log: Callable[[str], None]) -> None:
        """Send it what has been said so far, and all that follows."""
        self.log = log
        for line in self.said:
            log(line)


class Progress:
    """A bar on a terminal, and plain lines elsewhere. Tasks weigh as much as they should take."""

    def __init__(self, console: Console, tasks: int, seconds: float) -> None:
        self._console, self._tasks, self._total = console, tasks, seconds
        self._done, self._weight = 0, 0.0
        self._started = self._last_line = time.monotonic()
        self._bar = _Bar(
            total=1.0,
            disable=console.quiet or not (sys.stderr and sys.stderr.isatty()),
            bar_format="{percentage:3.0f}% {bar} {desc}",
            leave=False,
            dynamic_ncols=True,
        )

    def advance(self, seconds: float) -> None:
        self._done, self._weight = self._done + 1, self._weight + seconds
        self.refresh()

    def refresh(self) -> None:
        now, share = time.monotonic(), min(self._weight / self._total, 1.0)
        line = f"{self._done:,} of {self._tasks:,} tasks in {duration(now - self._started)}"
        if 0 < self._done < self._tasks:
            line += f", about {duration((now - self._started) * (1 - share) / share)} left"
        if not self._bar.disable:
            self._bar.set_description_str(line, refresh=False)
            self._bar.update(share - self._bar.n)
        if now - self._last_line >= _SECONDS_BETWEEN_LINES or self._done == self._tasks:
            self._last_line = now
            self._console.say(line, log_only=not self._bar.disable)

    def close(self) -> None:
        self._bar.close()
