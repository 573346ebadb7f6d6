"""Progress and warnings, on stderr and in the run's log."""

import shutil
import sys
import textwrap
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from scmsweep.text.escaping import for_terminal
from scmsweep.text.streams import SILENCE, remark

LONGEST_SILENCE = 3.5  # seconds. A late tick or a busy interpreter must not take it past 5.
_TICK = 0.25
_WIDEST_PROSE = 100


@cache
def _bar_class() -> Any:
    """Only a bar on a terminal pays for importing tqdm."""
    from tqdm import tqdm

    # tqdm's own lock is for several processes, and from Python 3.14 it starts one more.
    return type("Bar", (tqdm,), {"_lock": threading.RLock()})


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def wrapped(lines: Iterable[str]) -> list[str]:
    """Sentences broken at spaces, if stdout is a terminal. Indented lines, of tables, stay."""
    if not (sys.stdout and sys.stdout.isatty()):
        return list(lines)
    width = min(shutil.get_terminal_size().columns, _WIDEST_PROSE)
    wrap = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False).wrap
    return [
        piece
        for line in map(for_terminal, lines)
        for piece in (wrap(line) if line[:1].strip() else [line])
    ]


@contextmanager
def _ticking(tick: Callable[[], None]) -> Iterator[None]:
    done = threading.Event()

    def again_and_again() -> None:
        while not done.wait(_TICK):
            tick()

    ticker = threading.Thread(target=again_and_again, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()


@dataclass
class Console:
    quiet: bool = False
    said: list[str] = field(default_factory=list)
    log: Callable[[str], None] | None = None
    tasks_compile: bool = False  # their pace then says nothing of the time that is left

    def say(self, line: str, *, log_only: bool = False) -> None:
        line = for_terminal(line)
        if self.log:
            self.log(line)
        else:
            self.said.append(line)
        if not (self.quiet or log_only):
            has_bars = _bar_class.cache_info().currsize
            with _bar_class().external_write_mode(sys.stderr) if has_bars else nullcontext():
                remark(line)

    @contextmanager
    def waiting(self, doing: str, *, later: float = 0.0) -> Iterator[None]:
        """Break each long silence with a line. A wait around others speaks a little `later`."""
        started = time.monotonic()

        def tick() -> None:
            now = time.monotonic()
            if not self.quiet and now - max(started, SILENCE.since) >= LONGEST_SILENCE + later:
                self.say(f"still {doing}, after {duration(now - started)}")

        with _ticking(tick):
            yield

    def keep_log(self, log: Callable[[str], None]) -> None:
        """Send it what has been said so far, and all that follows."""
        self.log = log
        for line in self.said:
            log(line)


class Progress:
    """A bar on a terminal, and plain lines elsewhere. Tasks weigh as much as they should take.

    `news` is asked for a few words to add, such as the best result so far.
    """

    def __init__(
        self, console: Console, tasks: int, seconds: float, news: Callable[[], str] = str
    ) -> None:
        self._console, self._tasks, self._total, self._news = console, tasks, seconds, news
        self._done, self._weight = 0, 0.0
        self._started = self._last_line = time.monotonic()
        self._on_terminal = not console.quiet and bool(sys.stderr and sys.stderr.isatty())
        self._closing = ExitStack()
        if self._on_terminal:
            self._bar = _bar_class()(
                total=1.0,
                bar_format="{percentage:3.0f}% {bar} {desc}",
                leave=False,
                dynamic_ncols=True,
            )
            self._closing.callback(self._bar.close)
        self._closing.enter_context(_ticking(self._refresh))

    def advance(self, seconds: float) -> None:
        self._done, self._weight = self._done + 1, self._weight + seconds
        if self._done == self._tasks:
            self._closing.close()
            self._say(self._line())

    def close(self) -> None:
        self._closing.close()

    def _refresh(self) -> None:
        if self._on_terminal:
            self._bar.n = self._share
            self._bar.set_description_str(for_terminal(self._line()))
            SILENCE.end()
        if time.monotonic() - self._last_line >= LONGEST_SILENCE:
            self._say(self._line())

    def _say(self, line: str) -> None:
        self._last_line = time.monotonic()
        self._console.say(line, log_only=self._on_terminal)

    @property
    def _share(self) -> float:
        return min(self._weight / self._total, 1.0)

    def _line(self) -> str:
        seconds, share = time.monotonic() - self._started, self._share
        line = f"{self._done:,} of {self._tasks:,} tasks in {duration(seconds)}"
        if share and self._done < self._tasks:
            if not self._console.tasks_compile:
                line += f", about {duration(seconds * (1 - share) / share)} left"
            line += f"; {news}" if (news := self._news()) else ""
        return line
