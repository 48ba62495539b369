"""What an audit is about: a text without its repeats, its counts, and vectors on its words."""

from dataclasses import replace
from typing import Any

import numpy as np

from helpers._jit import in_threads
from helpers.claims.laws import coverage
from helpers.errors import InputError
from helpers.text.cooccurrence import count_pairs, with_default_reach
from helpers.text.corpus import Corpus, default_min_count
from helpers.text.counts import Counts
from helpers.vectors.table import Vectors

FEWEST_DOCUMENTS = 40  # a text with fewer is cut into so many stretches before it is halved


def named_vectors(text: Any, vectors: Any) -> dict[str, Vectors]:
    """The sets of vectors by name, if the arguments are what an audit takes. A lone one is ""."""
    given = {} if vectors is None else vectors if isinstance(vectors, dict) else {"": vectors}
    usable = vectors != {} and all(isinstance(each, Vectors) for each in given.values())
    if not (usable and isinstance(text, Corpus | Counts)):
        raise InputError(
            "Give what read_corpus or count_pairs returns, then what read_vectors returns, "
            f"not {text!r:.50} and {vectors!r:.50}."
        )
    return given


def read_once(text: Corpus) -> Corpus:
    """The text with each repeated passage once, and the vocabulary that one copy would have."""
    once = replace(text, min_count=1).without_repeats()
    if once.n_tokens == text.n_tokens:
        return text
    min_count = text.min_count
    if min_count == default_min_count(text.n_tokens):
        min_count = default_min_count(once.n_tokens)
    least = min(min_count, text.word_counts.min())  # half a text has words below its min count
    if once.word_counts[0] < least:
        raise InputError(
            f"With each repeated passage counted once, {once.n_tokens:,} tokens are left, and no "
            f"word reaches min count {min_count:,}. Lower min_count (--min-count)."
        )
    return replace(once.top(int(np.sum(once.word_counts >= least))), min_count=min_count)


def on_common_words(text: Corpus | Counts, given: dict[str, Vectors]) -> dict[str, Vectors]:
    """Each set, cut to the text's words that all of them have, and centred if it has no origin."""
    words = text.words
    for name, each in given.items():
        common = each.select(words).words
        if len(common) < min(2, len(text.words)):
            cause = f"{name}: {coverage(words, each)}" if name else coverage(words, each)
            raise InputError(f"{cause} Give vectors that share words with the text and each other.")
        words = common
    return {
        name: each.select(words) if each.has_origin else each.select(words).centred(text)
        for name, each in given.items()
    }


def counted(text: Corpus | Counts, options: dict[str, Any]) -> Counts:
    """The pairs to audit. Saved counts must have been made with any options that are given."""
    if isinstance(text, Corpus):
        return count_pairs(text, **with_default_reach(options))
    for name, value in options.items():
        made = getattr(text, name, None)
        if value != made:
            raise InputError(
                f"The counts were made at {name} {made!r}, not {value!r}. Leave that option out, "
                "or count the text again."
            )
    return text


def halves(text: Corpus | Counts, counts: Counts, seed: int) -> list[Counts]:
    """The counts of two halves of the text, or none if one of them has no pair."""
    if isinstance(text, Counts):
        return _halves_by_coin(counts, seed)
    if counts.within == "document" and len(text.document_starts) < FEWEST_DOCUMENTS:
        cuts = np.arange(FEWEST_DOCUMENTS) * text.n_tokens // FEWEST_DOCUMENTS
        text = replace(text, document_starts=np.union1d(text.document_starts, cuts))
    try:
        parts = in_threads(lambda which: text.half(which, seed, counts.within), (0, 1))
        return [count_pairs(part, counts.window, **counts.options) for part in list(parts)]
    except InputError:
        return []


def _halves_by_coin(counts: Counts, seed: int) -> list[Counts]:
    """With no text to divide, a coin gives each sighting of a pair to one half."""
    sightings = np.ceil(counts.lower.data)
    heads = np.random.default_rng(seed).binomial(sightings.astype(int), 0.5) / sightings
    parts = []
    for share in heads, 1 - heads:
        lower = counts.lower.copy()
        lower.data = lower.data * share
        lower.eliminate_zeros()
        parts.append(counts.with_table(lower))
    return parts if all(part.lower.nnz for part in parts) else []
