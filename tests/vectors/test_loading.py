import bz2
import csv
import gzip
import io
import itertools
import lzma
import warnings
import zipfile
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from helpers._io import vector_rows
from helpers._io.streams import Stream
from helpers._io.vector_rows import write_word2vec
from helpers.errors import InputError
from helpers.vectors.loading import read_vectors
from helpers.vectors.table import Vectors

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

PLAIN = b"the 1 2\nof 3 4\n"
TABLE = {"the": [1, 2], "of": [3, 4]}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors") / "nameless"


@pytest.fixture(scope="module")
def read(path):
    def read(data, **options):
        path.write_bytes(data)
        vectors = read_vectors(path, **options)
        assert vectors.array.dtype == np.float32
        assert np.isfinite(vectors.array).all()
        return dict(zip(vectors.words, vectors.array.tolist(), strict=True))

    return read


def binary(table, end=b"\n"):
    rows = [word.encode() + b" " + np.array(row, "<f4").tobytes() for word, row in table.items()]
    return b"%d %d\n" % np.shape(list(table.values())) + end.join(rows) + end


def zipped(*members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in enumerate(members):
            archive.writestr(str(name), data)
    return buffer.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zipped])
@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        b"2 2\n" + PLAIN,
        b"\xef\xbb\xbf2 2 \r\nthe 1.0 2e0 \r\n\r\nof\t3\t+4",
        PLAIN.decode().encode("utf-16"),
        PLAIN + b"<unk> 0 0\n",
        b"2 2\n" + PLAIN + b"<unk> 0 0\n",
        binary(TABLE),
        binary(TABLE, b""),
        b"word\t0\t1\nthe\t1\t2\nof\t3\t4\n",
        b"word 0 1\nthe 1.0 2.0\nof 3.0 4.0\n",
        b"the,1,2\nof,3,4\n",
        b"the\t1\t2\nof\t3.0\t4.0\n",
        b",0,1\nthe,1.0,2.0\nof,3.0,4.0\n",
        b"word,0.0,1.0\nthe,1.0,2.0\nof,3.0,4.0\n",
        b";1,00;2,00\nthe;1,00;2,00\nof;3,00;4,00\n",
        b'"","V1","V2"\n"the",1,2\n"of",3,4\n',
        b"term;x;y\r\nthe;1,0;2,0\r\nof;3,0;4,0\r\n",
    ],
)
def test_every_form_gives_the_same_vectors(read, data, pack):
    assert read(pack(data)) == read(pack(data), limit=3) == TABLE
    assert read(pack(data), limit=1) == {"the": [1, 2]}


FRAME = pd.DataFrame({"the": [0.5, -1.25, 1], "1990": [2.5, 0, 3], "of": [4.5, 5.5, -6]}).T
WORDS_FIRST = FRAME.reset_index(names="word")
WORDS_LAST = FRAME.assign(word=FRAME.index).reset_index(drop=True)
CSV = "word,d1,d2,d3\n" + FRAME.to_csv(header=False)
NUMBERED = WORDS_FIRST.set_axis([1, 2, 3]).set_axis(["word", "V1", "V2", "V3"], axis=1)
AS_R = {"sep": " ", "quoting": csv.QUOTE_NONNUMERIC, "index_label": False}
SAVED = {
    "R": FRAME.add_prefix("V").to_csv(**AS_R),
    "R without a header": FRAME.to_csv(header=False, **AS_R),
    "R with row numbers": NUMBERED.to_csv(**AS_R),
    "R without quotes": NUMBERED.to_csv(sep=" ", index_label=False),
    "R's write.csv2": NUMBERED.to_csv(sep=";", decimal=",", quoting=csv.QUOTE_ALL),
    "empty last rows": CSV + ",,,\n,,,\n",
    "empty last columns": CSV.replace("\n", ",,\n"),
    "Excel's hint": "sep=,\n" + CSV,
    "a title": "My vectors\n\n" + CSV,
    "a padded title": "My vectors,2024,,\n,,,\n" + CSV,
    "a title and no header": "My vectors,,,\n" + FRAME.to_csv(header=False),
    "the header again": CSV.replace("of,", "word,d1,d2,d3\nof,"),
    "padded cells": CSV.replace(",", " , ").replace("the", " the"),
    "row numbers": WORDS_FIRST.to_csv(),
    "words last": WORDS_LAST.to_csv(index=False),
    "words last, with row numbers": WORDS_LAST.to_csv(),
    "words last, bare": WORDS_LAST.to_csv(index=False, header=False, sep="\t"),
    "a part of speech": WORDS_FIRST.assign(pos=["det", "num", "det"]).to_csv(),
    "a total": CSV + "Total,7.5,4.25,-2\n",
    "counts": FRAME.assign(count=[9, 8, 7]).to_csv(),
    "a space, then commas": "the 0.5,-1.25,1\n1990 2.5,0,3\nof 4.5,5.5,-6\n",
    "a tab, then commas": "the\t0.5,-1.25,1\n1990\t2.5,0,3\nof\t4.5,5.5,-6\n",
    "a comma, then spaces": "the,0.5 -1.25 1\n1990,2.5 0 3\nof,4.5 5.5 -6\n",
    "lists": FRAME.apply(list, axis=1).rename("vector").to_csv(),
    "arrays": 'word,vector\nthe,"[ 0.5 -1.25\n 1. ]"\n1990,[2.5 0. 3.]\nof,[ 4.5 5.5 -6. ]\n',
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_however_it_is_saved(read, form):
    assert read(SAVED[form].encode()) == FRAME.T.to_dict("list")


def test_one_row_with_commas_between_its_numbers(read):
    assert read(b"cat 0.5,-1.25,1") == {"cat": [0.5, -1.25, 1]}


@pytest.mark.parametrize("header", ["", "3 2\n"])
@pytest.mark.parametrize("words", [["the", ",", ";"], ['"a"', "b", '"'], ["1", "2", "3,5"]])
def test_punctuation_among_spaced_words_makes_no_table(read, header, words):
    rows = "".join(f"{word} 0.5 1.5\n" for word in words)
    assert read((header + rows).encode()) == {word: [0.5, 1.5] for word in words}


def test_a_first_vector_that_counts_upwards_is_no_header(read):
    assert list(read(b"the,0.0,1.0,2.0,3.0\nof,4.0,5.0,6.0,7.0\n")) == ["the", "of"]


def test_words_may_hold_spaces(read):
    found = read(b"a 1 2\n.\xc2\xa0. 3 4\nnew york 5 6\n")
    assert found == {"a": [1, 2], ".\xa0.": [3, 4], "new york": [5, 6]}


@pytest.mark.parametrize("mark", ",\t")
def test_a_table_from_pandas_keeps_odd_words(read, mark):
    table = {word: [k, 0.5] for k, word in enumerate([",", "route 66", '"', "3.5", "a;b", "the"])}
    assert read(pd.DataFrame(table).T.to_csv(sep=mark).encode()) == table


@pytest.mark.parametrize("end", [b"\n", b""])
@pytest.mark.parametrize("phrase", ["vitamin c", "new car", "a b c d", "são tomé"])
@pytest.mark.parametrize("dim", [2, 50])
def test_binary_words_may_hold_spaces(read, end, phrase, dim):
    rows = np.random.default_rng(0).normal(size=(3, dim)).astype(np.float32).tolist()
    for words in itertools.permutations(["the", phrase, "of"]):
        table = dict(zip(words, rows, strict=True))
        assert read(binary(table, end)) == table


@pytest.mark.parametrize(
    "data",
    [
        b"3 2\nthe 1 2\n  5 6\nof 3 4\n",
        b"  5.5 6.5\nthe 1 2\nof 3 4\n",
        b"the,1,2\n ,5,6\nof,3,4\n",
        b'the,1,2\n"\n",5,6\nof,3,4\n',
        binary({"the": [1, 2], " ": [5, 6], "of": [3, 4]}),
    ],
)
def test_a_row_whose_word_is_a_space_is_left_out(read, data):
    with pytest.warns(UserWarning, match="1 of its rows are left out"):
        assert read(data) == TABLE


def test_a_wide_space_is_a_word(read):
    assert read("\u3000 5 6\n".encode() + PLAIN) == {"\u3000": [5, 6]} | TABLE


def test_a_few_words_cut_inside_a_character_are_left_out(read):
    table = {"été": [1, 2], "cut": [3, 4], "où": [5, 6]}
    for data in binary(table), "été 1 2\ncut 3 4\noù 5 6".encode():
        with pytest.warns(UserWarning, match="row 2.*cut inside a character"):
            assert read(data.replace(b"cut", b"caf\xc3")) == {"été": [1, 2], "où": [5, 6]}


def test_a_model_is_read_by_name_or_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "helpers.vectors.hub.read_model", lambda x: Vectors([f"{x}", "b"], [[1], [2]])
    )
    assert read_vectors("hf:gpt2", limit=1).words == ["hf:gpt2"]
    assert read_vectors(tmp_path).words == [str(tmp_path), "b"]


def test_a_repeated_word_keeps_its_first_row(read):
    with pytest.warns(UserWarning, match="'a'") as caught:
        assert read(b"3 2\na 1 2\na 9 9\nb 3 4\n") == {"a": [1, 2], "b": [3, 4]}
    assert len(caught) == 1


def test_keys_are_strings_also_after_saving(read, path):
    table = read(b'nan 1 2\nnull 3 4\n" 5 6\n# 7 8\n')
    assert list(table) == ["nan", "null", '"', "#"]
    write_word2vec(path, list(table), list(table.values()))
    assert read(path.read_bytes()) == table


def test_a_bad_byte_beyond_the_limit_is_not_read(read):
    assert read(PLAIN + b"caf\xc3 5 6\n", limit=2) == TABLE


def test_another_encoding_is_read_by_option(read):
    assert list(read(b"2 2\ncaf\xc3 1 2\ncaf\xc4 3 4\n", encoding="latin-1")) == ["cafÃ", "cafÄ"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"2 3\na 1 2 3\nb 7\n", "line 3: expected a word and 3 numbers, found 1"),
        (b"2 3\na 1 2\nb 3 4\n", "line 2: expected a word and 3 numbers, found 2"),
        (b"a 1 2\nb 3 4 5\n", "line 2: expected a word and 2 numbers, found 3"),
        (b"a 1,5 2,5\n", "line 1: .*decimal points"),
        (b"3 2\n" + PLAIN, "line 4: expected 3 rows.*found 2"),
        (b"1 2\n" + PLAIN, "line 3: expected 1 rows.*found more"),
        (b"99999999999999999999 2\n" + PLAIN, "found 2"),
        (b"2 9999999999\n" + PLAIN, "dimension from 1 to 10,000"),
        (b"a nan 1", "line 1: expected .*finite.*found nan"),
        (b"a 1 2\nb 1e99 1", "line 2: expected .*finite.*found 1e99"),
        (b"2 2\ncaf\xc3 1 2\ncaf\xc4 3 4\n", "line 2: .*--vectors-encoding"),
        (b"a" * 1001 + b" 1", "line 1: .*limit of 1,000"),
        (binary(TABLE)[:-3], "row 2: expected 2 rows.*found 1"),
        (b"0.1\t0.2\t0.3\n-1\t0.5\t0.6\n", "no words"),
        (b"0.1,0.2,0.3\n", "no words"),
        (b",the,of\n0,0.1,0.3\n1,0.2,0.4\n", "no words.*transpose"),
        (b"word,d1,d2\ncat,0.5,1.5\ndog,,2\n", "line 3: expected a word and 2 numbers, found 1"),
        (b"cat,about 1,2\ndog,1,2\nemu,3,4\n", "line 1: expected a word and 2 numbers"),
        (b"word,d1,d2\ncat,1,2\ndog,1,(2)\nemu,3,(4)\n", "line 3: expected a word and 2"),
        (b"word,d1,d2\ncat,,1.5\ndog,1,2\n", "line 2: expected a word and 2 numbers, found 1"),
        (b"word,d1,d2\ncat,1,\ndog,1,2\nemu,3,4\n", "line 2: expected a word and 2 numbers"),
        (b"cat,1,2\ndog,NA,2\nemu,3,4\nfox,5,6\ngnu,7,8\n", "line 2: expected a word and 2"),
        (b"word,d1,d2\ncat,0.5,1.5\ndog,NA,2\n", "line 3: expected a word and 2"),
        (b"the,1,2\nof,3,4,5\nto,6,7\n", "line 2: expected a word and 2 numbers, found 3"),
        (b'\x08\0\0\0\0\0\0\0{"a":{}}', "a safetensors file"),
        (binary(TABLE) + b"more", "found more"),
        (binary({"a": [1, np.inf]}), "row 1: .*found inf"),
        (b"<!DOCTYPE html>\n<html>", "an HTML page"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "a fastText model"),
        (b"\x80\x04\x95", "pickle.*gensim.*nameless.*save_word2vec_format"),
        (zipped(PLAIN, PLAIN), "several files"),
        (gzip.compress(PLAIN)[:-2], "cut off"),
        (b"\n", "empty"),
        (b"0 2\n", "no vectors"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(read, data, cause):
    with pytest.raises(InputError, match=f"nameless.*{cause}"):
        read(data)


def test_keyed_vectors_are_copied():
    keyed = SimpleNamespace(index_to_key=["a", 7], vectors=np.eye(2, dtype=np.float32))
    assert read_vectors(SimpleNamespace(wv=keyed), limit=1).words == ["a"]
    vectors = read_vectors(keyed)
    assert (vectors.words, vectors.array.tolist()) == (["a", "7"], [[1, 0], [0, 1]])
    assert not np.shares_memory(vectors.array, keyed.vectors)
    with pytest.raises(InputError, match="KeyedVectors"):
        read_vectors({"a": [1]})


@pytest.mark.parametrize("size", [1, 13, 5000])
def test_binary_rows_cross_chunks(monkeypatch, size):
    monkeypatch.setattr(vector_rows, "BLOCK", size)
    array = np.random.default_rng(0).normal(size=(300, 9)).astype(np.float32)
    table = {f"é{i}": row for i, row in enumerate(array)}
    data = binary(table)
    words, found = vector_rows.binary_rows(Stream("rows", data, io.BytesIO(data)), None, None)
    assert (words, found.tobytes()) == (list(table), array.tobytes())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.text(max_size=4) | st.text("a1 \t\ufeff"), min_size=2, max_size=2, unique=True),
    arrays(np.float32, (2, 3), elements={"allow_nan": False, "allow_infinity": False}),
    st.sampled_from(["", ".gz"]),
)
def test_what_is_written_reads_back_exactly(path, words, array, suffix):
    path = path.with_suffix(suffix)
    try:
        write_word2vec(path, words, array)
    except InputError:
        assert any(word.split() != [word] for word in words)
        return
    found = read_vectors(path)
    assert (found.words, found.array.tobytes()) == (words, array.tobytes())
    assert path.read_bytes().startswith(b"\x1f\x8b" if suffix else b"2 3\n")


@pytest.mark.parametrize("word", ["", " a", "a\nb", "route 66", "\ud800", "a" * 1001, "the"])
def test_a_word_that_would_not_read_back_leaves_the_old_file(path, word):
    path.write_bytes(PLAIN)
    with pytest.raises(InputError, match=r"read back|listed twice"):
        Vectors(["the", word], np.eye(2)).save(path)
    assert path.read_bytes() == PLAIN


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from([b"", b"1 1\n", b"2 2\n"]),
    st.lists(st.sampled_from([b" ", b"\n", b"a", b" 1", b" 1e99"]) | st.binary(max_size=4)),
)
def test_any_bytes_give_finite_vectors_or_an_input_error(read, header, pieces):
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            assert read(header + b"".join(pieces))
    except InputError as error:
        assert "nameless" in str(error)
