"""Compiled kernels on disk, which any number of processes and kinds of CPU may share.

numba's own cache numbers its files in an index with no lock, so two processes can come to load each
other's code. Here each file is named by what it holds, is written whole, and carries a checksum.
A lock beside it only keeps two processes from compiling the same thing.
"""

import gc
import hashlib
import pickle
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

_CHECKSUM_BYTES = 32


class BeingCompiled(BaseException):
    """Another process is compiling the kernel. This is no error, so no learner may catch it."""


_on_miss: ContextVar[Callable[[], None]] = ContextVar("on_miss", default=lambda: None)
_patient = ContextVar("patient", default=True)


@contextmanager
def watching_misses(on_miss: Callable[[], None], *, patient: bool = True) -> Iterator[None]:
    """Call `on_miss` for each kernel that is not on disk yet.

    If another process is compiling it, wait, or else raise `BeingCompiled` if not `patient`.
    """
    with _setting(_on_miss, on_miss), _setting(_patient, patient):
        yield


def keep_safely(kernel: Any, folder: Path) -> None:
    """Give a kernel with `cache=True`, from this folder, our files in place of numba's index."""
    # These names are private. If they move, numba's own cache serves, and a test fails.
    with suppress(AttributeError):
        start = Path(kernel._cache.cache_path, kernel._cache._impl.filename_base)
        files, compile_for = _Files(start, _stamp(folder)), kernel.compile
        load_alone = kernel._cache._load_overload

        def compile_in_turn(signature: object) -> Any:
            with global_compiler_lock, files.while_compiling:
                return compile_for(signature)

        def load(signature: object, context: Any) -> Any:
            """numba would first import all that it can compile, which takes a third of a second."""
            rtsys.initialize(context)
            return load_alone(signature, context)

        kernel._cache._cache_file, kernel._cache.load_overload = files, load
        kernel.compile = compile_in_turn


@cache
def _stamp(folder: Path) -> bytes:
    """The compilers' versions and all that a kernel can call: its own folder, and `kernels`."""
    sources = sorted({*folder.glob("*.py"), *Path(__file__).parents[1].glob("*.py")})
    versions = f"{numba.__version__} {llvmlite.__version__}".encode()
    return hashlib.sha256(b"".join([versions, *map(Path.read_bytes, sources)])).digest()


class _Files:
    """One kernel's files. numba's key holds the arguments' types and the kind of CPU."""

    def __init__(self, start: Path, stamp: bytes) -> None:
        self._start, self._stamp = start, stamp
        self.while_compiling = ExitStack()

    def load(self, key: object) -> object:
        """None has numba compile the kernel and save it. The lock is then held until it has."""
        if (found := self._read(key)) is not None:
            return found
        _on_miss.get()()
        self._lock(key)
        # A kernel that this one calls is worth waiting for, since giving up would lose work.
        self.while_compiling.enter_context(_setting(_patient, True))
        if gc.isenabled():  # the collector would take a fifth of the time, and find little
            gc.disable()
            self.while_compiling.callback(gc.enable)
        return self._read(key)

    def save(self, key: object, compiled: object) -> None:
        content, path = dumps(compiled), self._path(key)
        temporary = path.with_suffix(f".tmp.{secrets.token_hex(8)}")
        with suppress(OSError):  # on a full disk, the kernel still runs
            try:
                temporary.write_bytes(self._checksum(key, content) + content)
                temporary.replace(path)
            finally:
                temporary.unlink(missing_ok=True)

    def _read(self, key: object) -> object:
        with suppress(OSError):
            stored = self._path(key).read_bytes()
            content = stored[_CHECKSUM_BYTES:]
            if stored[:_CHECKSUM_BYTES] == self._checksum(key, content):
                return pickle.loads(content)
        return None

    def _lock(self, key: object) -> None:
        from filelock import FileLock, Timeout

        lock = FileLock(self._path(key).with_suffix(".lock"), timeout=-1 if _patient.get() else 0)
        try:
            self.while_compiling.enter_context(lock)
        except Timeout:
            raise BeingCompiled from None
        except (OSError, NotImplementedError):  # a disk with no locks costs only repeated work
            pass

    def _path(self, key: object) -> Path:
        return Path(f"{self._start}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc")

    def _checksum(self, key: object, content: bytes) -> bytes:
        """A file that is damaged, misnamed or of other sources fails it alike."""
        return hashlib.sha256(self._stamp + repr(key).encode() + content).digest()


@contextmanager
def _setting(variable: ContextVar[Any], value: object) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
