import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from helpers import show
from helpers.errors import InputError
from helpers.show import results


def cells(page, part="tbody"):
    rows = re.findall(r"(?s)<tr.*?</tr>", re.sub("</?span.*?>", "", page).split(f"<{part}>")[1])
    return [re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row) for row in rows]


def test_a_table_formats_numbers_and_escapes_words(displayed):
    frame = pd.DataFrame({"word": ["<b>", "a_b"], "x": [-0.5, np.nan], "n": [12345, 0]})
    show.table(frame, "caption")
    assert cells(displayed[0][0]) == [["&lt;b&gt;", "−0.500", "12,345"], ["a_b", "–", "0"]]


def test_words_in_heads_and_keys_stay_text_and_whole(displayed):
    long = "<i>" + "x" * 200
    heads = pd.MultiIndex.from_tuples([("<u>", "Z_c"), ("<u>", "nan")])
    frame = pd.DataFrame([[1, 2.5]], pd.Index([long], name="</table>"), heads)
    show.table(frame, "", {"<u>": ".2f"})
    assert cells(displayed[0][0], "thead") == [
        ["", "&lt;u&gt;"],
        ["&lt;/table&gt;", "Z<sub>c</sub>", "nan"],
        ["&lt;i&gt;" + "x" * 200, "1.00", "2.50"],
    ]


def test_a_corpus_word_gets_no_subscript(displayed):
    word = show.literal("Z_c")
    show.table(pd.DataFrame({word: ["Z_c", word]}), f"Z_c of {word}, and v_{{w}}")
    assert cells(displayed[0][0], "thead") == [["Z_c"]] * 3
    assert "Z<sub>c</sub> of Z_c, and v<sub>w</sub><" in displayed[0][0]


def test_a_table_with_no_rows_keeps_its_heads(displayed):
    show.table(pd.DataFrame({"word": [], "gap": []}), "")
    assert cells(displayed[0][0], "thead") == [["word", "gap"]]


def test_compare_lines_up_three_sources(displayed, tmp_path, monkeypatch):
    def frame(rows):
        return pd.DataFrame(rows, columns=["d", "word", "r"]).set_index(["d", "word"])

    monkeypatch.setattr(results, "DATA", tmp_path)
    show.compare("t", frame([[50, "nan", 0.2], [300, "b", 0.4]]), caption="")
    (tmp_path / "reference").mkdir()
    (tmp_path / "reference" / "t.csv").write_text(displayed[0][1]["csv"])
    (tmp_path / "reference" / "run.json").write_text('{"corpus": "big", "tokens": 2100000}')
    ours, printed = frame([[100, "a", 0.6], [50, "nan", 0.3]]), frame([[50, "nan", 0.1]])
    show.compare("t", ours, printed, caption="", formats={"r": ".1f"})
    assert cells(displayed[1][0]) == [
        ["100", "a", "–", "–", "0.6"],
        ["50", "nan", "0.1", "0.2", "0.3"],
        ["300", "b", "–", "0.4", "–"],
    ]
    assert (
        "reference run: stored results of this page, given 2 million tokens of big"
        in displayed[1][0]
    )


def test_dots_draw_each_source_with_the_intervals_that_it_has(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "DATA", tmp_path)
    (tmp_path / "reference").mkdir()
    (tmp_path / "reference" / "t.csv").write_text("d,word,r\n50,a,0.2\n300,c,0.4\n50,<b>,-inf\n")
    keys = pd.MultiIndex.from_tuples([(50, "<b>"), (50, "a")], names=["d", "word"])
    ours = pd.DataFrame({"r": [0.5, 0.75], "low": [0.25, 0.5], "high": [1, 1]}, keys)
    frames = show.sources("t", ours, ours[["r"]].rename(columns={"r": "other"}))
    panel = show.dots(frames, ["r", "low", "high"], show.vline(0))
    go.Figure(dict(panel))
    saved, run = panel["data"]  # the paper has no r, so it gets no entry in the legend
    levels = panel["layout"]["yaxis"]["categoryarray"]
    assert [" ".join(k.split()) for k in levels] == ["d = 50, &lt;b&gt;", "d = 50, a", "d = 300, c"]
    assert (saved["name"], saved["y"], list(saved["x"])) == ("ref.", levels[1:], [0.2, 0.4])
    assert (run["name"], run["y"], list(run["x"])) == ("this run", levels[:2], [0.5, 0.75])
    assert [list(run["error_x"][k]) for k in ("arrayminus", "array")] == [[0.25, 0.25], [0.5, 0.25]]
    assert np.isnan(saved["error_x"]["array"]).all()
    assert saved["marker"]["symbol"] != run["marker"]["symbol"]
    assert len(panel["layout"]["shapes"]) == 1


def test_dots_of_nothing_are_an_empty_panel():
    nothing = pd.DataFrame({"r": []}, pd.Index([], name="d"))
    assert show.dots(show.sources("no such table", nothing), ["r"])["data"] == []


def test_dots_by_a_level_give_a_panel_to_each_frame_and_a_dot_to_each_value():
    keys = pd.MultiIndex.from_product([["real", "model"], ["a", "b"]], names=["text", "law"])
    frame = pd.DataFrame({"r": [1.0, 2, 3, 4]}, keys)
    first, second = show.dots_by("text", {"one": frame, "two": -frame}, ["r"])
    assert {t["name"]: list(t["x"]) for t in second["data"]} == {
        "real": [-1, -2],
        "model": [-3, -4],
    }
    assert (first["layout"]["meta"], first["data"][0]["y"]) == ("one", ["a", "b"])


def test_a_folded_table_shows_its_title_as_text_and_keeps_its_cells(displayed):
    show.table(pd.DataFrame({"n": [7]}), "caption", fold="<In full>")
    assert '<details class="ld-fold"><summary>&lt;In full&gt;</summary>' in displayed[0][0]
    assert cells(displayed[0][0]) == [["7"]]


def test_a_verdict_records_its_anchor(displayed):
    show.verdict("Eq. 44", "claim", "<finding>", "replicated")
    [(page, record)] = displayed
    assert f'id="{record["anchor"]}"' in page
    assert "&lt;finding&gt;" in page


@pytest.mark.parametrize(("item", "status"), [("Eq. 44", "yes"), ("Ours: distance", "replicated")])
def test_a_claim_and_a_question_each_have_their_own_statuses(item, status):
    with pytest.raises(InputError, match="status must be"):
        show.verdict(item, "claim", "finding", status)
