import gzip
import threading

import pytest

import helpers as h
from helpers._io import ahead
from helpers._io.texts import read_text


@pytest.fixture
def paths(tmp_path, monkeypatch):
    """Five compressed files, of which the first alone is too small for a thread."""
    monkeypatch.setattr(ahead, "SMALL", 100)
    paths = [tmp_path / f"{k}.gz" for k in range(5)]
    for k, path in enumerate(paths):
        lines = (f"line {n} of file {k}\n" for n in range(1 + 500 * k))
        path.write_bytes(gzip.compress("".join(lines).encode()))
    return paths


def never(*warning):
    raise AssertionError(warning)


@pytest.mark.parametrize("at_once", [1, 2, 9])
def test_the_blocks_are_those_of_one_file_after_another(paths, at_once):
    expected = [(str(path), text) for path in paths for text in read_text(path, block_size=200)]
    assert list(ahead.read_files(paths, at_once, never, block_size=200)) == expected


def test_warnings_and_errors_wait_for_their_turn(paths):
    for path in paths[2:4]:
        path.write_bytes(path.read_bytes()[:-20])
    warned, names = [], set()

    def warn(name, _):
        warned.append((name, threading.current_thread()))

    with pytest.raises(h.InputError, match=r"2\.gz: the archive is cut off"):
        names.update(name for name, _ in ahead.read_files(paths, 5, warn, column="body"))
    assert names == {str(path) for path in paths[:2]}
    assert warned == [(str(path), threading.current_thread()) for path in paths[:2]]


def test_little_is_read_ahead_and_no_thread_is_left(paths, monkeypatch):
    made, before = [], set(threading.enumerate())

    def long_text(path, **_):
        for _ in range(100 * ahead.ROOM):
            made.append(path)
            yield b"text\n"

    monkeypatch.setattr(ahead, "read_text", long_text)
    blocks = ahead.read_files(paths[1:], 2, never)
    next(blocks)
    blocks.close()
    assert len(made) <= 2 * ahead.ROOM + 1
    assert set(made) <= set(paths[1:3])
    assert set(threading.enumerate()) <= before
