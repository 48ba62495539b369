import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner

import helpers as h
from helpers.cli import main
from helpers.text.cluster import count_on_cluster

distributed = pytest.importorskip("distributed", reason="needs the extra 'dask'")


@pytest.fixture
def shards(tmp_path):
    rng = np.random.default_rng(0)
    folder = tmp_path / "shards"
    folder.mkdir()
    (folder / "empty").touch()
    for shard in range(24):
        lines = (" ".join(f"w{k}" for k in rng.zipf(1.3, 30)) for _ in range(200))
        (folder / f"{shard}.txt").write_text(" <unk>\n".join(lines))
    (folder / "rows").write_text('{"text": "w1 w2. w1 w3"}\n' * 50)
    return folder


class HoldsUpPairs(distributed.WorkerPlugin):
    """Freezes a worker once it has counted the pairs of two shards, so it is stopped midway."""

    def __init__(self, signal):
        self.signal, self.done = signal, 0

    def setup(self, worker):
        self.active = worker.name == 0

    def transition(self, key, start, finish, **_):
        self.done += start == "executing" and "shard_pairs" in str(key)
        if self.active and self.done == 2:
            self.signal.touch()
            time.sleep(600)


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_counts_the_same(shards, tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    options |= {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
        ThreadPoolExecutor(1) as pool,
    ):
        client.register_plugin(HoldsUpPairs(tmp_path / "midway"))
        command = ["count", str(shards), "--out", str(tmp_path / "out"), "--window", "4"]
        command += ["--nearest", "2", "--within", "document"]
        command += ["--no-unwrap", "--scheduler", cluster.scheduler_address]
        run = pool.submit(CliRunner().invoke, main, command)
        while not ((tmp_path / "midway").exists() or run.done()):
            time.sleep(0.05)
        assert not run.done(), run.result().output
        cluster.sync(cluster.workers[0].close, timeout=1)
        assert run.result(timeout=300).exit_code == 0, run.result().output
    theirs, ours = (
        h.load_counts(tmp_path / "out"),
        h.count_pairs(h.read_corpus(shards, unwrap=False), 4, 2, "document"),
    )
    assert (theirs.words, theirs.n_tokens, theirs.options) == (
        ours.words,
        ours.n_tokens,
        ours.options,
    )
    assert np.array_equal(theirs.word_counts, ours.word_counts)
    assert np.array_equal(theirs.to_dense(), ours.to_dense())
    assert theirs.lower.dtype == np.int64


def test_a_cluster_says_that_it_waits_and_passes_warnings_on(tmp_path, monkeypatch):
    (tmp_path / "unknown").write_text("<unk> <unk>")
    for name in "ab":
        (tmp_path / name).write_text("It was late, and the ferry had gone over to\n" * 5)
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    options |= {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(
        n_workers=0, processes=False, protocol="tcp", **options
    ) as cluster:
        said = []

        def warn(text, *_, **__):
            said.append(str(text))
            if "no workers" in said[-1]:
                cluster.scale(1)

        monkeypatch.setattr("warnings.warn", warn)
        counts = count_on_cluster(
            cluster.scheduler_address, [tmp_path], {"window": 2}, column="review"
        )
    assert sum("no workers" in text for text in said) == 1
    assert sum("no header names" in text for text in said) == 1
    assert (counts.n_tokens, counts["the", "ferry"], len(counts.words)) == (102, 10, 10)
