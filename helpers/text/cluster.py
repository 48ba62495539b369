"""Count on a Dask cluster: each file is a shard, and the counts of shards add up."""

import operator
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from helpers._io.files import StrPath
from helpers._io.sources import resolve
from helpers._io.texts import warn_once
from helpers._jit import progress
from helpers.errors import explained, whole
from helpers.text.cooccurrence import triangle
from helpers.text.corpus import Corpus, default_min_count, ranking
from helpers.text.counts import Counts, require_pairs
from helpers.text.reading import file_blocks, numbered


def count_on_cluster(
    address: str,
    source: Iterable[StrPath],
    band: dict[str, Any],
    min_count: int | None = None,
    tokenize: str = "words",
    **options: Any,
) -> Counts:
    """``count_pairs(read_corpus(source), **band)`` on workers that see the same files."""
    whole("min_count", 1 if min_count is None else min_count)
    paths = [path.absolute() for path in resolve(source)]
    options["verbatim"] = tokenize != "words"

    def read(path: StrPath, notes: list[Any]) -> Corpus | None:
        blocks = file_blocks([path], warn=lambda *note: notes.append(note), **options)
        return numbered(blocks, tokenize, (), 0)

    def shard_words(path: StrPath) -> Counter[Any]:
        """Every word's count, the number of tokens under the empty word, and warnings as tuples."""
        notes: list[Any] = []
        if (shard := read(path, notes)) is None:
            return Counter(notes)
        counts = zip(shard.words, shard.word_counts.tolist(), strict=True)
        return Counter(dict(counts) | {"": shard.n_tokens} | dict.fromkeys(notes, 1))

    def shard_pairs(path: StrPath) -> Any:
        """A shard's triangle, in the ids of the whole corpus."""
        return triangle(shard.select(words), **band) if (shard := read(path, [])) else 0

    with explained("--scheduler needs Dask", 'pip install ".[dask]" in a checkout.', ImportError):
        from distributed import Client
    silent = f"{address}: no Dask scheduler answers"
    with explained(silent, "Check the address.", OSError, ValueError):
        client = Client(address, timeout=10, set_as_default=False)
    with client:
        if not client.nthreads():
            warnings.warn(f"{address} has no workers. Waiting for one to join.", stacklevel=2)
        tally = _map_and_sum(client, shard_words, paths, "words")
        n_tokens, warn = tally.pop("", 0), warn_once()
        for note in sorted(key for key in tally if isinstance(key, tuple)):
            warn(*note)
            del tally[note]
        found, counts = list(tally), np.fromiter(tally.values(), np.int64)
        order = ranking(found, counts, min_count or default_min_count(n_tokens))
        words, counts = [found[i] for i in order], counts[order]
        lower = _map_and_sum(client, shard_pairs, paths, "pairs")
    return require_pairs(Counts(words, counts, n_tokens, lower=lower, **band))


def _map_and_sum(client: Any, work: Callable[[Any], Any], paths: list[Any], label: str) -> Any:
    """Add the shards' results two by two. Dask redoes whatever a lost worker held."""
    from distributed import as_completed

    parts = client.map(work, paths, pure=False)
    finished = as_completed(parts, loop=client.loop, with_results=False)
    while len(parts) > 1:
        parts = [*parts[2:], client.submit(operator.add, parts[0], parts[1])]
    list(progress(f"counting {label}", len(paths), " shards", finished))
    return parts[0].result()
