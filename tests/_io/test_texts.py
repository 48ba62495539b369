import bz2
import csv
import gzip
import io
import json
import textwrap
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import helpers as h
from helpers._io import decoding
from helpers._io.texts import read_text
from helpers._io.wrappers import DOCUMENT
from helpers.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SENTENCES = [
    "The ferry left at dawn, and nobody on the quay thought to count the crates that went with it.",
    "By noon the harbour master had found three of them under a tarpaulin behind the chandlery.",
    "He wrote to the owners, who did not reply, and then to the insurers, who replied at length.",
    "The crates stayed where they were until the winter, when somebody needed wood for a stove.",
]
PARAGRAPH = " ".join(SENTENCES)
WRAPPED = f"{textwrap.fill(PARAGRAPH, 60)}\n\n{textwrap.fill(PARAGRAPH, 60)}\n"
BOOK = (
    "The Project Gutenberg eBook of Crates\n\n*** START OF THE PROJECT GUTENBERG EBOOK CRATES ***\n"
    f"\n{WRAPPED}\nEnd of Project Gutenberg's Crates\n\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK CRATES ***\nA licence.\n"
)
WIKITEXT = (
    " \n = Tea = \n \n = = A = B = = \n well @-@ known 1 @,@ 000 @.@ 5 a <unk> @-@ b x = y \n"
)
WIKITEXT_LINES = ["Tea", "A = B", "well-known 1,000.5 a <unk> b x = y"]
ARTICLE = (
    "AT&amp;T &lt;br&gt;H<sub>2</sub>O&amp;nbsp;formula_1 caf&#233; <ref name=x>R&D;</ref> <unk>"
)
ARTICLE_LINE = "AT&T H2O café R&D; <unk>"
DOC = f'<doc id="1" url="?curid=1" title="a > b">\nTitle\n\n{ARTICLE}\nx <y and z> w\n</doc>\n'


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("text") / "nameless"


@pytest.fixture(scope="module")
def read(path):
    def read(data, **options):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        blocks = unmarked(path, **options)
        assert all(block[-1:].isspace() and b"\r" not in block for block in blocks)
        assert not blocks or blocks[-1].endswith(b"\n")
        return "".join(block.decode() for block in blocks)

    return read


def unmarked(path, **options):
    return [block.replace(DOCUMENT, b"") for block in read_text(path, **options)]


def lines(text):
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]


def parquet(**columns):
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer, row_group_size=2)
    return buffer.getvalue()


def arrow(writer):
    buffer, table = io.BytesIO(), pa.table({"text": ["a b"]})
    with writer(buffer, table.schema) as file:
        file.write(table)
    return buffer.getvalue()


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"\xef\xbb\xbfa b a", "a b a\n"),
        (b"a b\r\nc d", "a b\nc d\n"),
        (b"a b\rc d\r", "a b\nc d\n"),
        (b"a <unk> b", "a <unk> b\n"),
        (b"a &amp; <b>", "a &amp; <b>\n"),
        (b"a stray\0 byte", "a stray\0 byte\n"),
        (b"BZh is a word", "BZh is a word\n"),
        (b"".join(bz2.compress(part) for part in (b"a b", b"c d\n", b"e")), "a bc d\ne\n"),
        (b"", ""),
    ],
)
def test_plain_text(read, data, text):
    assert read(data) == text


@pytest.mark.parametrize("size", [1, 7, 4096])
def test_one_long_line_streams_in_small_blocks(path, size):
    path.write_bytes(b"ab cd " * 10_001)
    blocks = unmarked(path, block_size=size)
    assert [token for block in blocks for token in block.split()] == [b"ab", b"cd"] * 10_001
    assert b"".join(blocks).count(b"\n") == 1
    assert max(len(block.rstrip(b"\n")) for block in blocks) <= size + 2


@pytest.mark.parametrize("size", [1, 5, 1 << 21])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("день 日本\n\U0001d51e", ["день 日本", "\U0001d51e"]),
        (WIKITEXT, WIKITEXT_LINES),
        (DOC, ["Title", ARTICLE_LINE, "x <y and z> w"]),
        (json_lines({"id": 1, "url": "", "title": "", "text": ARTICLE}), [ARTICLE_LINE]),
        (BOOK * 2, [PARAGRAPH] * 4),
    ],
    ids=["plain", "wikitext", "doc", "json", "gutenberg"],
)
def test_formats_as_windows_saves_them(read, text, expected, codec, size):
    saved = ("\ufeff" + text.replace("\n", "\r\n")).encode(codec)
    assert lines(read(saved, block_size=size)) == lines(read(text)) == expected


@pytest.mark.parametrize("size", [3, 1 << 21])
def test_another_encoding_is_read_by_option_or_refused_by_line(read, size):
    data = "a\r\nb\r\ncafé’s\r\n".encode("cp1252")
    assert read(data, encoding="cp1252", block_size=size) == "a\nb\ncafé’s\n"
    for encoding in (None, "ascii"):
        with pytest.raises(InputError, match=r"nameless, line 3: .*--encoding"):
            read(data, encoding=encoding, block_size=size)


@pytest.mark.parametrize("encoding", ["klingon", "base64", "", 8])
def test_an_unknown_encoding_is_refused(read, encoding):
    with pytest.raises(InputError, match="must name a text encoding"):
        read("a", encoding=encoding)


def test_hard_wrapped_prose_is_unwrapped_unless_told_not_to(read):
    assert lines(read(WRAPPED)) == [PARAGRAPH] * 2
    assert read(WRAPPED, unwrap=False) == WRAPPED
    assert lines(read(WRAPPED, unwrap=True)) == [PARAGRAPH] * 2
    assert lines(read(BOOK, unwrap=False)) == lines(WRAPPED)


def test_unwrap_is_true_or_false(read):
    assert lines(read(BOOK, unwrap=np.False_)) == lines(WRAPPED)
    for unwrap in np.array([True, False]), "no":
        with pytest.raises(InputError, match="unwrap must be True or False"):
            read(WRAPPED, unwrap=unwrap)


def test_a_sentence_a_line_is_left_alone(read):
    text = "\n".join(SENTENCES * 5) + "\n"
    assert read(text) == text


def test_much_text_after_a_licence_is_not_skipped_silently(read):
    with pytest.raises(InputError, match="more than a licence"):
        read(BOOK + WRAPPED * 100)


@pytest.mark.parametrize("unwrap", [None, True])
def test_records_stay_apart(read, unwrap):
    texts = ["a &amp; b", "", None, "c d\r\n", "e"]
    for data in (json_lines(*({"body": t} for t in texts)) + "\n", parquet(body=texts)):
        assert lines(read(data, column="body", unwrap=unwrap)) == ["a &amp; b", "c d", "e"]
        with pytest.raises(InputError, match=r"--column.*'body'"):
            read(data)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_gives_its_column_alone(read, delimiter):
    cells = ["long " * 40_000, 'He said "go", and went', "", "one\ntwo; three\tfour"]
    saved = io.StringIO()
    rows = [["", "text", "label"], [], *([n, cell, "good"] for n, cell in enumerate(cells))]
    csv.writer(saved, delimiter=delimiter).writerows(rows)
    data, expected = "\ufeff" + saved.getvalue(), lines("\n".join(cells))
    assert lines(read(data)) == expected
    assert lines(read(data.replace("text", '"review"'), column="review")) == expected
    assert lines(read(data, column="")) == lines(saved.getvalue())


@pytest.mark.parametrize("row", ["2,a, b", "2", '2,"cut off', '2,"No," I said'])
def test_a_broken_row_is_refused_by_line(read, row):
    with pytest.raises(InputError, match="nameless, line 3: not a row"):
        read(f"id,text\n1,a\n{row}\n")


@pytest.mark.parametrize("text", ["Well, text\nOh, no\n", "text\na, b\n", "\tA cat.\n\tA dog.\n"])
def test_prose_with_commas_or_tabs_stays_prose(read, text):
    assert read(text) == text


TEXTS = ['One, "two"\nred café.', "Ça va; 3"]
TABLE = 'id,text,label\n1,"One, ""two""\nred café.",good\n2,Ça va; 3,bad\n'
RECORDS = [{"id": k, "text": text} for k, text in enumerate(TEXTS)]
TOKENS = [text.split() for text in lines("\n".join(TEXTS))]
SAVED = {
    "csv": TABLE,
    "capitals": TABLE.replace("text", "TEXT"),
    "title": "Reviews of 2024\nExported, by hand\n\n" + TABLE,
    "padded title": "Reviews,,\n,,\n" + TABLE,
    "excel's hint": "sep=,\n" + TABLE,
    "empty rows": "\n" + TABLE.replace("good\n", "good\n,,\n\n") + ",,\n",
    "header again": TABLE.replace("good\n", "good\nid,text,label\n"),
    "pandas": pd.DataFrame(RECORDS).to_csv(),
    "pandas tsv": pd.DataFrame(RECORDS).to_csv(sep="\t", quoting=csv.QUOTE_ALL),
    "one column": pd.DataFrame({"text": TEXTS}).to_csv(index=False),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "fenced array": f"```json\n{json.dumps(RECORDS, indent=2)}\n```\n",
    "array of strings": json.dumps(TEXTS, indent=2),
    "wrapped array": json.dumps({"version": "1", "data": RECORDS}, indent=2),
    "pandas json": pd.DataFrame(RECORDS).to_json(),
    **{
        f"pandas json by {orient}": pd.DataFrame(RECORDS).to_json(orient=orient, indent=1)
        for orient in ("columns", "index", "split", "table")
    },
    "array of token lists": json.dumps(TOKENS),
    "lines of strings": json_lines(*TEXTS),
    "lines of token lists": json_lines(*TOKENS),
    "records of tokens": json_lines(*({"Text": tokens} for tokens in TOKENS)),
    "records of paragraphs": json_lines({"text": lines("\n".join(TEXTS))}),
    "parquet of tokens": parquet(text=TOKENS),
    "parquet of paragraphs": parquet(text=[TEXTS, None, []]),
    "parquet of sentences": parquet(text=[TOKENS]),
    "parquet of bytes": parquet(text=[text.encode() for text in TEXTS]),
    "packed parquet": gzip.compress(parquet(text=TEXTS)),
    "wiki40b": '\n_START_ARTICLE_\nOne, "two"\n_START_PARAGRAPH_\nred café._NEWLINE_Ça va; 3',
    "wiki40b rows": json_lines({"text": 'One, "two"_NEWLINE_red café.\n_START_SECTION_\nÇa va; 3'}),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_same_text_however_it_is_saved(read, form):
    assert lines(read(SAVED[form])) == lines(read(SAVED[form], block_size=3))
    assert lines(read(SAVED[form])) == ['One, "two"', "red café.", "Ça va; 3"]


@pytest.mark.parametrize(
    "form", ["csv", "array", "pandas json", "array of strings", "lines of strings"]
)
def test_each_row_or_item_is_a_document(path, form):
    path.write_text(SAVED[form], encoding="utf-8")
    assert h.read_corpus(path).document_starts.tolist() == [0, 4]


def test_json_strings_longer_than_what_is_looked_at(read):
    text = "é\n" * 20_000
    assert read(json_lines(text, text)) == text * 2


def test_a_table_without_quoting_keeps_its_quotations(read):
    assert read('id\ttext\n1\t"No," I said.\n2\t"Why\n') == '"No," I said.\n"Why\n'


def test_a_file_that_is_called_a_table_is_one(tmp_path):
    (path := tmp_path / "a.CSV").write_text('id, text\n1, "a, b"\n')
    assert unmarked(path) == [b"a, b\n"]


def test_a_column_is_not_ignored_in_silence(read):
    with pytest.warns(UserWarning, match="no header names a column 'review'"):
        read(PARAGRAPH, column="review")


@pytest.mark.parametrize(
    "text", ['"Go," he said.\n"No."\n', "[1] A note.\n[2] More.\n", "Well, yes\nOh, no\nAh, so\n"]
)
def test_prose_with_quotes_or_brackets_stays_prose(read, text):
    assert read(text) == text


@pytest.mark.parametrize("size", [5, 1 << 21])
@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("*** START OF THIS PROJECT GUTENBERG EBOOK CRATES,\nOR THE QUAY ***", ""),
        ("***START OF THE PROJECT GUTENBERG EBOOK CRATES\nOR\nTHE QUAY***", ""),
        ("*** START OF PROJECT GUTENBERG EBOOK X ***", "*** END OF PROJECT GUTENBERG EBOOK X ***"),
        ("*END*THE SMALL PRINT! FOR ETEXTS*Ver.04.29.93*END*", "End of Project Gutenberg Etext"),
        ("*** START OF THE COPYRIGHTED PROJECT GUTENBERG EBOOK", "*** START: FULL LICENSE ***"),
    ],
)
def test_other_marks_of_project_gutenberg(read, start, end, size):
    book = f"Project Gutenberg's Crates\n{start}\n{WRAPPED}" + (end and f"\n{end}\nA licence.\n")
    assert lines(read(book, block_size=size)) == [PARAGRAPH] * 2


def test_a_format_is_recognised_under_a_comment_and_with_odd_spaces(read):
    records = json_lines({"text": "a"}, {"text": "b"})
    assert read(f"# exported\n{records}") == read(f"```jsonl\n{records}```") == "a\nb\n"
    assert lines(read(f"cut here\n</doc>\n{DOC}"))[:2] == ["cut here", "Title"]
    assert lines(read(BOOK.replace("START OF", "START\xa0OF"))) == [PARAGRAPH] * 2


def test_the_encoding_that_is_named_is_used_unless_a_mark_declares_one(read):
    assert read("café\n", encoding="cp1252") == "cafÃ©\n"
    assert read("\ufeffcafé\n", encoding="cp1252") == "café\n"


def test_a_categorical_column_is_text(read):
    assert read(parquet(text=pa.array(["a", "b", "a"]).dictionary_encode())) == "a\nb\na\n"


def test_zip_members_stay_apart(read):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in {"1": "a b", "2": "", "3": '{"text": "c"}'}.items():
            archive.writestr(name, text)
    assert read(buffer.getvalue()) == "a b\nc\n"


def test_wikitext_in_parquet_with_progress(read):
    data, steps = parquet(text=WIKITEXT.splitlines(keepends=True)), []
    assert lines(read(data, progress=steps.append, block_size=5)) == WIKITEXT_LINES
    assert sum(steps) == len(data)


def test_half_a_surrogate_pair_is_replaced(read):
    assert read(r'{"text": "a \ud83d b"}') == "a \ufffd b\n"


REFUSED = {
    "WikiExtractor": bz2.compress(b'<?xml version="1.0"?>\n<mediawiki xmlns="x"><page>'),
    "a PDF": b"%PDF-1.7\n\xe2\xe3",
    "an HTML page": "\n<!DOCTYPE html><p>a".encode("utf-16"),
    "an XML file": b'<?xml version="1.0"?><a/>',
    "binary file": bytes(range(256)),
    "utf-16-le": "no mark".encode("utf-16-le"),
    "archive is cut off": gzip.compress(b"a b c")[:-3],
    "parquet file is cut off": parquet(text=["a"])[:-3],
    "parquet file that needs unpacking": bz2.compress(parquet(text=["a"])),
    "column 'text'": parquet(text=[1]),
    "line 2: expected a whole JSON object": b'{"text": "a"}\n{"text": "b',
    "line 2: there is no text": b'{"text": "a"}\n{"text": 3}',
    "line 3: expected a whole JSON object": b'[\n {"text": "a"},\n {"text": "b',
    "item 2: there is no text": b'[{"text": "a"}, 3]',
    r"--column.*'id', 'review', 'stars'": b"id;review;stars\n1;Good, I think.;5\n2;Bad;1\n",
    "more than one text column": b"text,text\na,b\n",
    "an Arrow file": arrow(pa.ipc.new_file),
    "is an Arrow file": arrow(pa.ipc.new_stream),
    "an SQLite database": b"SQLite format 3\0\x10\0",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_not_read_is_named(read, cause):
    with pytest.raises(InputError, match=f"nameless.*{cause}"):
        read(REFUSED[cause])


def test_a_run_and_a_record_are_bounded(read, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_RECORD", 100)
    assert read("a" * 100 + " b" * 200, block_size=16).count("b") == 200
    with pytest.raises(InputError, match="100 bytes pass without white space"):
        read("a" * 101 + " b", block_size=16)
    with pytest.raises(InputError, match="100 bytes pass without a line end"):
        read(json_lines({"text": "a " * 100}), block_size=16)


PIECES = [b" ", b"\n", b"\r", b"\r\n", b"a", "é".encode(), b"\xef\xbb\xbf", b"\xff\xfe", b"<b>"]
PIECES += [b"&#13;", b"&#xD800;", b" @-@ ", b" = a = \n", b"<doc id=", b'{"text": "a"}\n', b"PAR1"]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=12).map(b"".join),
    st.integers(1, 9),
    st.booleans(),
)
def test_any_bytes_read_the_same_in_any_blocks_or_are_refused(read, data, size, unwrap):
    def outcome(**options):
        try:
            return read(data, unwrap=unwrap, **options)
        except InputError:
            return None

    assert outcome(block_size=size) == outcome()


@settings(derandomize=True, deadline=None)
@given(st.text("ab é語\t\r\n\ufeff"), st.integers(1, 9))
def test_plain_text_keeps_its_lines(read, text, size):
    expected = lines(text.replace("\r", "\n").replace("\ufeff", ""))
    assert lines(read(text, block_size=size)) == expected
