"""Read files ahead of their turn, so that several are unpacked at once."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

from helpers._io.texts import Warn, read_text

ROOM = 16  # blocks that a file may be ahead
SMALL = 100_000  # bytes. A smaller file is not worth a thread, and a pipe could block one for ever.


def read_files(
    paths: list[Path], at_once: int, warn: Warn, **options: Any
) -> Iterator[tuple[str, bytes]]:
    """Each block of ``read_text`` with its file's name, from ``at_once`` files open at a time.

    Blocks, warnings and errors come in the order of the files.
    """
    waiting = (_Reader(path, options) for path in paths)
    opened = deque(islice(waiting, at_once))
    try:
        while opened:
            yield from opened[0].blocks(warn)
            opened.popleft().close()
            opened.extend(islice(waiting, 1))
    finally:
        for reader in opened:
            reader.close()


class _Reader:
    """One file, which a thread of its own starts on at once."""

    def __init__(self, path: Path, options: dict[str, Any]) -> None:
        warnings: deque[tuple[str, str]] = deque()
        self._name, self._warnings = str(path), warnings
        self._texts = read_text(path, warn=lambda *warning: warnings.append(warning), **options)
        self._thread = ThreadPoolExecutor(1)
        self._coming: deque[Future[bytes | None]] = deque()
        for _ in range(ROOM if path.stat().st_size > SMALL else 0):
            self._ask()

    def blocks(self, warn: Warn) -> Iterator[tuple[str, bytes]]:
        while (text := self._next(warn)) is not None:
            yield self._name, text

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _ask(self) -> None:
        self._coming.append(self._thread.submit(next, self._texts, None))

    def _next(self, warn: Warn) -> bytes | None:
        try:
            if not self._coming:
                return next(self._texts, None)
            self._ask()
            return self._coming.popleft().result()
        finally:
            while self._warnings:
                warn(*self._warnings.popleft())
