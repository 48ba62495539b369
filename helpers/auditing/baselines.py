"""An audit's figures with their intervals, for any counts and vectors: the user's or a baseline."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.auditing.inputs import halves
from helpers.claims.frequency import beyond_frequency
from helpers.claims.intervals import Estimate, estimate
from helpers.claims.laws import regress
from helpers.claims.psd import certified_error, psd_violations
from helpers.claims.set_m import estimated_share_in_m
from helpers.model.controls import with_diagonal
from helpers.model.priors import on_sphere
from helpers.text.cooccurrence import count_pairs
from helpers.text.corpus import Corpus
from helpers.text.counts import Counts, Floats
from helpers.vectors.partition import log_partition
from helpers.vectors.table import Matrix, Vectors
from helpers.vectors.training import train_sn

Figures = dict[str, Estimate]

SURE_Z, CONFIDENCE, DISCOURSES = 5, 0.95, 1000
SCORED_WORDS = 3000  # beyond_frequency looks at no rarer one
MOST_SHUFFLED = 250_000_000  # tokens, since shuffling holds the text in memory


def draws(vectors: Vectors, seed: int) -> tuple[Floats, Floats]:
    """The discourses at which Z_c is measured, and Gaussian vectors of the same shape."""
    rng = np.random.default_rng(seed)
    return on_sphere(DISCOURSES, vectors.dim, rng), rng.standard_normal(vectors.array.shape)


def spread(array: Matrix, discourses: Floats) -> Estimate:
    """The standard deviation of Z_c over its mean, with an interval over discourses."""
    log_z = log_partition(array, discourses)
    z, c = np.exp(log_z - log_z.max()), np.arange(len(log_z))
    return _positive(estimate(lambda n, z, zz: np.sqrt(n * zz / z**2 - 1), c, c, 1, z, z * z))


def of_vectors(counts: Counts, vectors: Vectors, seed: int) -> Figures:
    """The fits to Eqs. 23 to 25, and the spread of Z_c."""
    figures = {"beyond_frequency": Estimate(*beyond_frequency(counts, vectors).iloc[:3])}
    for law, fit in regress(counts, vectors, intervals=True).iterrows():
        for key in "pearson", "slope", "intercept":
            figures[f"{law}_{key}"] = Estimate(*fit[[key, f"{key}_low", f"{key}_high"]])
    return figures | {"spread": spread(vectors.scaled().array, draws(vectors, seed)[0])}


def held_out_score(text: Corpus | Counts, counts: Counts, seed: int) -> pd.Series:
    """``beyond_frequency`` on one half of the text, for SN vectors trained on the other."""
    parts = halves(text, counts, seed)
    if not parts or not all(part.top(SCORED_WORDS).lower.nnz for part in parts):
        return pd.Series({"pearson": np.nan, "low": np.nan, "high": np.nan, "n": 0})
    training, held_out = (part.top(SCORED_WORDS) for part in parts)
    return beyond_frequency(held_out, train_sn(training, seed=seed))


def of_empty_vectors(counts: Counts, vectors: Vectors, seed: int) -> dict[str, Figures]:
    """``of_vectors`` for two sets that know no meaning, with the same words and dimension."""
    rarity = -counts.log_p[[counts.index[word] for word in vectors]].clip(-99, -1e-9)
    arrays = {"frequency_only": np.outer(rarity, np.eye(1, vectors.dim))}
    arrays["random"] = draws(vectors, seed)[1]
    return {name: of_vectors(counts, Vectors(vectors, a), seed) for name, a in arrays.items()}


def of_text(counts: Counts) -> Figures:
    """The figures that need no vectors. The certified errors are bounds, with no other end."""
    broken = psd_violations(counts)
    i, j = (broken[side].map(counts.index).to_numpy(int) for side in ("word", "other"))
    return {
        "share_in_m": estimated_share_in_m(counts),
        "violations": _positive(estimate(np.positive, i, j, 1)),
        "sure": _positive(estimate(np.positive, i, j, broken["z"] > SURE_Z)),
        "error_measured": Estimate(certified_error(counts).error, np.nan, np.nan),
        "error_beyond_noise": Estimate(certified_error(counts, CONFIDENCE).error, np.nan, np.nan),
    }


def of_each(counts: Counts, sets: dict[str, Vectors], seed: int) -> dict[str, Any]:
    """``of_vectors`` for each set that has a name, as plain dicts."""
    return _as_dicts({name: of_vectors(counts, sets[name], seed) for name in sets if name})


def of_all(
    text: Corpus | None, counts: Counts, vectors: Vectors, seed: int, held_out: pd.Series | None
) -> dict[str, Any]:
    """Every figure for the user's text and vectors, and for each baseline, as plain dicts.

    Vectors with a ``held_out`` score were trained on the text. Shuffled text then trains its own.
    """
    found = {"observed": _measured(counts, vectors, seed, held_out)}
    found |= of_empty_vectors(counts, vectors, seed)
    if text is not None and text.n_tokens <= MOST_SHUFFLED:
        shuffled = text.shuffled(seed)
        mixed = count_pairs(shuffled, counts.window, **counts.options)
        if held_out is not None:
            vectors, held_out = train_sn(mixed, seed=seed), held_out_score(shuffled, mixed, seed)
        found["shuffled"] = _measured(mixed, vectors, seed, held_out)
        found["shuffled_real_diagonal"] = of_text(with_diagonal(mixed, counts))
    return _as_dicts(found)


def _measured(counts: Counts, vectors: Vectors, seed: int, held_out: pd.Series | None) -> Figures:
    figures = {} if held_out is None else {"held_out": Estimate(*held_out.iloc[:3])}
    return figures | of_vectors(counts, vectors, seed) | of_text(counts)


def _as_dicts(sets: dict[str, Figures]) -> dict[str, Any]:
    return {
        name: {key: figure._asdict() for key, figure in figures.items()}
        for name, figures in sets.items()
    }


def _positive(figure: Estimate) -> Estimate:
    return Estimate(*np.maximum(figure, 0).tolist())
