import functools
import importlib
import os
import shutil
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import helpers as h
from helpers._cache import store
from helpers._cache.keys import fingerprint
from helpers._io.files import PACKAGE
from helpers.cli import main
from helpers.study import CODECS

pytestmark = pytest.mark.usefixtures("empty_cache")


def defined(code, **names):
    """The function ``f`` of some code, as a notebook's cell would define it."""
    namespace = {"__name__": "__main__", **names}
    exec(code, namespace)
    return namespace["f"]


def test_a_second_call_does_not_run(capsys):
    f = h.cached(defined("def f(x):\n print('ran'); return x + 1"))
    assert [f(1), f(1), f(2)] == [2, 2, 3]
    assert capsys.readouterr().out == "ran\nran\n"


def test_values_come_back_whole(small_model):
    counts, truth = small_model
    frame = h.regress(counts, truth)
    value = {(1, "a"): [None, np.float32(2), np.inf, np.eye(2), frame, frame["n"]], 2: small_model}
    value[3] = h.simulate(5, 2, 100)[0]
    same = h.cached(defined("def f(x): return x"))
    same(value)
    again = same(value)
    assert again is not value
    pd.testing.assert_frame_equal(again[1, "a"][4], frame)
    assert np.array_equal(again[2][0].to_dense(), counts.to_dense())
    assert fingerprint(again, CODECS) == fingerprint(value, CODECS)


def test_the_key_follows_code_globals_and_the_functions_called():
    code = "def g(x): return x * k\ndef f(x): return [g(x) + 1 for _ in 'a'][0]"
    variants = [defined(code, k=2), defined(code, k=3), defined(code.replace("*", "-"), k=2)]
    variants += [defined(code.replace("+ 1", "+ 2"), k=2), functools.partial(defined(code, k=5))]
    assert [h.cached(f)(10) for f in variants] == [21, 31, 9, 22, 51]


def test_a_path_stands_for_its_content(tmp_path):
    read = h.cached(h.read_corpus)
    for word in ("old", "new"):
        (tmp_path / "text").write_text(word)
        assert read(tmp_path / "text").words == [word]


def test_a_damaged_entry_is_rebuilt(empty_cache):
    arange = h.cached(np.arange)
    arange(500)
    [entry] = (empty_cache / "results").iterdir()
    good = entry.read_bytes()
    for bad in (b"", good[:-9], good[:2000] + b"\xff" + good[2001:], b"not a zip"):
        entry.write_bytes(bad)
        assert np.array_equal(arange(500), np.arange(500))
        assert len(entry.read_bytes()) == len(good)


def test_an_interrupt_leaves_nothing(empty_cache, monkeypatch):
    def interrupted(file, **arrays):
        file.write(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(np, "savez", interrupted)
    with pytest.raises(KeyboardInterrupt):
        h.cached(np.arange)(5)
    assert not list((empty_cache / "results").iterdir())


def test_two_processes_share_entries(empty_cache):
    work = "import helpers as h, numpy as np; assert all(h.cached(np.ones)(n).sum() == n for n in range(10**5, 10**5 + 40))"  # noqa: E501
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(exec, [work] * 2, [{}] * 2))
    assert len(list((empty_cache / "results").iterdir())) == 40


def test_what_cannot_be_a_key_is_refused():
    with pytest.raises(h.InputError, match="Generator"):
        h.cached(defined("def f(): return rng.random()", rng=np.random.default_rng(0)))()
    with pytest.raises(h.InputError, match="generator"):
        h.cached(sum)(k for k in range(3))


def test_a_mask_is_part_of_the_key():
    total = h.cached(defined("def f(x): return float(x.sum())"))
    numbers = np.array([1.0, 2, 301])
    given = [np.ma.array(numbers, mask=[0, 0, 1]), np.ma.array(numbers, mask=[1, 0, 0]), numbers]
    assert [total(x) for x in given] == [3, 303, 304]


KEPT = [
    "pd.Series([2**60 + 1, None], dtype=object)",
    "pd.Series([1, 'a'], ['x', 2], name=('a', 1))",
    "pd.DataFrame([[1, 2.5, 'a'], [3, 4.5, None]], columns=['x', 'x', 7])",
    "pd.DataFrame(np.eye(2, dtype='f4'), pd.MultiIndex.from_tuples([(1, 'a'), (2, 'b')]))",
    "pd.DataFrame(index=pd.Index([], name='word'))",
    "np.array([[None, (1, 2)]], dtype=object)",
    "[np.array(3), np.int8(3), 3, 3.0, True]",
]
NOT_KEPT = [
    "np.ma.array([1, 2], mask=[0, 1])",
    "pd.Series([3, 1], dtype='category')",
    "pd.cut(pd.Series([1, 5, 9]), 2).value_counts()",
    "pd.Series([1, None], dtype='Int64')",
    "__import__('http').HTTPStatus.OK",
    "{1}",
]


@pytest.mark.parametrize("value", KEPT + NOT_KEPT)
def test_a_result_comes_back_the_same_or_is_computed_again(value, capsys, recwarn, monkeypatch):
    monkeypatch.setattr(pd.DataFrame, "to_parquet", None)  # Windows on ARM has no pyarrow
    f = h.cached(defined(f"def f(): print('ran'); return {value}", np=np, pd=pd))
    first, second = f(), f()
    assert (type(second), repr(second)) == (type(first), repr(first))
    if isinstance(first, pd.Series | pd.DataFrame):
        pd.testing.assert_frame_equal(pd.DataFrame(second), pd.DataFrame(first), check_exact=True)
    assert capsys.readouterr().out.count("ran") == (1 if value in KEPT else 2)
    assert any("not kept" in str(warning.message) for warning in recwarn) == (value in NOT_KEPT)


def test_a_result_that_two_callers_want_at_once_is_computed_once(capsys):
    f = h.cached(defined("import time\ndef f(): print('ran'); time.sleep(0.2); return 1"))
    with ThreadPoolExecutor(2) as pool:
        assert [call.result() for call in [pool.submit(f), pool.submit(f)]] == [1, 1]
    assert capsys.readouterr().out.count("ran") == 1


WRAPS = "def d(g):\n @functools.wraps(g)\n def w(): return g() * {}\n return w\n"
EDITS = {
    "class attribute": "class C: k = 0 + {}\ndef g(): return C.k",
    "method": "class C:\n def m(self): return {}\ndef g(): return C().m()",
    "inherited": "class B:\n def __call__(s): return {}\nclass C(B): pass\ndef g(): return C()()",
    "static method": "class C:\n @staticmethod\n def m(): return {}\ndef g(): return C.m()",
    "class method": "class C:\n @classmethod\n def m(c): return {}\ndef g(): return C.m()",
    "property": "class C:\n @property\n def k(self): return {}\ndef g(): return C().k",
    "cached property": "class C:\n k = functools.cached_property(lambda s: {})\ng = lambda: C().k",
    "instance": "class C: pass\nc = C()\nc.k = {}\ndef g(): return c.k",
    "dataclass": "import dataclasses as d\n@d.dataclass\nclass C: k: int = {}\ng = lambda: C().k",
    "named tuple": "import typing\nclass C(typing.NamedTuple): k: int = {}\ng = lambda: C().k",
    "enum": "import enum\nclass C(enum.Enum): k = {}\ng = lambda: C.k.value",
    "decorator": WRAPS + "@d\ndef g(): return 1",
    "under a library's decorator": "@functools.cache\ndef g(): return {}",
    "compiled": "import numba\n@numba.njit\ndef g(): return {}",
    "cached in turn": "@h.cached\ndef g(): return {}",
    "vectorised": "v = np.vectorize(lambda x: x * {})\ndef g(): return int(v(1))",
    "default": "def g(k={}): return k",
    "closure": "g = (lambda k: lambda: k)({})",
    "function attribute": "def g(): return g.k\ng.k = {}",
    "partial": "g = functools.partial(max, 0, {})",
    "bound method": "u = [{}].copy\ndef g(): return u()[0]",
    "pattern": "import re\nr = re.compile('{}')\ndef g(): return int(r.pattern)",
    "mapping": "import collections\nm = collections.Counter(k={})\ndef g(): return m['k']",
    "array of objects": "a = np.array([None, {}])\ndef g(): return a[1]",
    "read in a class body": "k = {}\ndef g():\n class C: x = k\n return C.x",
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_gives_the_new_result_and_no_edit_the_stored_one(edit, capsys):
    for k, runs in (2, True), (3, True), (3, False):
        code = EDITS[edit].format(k) + "\ndef f(): print('ran'); return g()"
        assert h.cached(defined(code, functools=functools, h=h, np=np))() == k
        assert bool(capsys.readouterr().out) == runs


def test_a_decorator_on_the_cached_function_itself():
    code = WRAPS + "@d\ndef f(): return 1"
    assert [h.cached(defined(code.format(k), functools=functools))() for k in (2, 3)] == [2, 3]


@pytest.mark.parametrize(
    "code",
    [
        "import mine\ndef f(): return mine.g()",
        "from mine import g\ndef f(): return g()",
        "def f():\n import mine\n return mine.g()",
        "def f():\n from mine import g\n return g()",
    ],
)
def test_an_edit_to_the_users_own_module(code, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for k in 2, 30:
        (tmp_path / "mine.py").write_text(f"import math\nK = {k}\ndef g(): return math.floor(K)")
        importlib.invalidate_caches()
        assert h.cached(defined(code))() == k
        del sys.modules["mine"]


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("open(name).read()", "texts/a"),
        ("open(f'{name}/a').read()", "texts"),
        ("open('texts/a').read()", ""),
        ("h.read_corpus(name).words[0]", "texts"),
        ("h.read_corpus(name).words[0]", "tex*/*"),
        ("h.Study(name).corpus.words[0]", "texts/a"),
        ("pyarrow.OSFile(name).read().decode()", "a.txt"),
    ],
)
def test_an_edit_to_a_file_that_it_reads(body, name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    f = h.cached(defined(f"import pyarrow\ndef f(name): print('ran'); return {body}", h=h))
    for word in "old", "new", "new":
        (tmp_path / "texts" / "a").write_text(word)
        (tmp_path / "a.txt").write_text(word)
        assert f(name) == word
    assert capsys.readouterr().out.count("ran") == 2


def test_a_file_added_to_a_folder(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    for n, word in enumerate("ab", 1):
        (folder / word).write_text(word)
        assert h.cached(h.read_corpus)(str(folder)).n_tokens == n


def test_a_constant_of_ours_that_a_chapter_sets(monkeypatch):
    f = h.cached(defined("from helpers.claims import psd\ndef f(): return psd.STEPS"))
    for steps in 1, 2:
        monkeypatch.setattr("helpers.claims.psd.STEPS", steps)
        assert f() == steps


def test_an_edit_to_the_package(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "helpers", ignore=shutil.ignore_patterns("__pycache__"))
    edit = "open('helpers/theory/variation.py', 'a').write('def delta(R): return 7')"

    def run(*lines):
        command = [sys.executable, "-B", "-c", "\n".join(["import helpers as h", *lines])]
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    call = "print(round(h.cached(h.delta)(2), 3))"
    first = run(call, edit, call)
    assert first.stdout.split() == ["0.074", "0.074"]
    assert "restart the kernel" in first.stderr
    assert run(call).stdout.split() == ["7"]


def test_a_hit_repeats_the_warnings_even_if_the_first_run_hid_them(capsys):
    code = (
        "def g(): print('ran'); warnings.warn('wrapped', RuntimeWarning)\nf = lambda: h.cached(g)()"
    )
    f = h.cached(defined(code, warnings=warnings, h=h))
    with warnings.catch_warnings(action="ignore"):
        f()
    with pytest.warns(RuntimeWarning, match="wrapped"):
        f()
    assert capsys.readouterr().out == "ran\n"


def test_the_result_used_longest_ago_goes_first(empty_cache, monkeypatch):
    entry = {"read": {}, "result": np.zeros(1000)}
    for age, key in enumerate("ab"):
        store.save(key, entry, store.CODECS)
        os.utime(empty_cache / "results" / f"{key}.npz", (age, age))
    assert store.load("a", store.CODECS)
    monkeypatch.setenv("LATENT_DISCOURSE_CACHE_GB", "0.00002")
    store.save("c", entry, store.CODECS)
    assert sorted(path.stem for path in (empty_cache / "results").iterdir()) == ["a", "c"]
    monkeypatch.setenv("LATENT_DISCOURSE_CACHE_GB", "5GB")
    with pytest.raises(h.InputError, match="number of gigabytes"):
        store.save("d", entry, store.CODECS)


def test_an_entry_that_windows_holds_open_is_left_as_it_is(empty_cache, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    store.save("a", {"read": {}, "result": 1}, store.CODECS)
    monkeypatch.setattr(Path, "replace", refuse)
    store.save("a", {"read": {}, "result": 2}, store.CODECS)
    assert store.load("a", store.CODECS)["result"] == 1
    with pytest.raises(h.InputError, match="cannot write"):
        store.save("b", {"read": {}}, store.CODECS)


def test_clearing_keeps_downloads_and_harms_no_writer(empty_cache, monkeypatch):
    def command(*options):
        return CliRunner().invoke(main, ["cache", *options], catch_exceptions=False).stdout.split()

    (empty_cache / "downloads").mkdir(parents=True)
    (empty_cache / "downloads" / "text.txt").write_bytes(bytes(300_000))
    h.cached(np.zeros)(100_000)
    assert {"0.8", "0.3"} <= set(command())
    monkeypatch.setattr(np, "savez", lambda *_, **__: command("--clear"))
    assert h.cached(sum)([1, 2]) == 3
    assert "0.8" not in command() and "0.3" in command()
