"""The stored reference run must be what today's code would make of its corpus."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from helpers._io.files import DATA
from helpers.publish.execute import declared
from helpers.publish.reference import size_settings, tables_of
from helpers.publish.sources import record_pages

FOLDER = DATA / "reference"
WITNESS = json.loads((FOLDER / "witness.json").read_text("utf-8"))
PAGES = [path for path in record_pages() if "full_size" in declared(path)]


def changed_columns(now, then):
    """Those that differ by more than another processor's rounding would make them.

    With another instruction set, a fit or a sampled text moved a few cells by up to 4% of their
    column's largest. A change of method moves one cell far, or most of them a little.
    """
    now, then = (pd.read_csv(io.StringIO(csv)) for csv in (now, then))
    if now.shape != then.shape or list(now) != list(then):
        return ["the layout"]

    def same(new, old):
        if new.dtype.kind not in "if" or old.dtype.kind not in "if":
            return new.equals(old)
        size = np.abs(old[np.isfinite(old)]).to_numpy().max(initial=0)
        close = np.isclose(new, old, rtol=0.02, atol=max(0.01 * size, 1e-5), equal_nan=True)
        near = np.isclose(new, old, rtol=0, atol=max(0.08 * size, 1e-5), equal_nan=True)
        return near.all() and close.mean() >= 0.5

    return [name for name in then if not same(now[name], then[name])]


def test_a_change_of_method_is_told_from_rounding():
    then = "d,r,word\n50,0.40,a\n300,0.50,b\n"
    assert changed_columns(then.replace("0.40", "0.401"), then) == []
    assert changed_columns(then.replace("0.40", "0.45"), then) == ["r"]
    assert changed_columns(then.replace("0,a", "2,a").replace("0,b", "2,b"), then) == ["r"]
    assert changed_columns(then.replace("0.40", ""), then) == ["r"]
    assert changed_columns(then.replace(",b", ",c"), then) == ["word"]
    assert changed_columns(then.replace("d,r", "d,slope"), then) == ["the layout"]


def test_the_run_has_every_page_and_no_stray_table():
    assert sorted(WITNESS) == sorted(path.stem for path in PAGES)
    stored = [name for page in WITNESS.values() for name in page["stored"]]
    assert sorted(stored) == sorted(path.stem for path in FOLDER.glob("*.csv"))


@pytest.mark.book
@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_the_code_still_makes_what_it_made_for_the_reference_run(report, path):
    advice = f"Redo it with `latent-discourse reference --only {path.stem}`: see This build."
    witness, tables = WITNESS[path.stem], tables_of(report["chapters"][path.stem])
    assert size_settings(path) == witness["sizes"], advice
    assert tables.keys() == witness["tables"].keys(), advice
    assert tables.keys() <= set(witness["stored"]), advice
    changed = {name: changed_columns(tables[name], witness["tables"][name]) for name in tables}
    assert {name: columns for name, columns in changed.items() if columns} == {}, advice
