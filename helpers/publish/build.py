"""Build the book: check the inputs, run every chapter, render, and only then replace the site."""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat
from filelock import FileLock

from helpers._cache import store
from helpers._cache.keys import fingerprint
from helpers._cache.watching import package_state
from helpers._io.files import DATA, IN_CHECKOUT, cache_folder
from helpers._io.sources import resolve, without_vectors
from helpers.claims.laws import coverage
from helpers.errors import InputError
from helpers.publish.execute import (
    as_page,
    declared,
    execute,
    prepared,
    records,
    stop_kernels,
    without_folders,
)
from helpers.publish.render import render
from helpers.publish.site import check_destination, install
from helpers.publish.sources import notebooks, page_name, sources_fingerprint
from helpers.study import Study

LEAST_TOKENS, LEAST_WORDS = 20_000, 300
TOOLS = ("latent-discourse", "numpy", "scipy", "pandas", "numba", "plotly", "jupyter-book")


def build(parameters: dict[str, Any], out: Path) -> None:
    """Write the site to ``out``. ``parameters`` are the notebooks'."""
    started = time.perf_counter()
    check_destination(out)
    report: dict[str, Any] = describe(parameters) | {"sources": sources_fingerprint()}
    report["chapters"] = run_chapters(notebooks(), without_vectors_as_text(parameters))
    pages = {chapter["address"]: chapter.pop("page") for chapter in report["chapters"].values()}
    for chapter in report["chapters"].values():
        chapter["warnings"] = len(chapter["warnings"])  # their text names the builder's files
    report["seconds"] = time.perf_counter() - started
    print("Rendering the pages.", flush=True)
    with FileLock(cache_folder("pages") / "lock"):
        install(render(cache_folder("pages/stage"), pages, report), out)
    print(f"Built in {time.perf_counter() - started:.0f} s. Open {out.absolute() / 'index.html'}")


def describe(parameters: dict[str, Any]) -> dict[str, Any]:
    """Read the corpus and the vectors, refuse what cannot fill a book, and say what they are."""
    named = [parameters[key] for key in ("source", "vectors_file", "min_count", "seed")]
    study = Study(*named, **parameters["reading"])
    tokens, words, least = study.corpus.n_tokens, len(study.corpus.words), study.corpus.min_count
    size = f"{tokens:,} tokens, and {words:,} words at min count {least:,}"
    if tokens < LEAST_TOKENS or words < LEAST_WORDS:
        raise InputError(
            f"{study.name} is too small, with {size}. The book needs at least {LEAST_TOKENS:,} "
            f"tokens and {LEAST_WORDS} words: give more text, or a lower --min-count."
        )
    print(f"Corpus: {study.name}, with {size}.", flush=True)
    study.counts()  # a text with no pairs stops here
    if study.given:
        print(coverage(study.corpus.words, study.given), flush=True)
    return {
        "corpus": study.name,
        "tokens": tokens,
        "words": words,
        "min_count": least,
        "vectors": study.vectors_file and Path(study.vectors_file).name,
        "seed": study.seed,
        "reading": without_folders(parameters["reading"]),
        "versions": {"Python": sys.version.split()[0]} | {name: version(name) for name in TOOLS},
    }


def without_vectors_as_text(parameters: dict[str, Any]) -> dict[str, Any]:
    """Name the texts one by one if the vectors lie among them, as most chapters take no vectors."""
    source, vectors = parameters.get("source"), parameters.get("vectors_file")
    if source in (None, "simulated") or not vectors:
        return parameters
    sources = [source] if isinstance(source, str) else list(source)
    texts = without_vectors(sources, [vectors])
    return parameters if texts == resolve(sources) else parameters | {"source": [*map(str, texts)]}


def run_chapters(paths: list[Path], parameters: dict[str, Any]) -> dict[str, Any]:
    """Run notebooks a few at a time, and give each one's page and what it recorded."""
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # "python3" is then this environment's kernel
    workers = min(len(paths), os.cpu_count() or 1, 4)
    with ThreadPoolExecutor(workers) as pool:
        # The quick early chapters go last, so that no core waits long for the end.
        runs = {pool.submit(_run, path, parameters, workers > 1): path.stem for path in paths[::-1]}
        warned: set[str] = set()
        try:
            for k, run in enumerate(as_completed(runs), 1):
                result = run.result()
                took = f"{result['seconds']:.0f} s" if result["ran"] else "unchanged"
                print(f"  {k}/{len(runs)} {runs[run]}: {took}", flush=True)
                for warning in result["warnings"]:
                    if warning not in warned:
                        print(warning.rstrip(), flush=True)
                        warned.add(warning)
        finally:  # after a failure or a signal, wait for no other chapter
            while wait([run for run in runs if not run.cancel()], 0.1).not_done:
                stop_kernels()
    return {name: run.result() for run, name in reversed(runs.items())}


def _run(path: Path, parameters: dict[str, Any], shared: bool) -> dict[str, Any]:
    """Execute a chapter, unless the cache has the outputs of the same code on the same inputs."""
    used = {name: parameters[name] for name in declared(path) if name in parameters}
    page = prepared(path, used)
    code = [cell for cell in page.cells if cell.cell_type == "code"]
    # The kernel reports the files that it reads, but not those in an installed package.
    data = [file.name if IN_CHECKOUT else file for file in sorted(DATA.rglob("*.*"))]
    inputs = [package_state() or os.urandom(8), *map(version, TOOLS), data, os.getcwd()]
    key = fingerprint([inputs, [cell.source for cell in code]], {})
    entry = store.load(key, store.CODECS)
    ran = entry is None
    if entry is None:
        started, done = time.perf_counter(), execute(path, used, shared)
        outputs = [cell.outputs for cell in done.cells if cell.cell_type == "code"]
        entry = {"outputs": json.dumps(outputs), "read": dict(done.metadata.read)}
        entry["seconds"] = time.perf_counter() - started
        store.save(key, entry, store.CODECS)
    for cell, shown in zip(code, json.loads(entry["outputs"]), strict=True):
        cell.outputs = nbformat.from_dict(shown)
    found = {"address": page_name(path), "warnings": as_page(page), "records": records(page)}
    return found | {"page": page, "ran": ran, "seconds": entry["seconds"]}
