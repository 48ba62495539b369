import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

import helpers as h
from helpers.cli import main
from helpers.publish.build import describe


@pytest.fixture
def run(tmp_path, monkeypatch, empty_cache):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text("A b a c\n" * 5)
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_count_saves_what_load_counts_reads(run):
    for _ in ("new", "replaced"):
        result = run("count text.txt --out saved --window 3 --min-count 6")
        assert "20 tokens, 1 words" in result.stdout
        assert h.load_counts("saved")["a", "a"] == 10


def test_count_takes_a_band(run):
    run("count text.txt --out saved --window 5 --nearest 4 --within document")
    counts = h.load_counts("saved")
    assert (counts.nearest, counts.within) == (4, "document")
    assert counts.to_dense().tolist() == [[16, 0, 0], [0, 8, 0], [0, 0, 8]]


def test_count_keeps_a_file_that_is_named_from_home(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "holds no counts" in run("count text.txt --out=~/text.txt").stderr
    assert (tmp_path / "text.txt").read_text() == "A b a c\n" * 5


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("count missing.txt --out saved", "missing.txt"),
        ("count text.txt --out text.txt", "holds no counts"),
        ("count text.txt --out nowhere/saved", "cannot write"),
        ("count text.txt --out saved --window 1", "--window"),
        ("count text.txt --out saved --nearest 5", "(--window) of at least 6"),
        ("count text.txt --out saved --min-count 99", "No word reaches"),
        ("build --corpus text.txt", "at least 20,000 tokens and 300 words"),
        ("build --corpus text.txt --out text.txt/site", "a file is in the way"),
        ("build --corpus simulated --vectors missing.vec", "missing.vec"),
        ("reference text.txt", "too small"),
    ],
)
def test_bad_input_is_one_line_and_loses_nothing(run, tmp_path, line, message):
    result = run(line)
    assert result.exit_code
    [error] = [line for line in result.stderr.splitlines() if line.startswith("Error")]
    assert message in error
    assert "Usage" not in result.stderr
    assert {path.name for path in tmp_path.iterdir()} <= {"text.txt", "cache"}
    assert (tmp_path / "text.txt").read_text() == "A b a c\n" * 5


def test_no_input_is_replaced_under_another_name(run, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "soft").symlink_to("text.txt")
    (tmp_path / "hard").hardlink_to("text.txt")
    for out in "soft", "hard", "./empty":
        assert "is kept" in run(f"count text.txt empty --out {out}").stderr
    assert (tmp_path / "soft").read_text() == (tmp_path / "hard").read_text() == "A b a c\n" * 5


def test_a_link_is_written_through_and_a_pipe_is_kept(run, tmp_path):
    (tmp_path / "link").symlink_to("saved")
    for _ in ("dangling", "whole"):
        run("count text.txt --out link")
        assert (tmp_path / "link").is_symlink()
        assert h.load_counts("saved").n_tokens == 20
    os.mkfifo("pipe")
    assert "Name a plain file" in run("count text.txt --out pipe").stderr
    assert (tmp_path / "pipe").is_fifo()


def test_the_place_is_checked_before_the_text_is_read(run):
    assert "cannot write" in run("count missing.txt --out nowhere/saved").stderr


def test_a_full_disk_is_named(run, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez", full)
    assert "Error: saved: cannot write it (No space" in run("count text.txt --out saved").stderr
    monkeypatch.setattr("tempfile.TemporaryFile", full)
    assert "spool: cannot write there (No space" in run("count text.txt --out saved").stderr


def test_thirty_files_give_one_warning(run, tmp_path):
    for k in range(30):
        (tmp_path / f"{k}.md").write_text("It was late, and the ferry had gone over to\n" * 5)
    assert run("count *.md --out saved --column review").stderr.count("no header names") == 1


def test_audit_leaves_its_vectors_out_of_the_text_and_takes_their_encoding(run, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "text").write_text("a b c a c b b a a c c\n" * 5)
    (tmp_path / "in" / "v").write_bytes(b"a 1 2\nb 3 1\nc 0 1\ncaf\xc3 4 4\n")
    assert "--vectors-encoding latin-1" in run("audit in --vectors in/v").stderr
    result = run("audit in --vectors in/v --vectors-encoding latin-1 --json")
    assert json.loads(result.stdout)["corpus"]["tokens"] == 55


def test_build_takes_the_encoding_that_its_message_asks_for(run, tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.publish.build.build", lambda given, _: describe(given))
    words = ["café", *(f"w{k}" for k in range(300))]
    (tmp_path / "long").write_text(" ".join(words * 70), "utf-8")
    (tmp_path / "v").write_text("café 1 2\nw0 3 1\n", "latin-1")
    assert "--vectors-encoding latin-1" in run("build --corpus long --vectors v").stderr
    assert "cover 2 of" in run("build --corpus long --vectors v --vectors-encoding latin-1").stdout


def test_audit_takes_no_file_of_its_vectors_for_text(run, tmp_path, monkeypatch):
    monkeypatch.setattr(h, "read_vectors", lambda *_, **__: h.Vectors("abc", np.eye(3)))
    (tmp_path / "in" / "model").mkdir(parents=True)
    (tmp_path / "in" / "model" / "vocab.txt").write_text("a\nb\nc\n")
    assert "these are the vectors" in run("audit in --vectors in/model").stderr
    (tmp_path / "text.txt").rename("in/text.txt")
    assert json.loads(run("audit in --vectors in/model --json").stdout)["corpus"]["tokens"] == 20


def test_a_console_that_lacks_a_script(run):
    result = CliRunner("cp1252").invoke(main, ["count", "text.txt", "--out", "語"])
    assert result.stdout.startswith("?: 20 tokens")


def test_sigterm_leaves_no_draft(tmp_path):
    (tmp_path / "text").write_text("a b")
    stopped = (
        f"import os, helpers.cli; os.fsync = lambda _: os.kill(os.getpid(), {signal.SIGTERM:d})"
    )
    command = [sys.executable, "-c", f"{stopped}; helpers.cli.main()", "count", tmp_path / "text"]
    done = subprocess.run([*command, "--out", tmp_path / "saved"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.strip()) == (1, "Aborted!")
    assert [path.name for path in tmp_path.iterdir()] == ["text"]
