"""Text as people save it gives the tokens of the same words in a plain file."""

import textwrap

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import helpers as h
from helpers.cli.text import count

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

PROSE = (
    "The ferry left at dawn, and nobody on the quay thought to count the crates that went with it. "
    "By noon the harbour master had found three of them under a tarpaulin behind the chandlery. "
    "He wrote to the owners, who did not reply, and then to the insurers, who replied at length. "
    "The crates stayed where they were until the winter, when somebody needed wood for a stove."
)


@pytest.fixture
def tokens(tmp_path):
    def tokens(text, name="corpus", **options):
        (tmp_path / name).write_bytes(text.encode())
        corpus = h.read_corpus(tmp_path / name, 1, **options)
        names = [*corpus.words, "|", "_"]
        sentences = " ".join(names[i] for i in corpus.ids()).split("|")
        return " | ".join(filter(None, map(str.strip, sentences)))

    return tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fine.<br /><br />Tom &amp; Ann", "fine | tom ann"),
        ('id,text\n1,"Fine.<br /><br />Tom &amp; Ann"\n', "fine | tom ann"),
        ("so &lt;b&gt;caf&eacute;&lt;/b&gt; it&amp;#39;s&nbsp;R&D;", "so café it's r d"),
        ("a <A HREF=x\n title='b > c' hidden>li</a>nk<p>d", "a link | d"),
        ("a<!-- b --> c <script>if (d < e) f()</script>g<|endoftext|>h", "a c g | h"),
        ("see https://t.co/x1 now", "see _ now"),
        ("at www.x.fr, (http://a.b/c?d=1&amp;e=é). Or bit.ly/x! Amazon.com", "at _ _ | or _ | _"),
        ("“http://a.org/b.” Then", "_ | then"),
        ("write to <ann.b+x@mail.example.org> or josé@x.es.", "write to _ or _"),
        ("\x1b[32mthe\x1b[0m \x1b[1;31mca\x1b[Kt", "the cat"),
        ("\ufb01rst first ｆｉｒｓｔ 𝐟𝐢𝐫𝐬𝐭 x²", "first first first first x²"),
    ],
)
def test_markup_is_no_word(tokens, text, expected):
    assert tokens(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("if x <y and z> w, a<b", "if x y and z w a b"),
        ("km/h and/or me@home e.g.the end.come @ann", "km h and or me home e g the end come ann"),
        ('<div class="cut\nShe said "no" to x > 3', "div class cut | she said no to x 3"),
    ],
)
def test_what_only_resembles_markup_is_kept(tokens, text, expected):
    assert tokens(text) == expected


def test_whitespace_takes_tokens_as_they_are(tokens):
    text = "<b> &amp; https://t.co/x1 \ufb01rst 我们今天去北京看长城"
    assert tokens(text, tokenize="whitespace") == text


@pytest.mark.parametrize("width", [40, 60, 72, 120])
@pytest.mark.parametrize("indent", ["", "    "])
def test_hard_wrapped_prose_is_clean(tokens, width, indent):
    wrapped = textwrap.indent(textwrap.fill(PROSE, width), indent)
    assert tokens(f"A title\n\n{wrapped}\n \n{wrapped}") == tokens(f"A title\n{PROSE}\n{PROSE}")


def test_wrapped_rows_are_unwrapped_and_stay_apart(tokens):
    row = textwrap.fill(PROSE[:-1], 60)
    assert tokens(f'id,text\n1,"{row}"\n2,"{row}"\n') == tokens(f"{PROSE}\n{PROSE}")


@pytest.mark.parametrize("unwrap", [None, True])
@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("govern-\nment", "government"),
        ("govern\xad\nment", "government"),
        ("Anglo-\nSaxon", "Anglo-Saxon"),
        ("harbour-\nmaster", "harbour-master"),
        ("no-\nbody, no body", "nobody, no body"),
    ],
)
def test_a_word_that_a_hyphen_broke_is_rejoined(tokens, broken, whole, unwrap):
    start = "Nothing more was heard of it for years, not from the"
    wrapped = f"{start} {broken}\n\n{textwrap.fill(PROSE, 60)}"
    assert tokens(wrapped, unwrap=unwrap) == tokens(f"{start} {whole}\n{PROSE}")


@pytest.mark.parametrize(
    "lines",
    [
        [
            "The ferry left the quay at break of day,",
            "And no one thought to count what it had borne;",
            "The master found three crates along the way",
            "Beneath a sheet of canvas, old and torn",
        ],
        PROSE.lower().replace(".", " .\n").splitlines(),
    ],
    ids=["verse", "tokenised"],
)
def test_lines_that_are_meant_stay_apart(tokens, lines):
    assert tokens("\n".join(lines)) == tokens("\n".join(lines), unwrap=False)


def test_short_rows_are_not_wrapped_prose(tokens):
    rows = [f"good film, though part {k} runs a little long" for k in range(4)]
    table = "id,text\n" + "".join(f'1,"{row}"\n' for row in rows)
    assert tokens(table) == tokens("\n\n".join(rows))


@pytest.mark.parametrize(
    "segmented",
    [
        "我们 今天 去 北京 看 长城 。 天气 很 好 ， 大家 都 很 高兴 。",
        "私 は 昨日 コミュニケーション の 本 を 読み まし た 。",
        "วันนี้ อากาศ ดี มาก เรา จึง ไป เที่ยว ทะเล กับ ครอบครัว",
        "天地 玄黄 " * 200,
    ],
    ids=["Chinese", "Japanese", "Thai", "unpunctuated"],
)
def test_text_without_spaces_is_refused_until_it_is_segmented(tokens, segmented):
    with pytest.raises(h.InputError, match=r"corpus: .*Segment"):
        tokens(segmented.replace(" ", ""))
    assert tokens(segmented).startswith(segmented[:5])
    assert tokens(f"{PROSE} {segmented.replace(' ', '')[:20]}").startswith("the ferry")


def conllu(*rows):
    return "".join(f"{k}\t{form}\tlemma\tNOUN\tNN\t_\t0\troot\t_\t_\n" for k, form in rows)


ANNOTATED = {
    "srt": "1\n00:00:01,000 --> 00:00:02,500\nCome home\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\n{\\an8}<i>It is</i>\n12 [bell rings]\n",
    "srt without blank lines": "1\n00:00:01,000 --> 00:00:02,500\nCome home\n"
    "2\n00:00:03,000 --> 00:00:04,000\nIt is\n12\n",
    "vtt": "WEBVTT - a title\nKind: captions\n\nNOTE a remark\n\nintro\n"
    "00:01.000 --> 00:02.500 align:start\n<v Ann>Come home\n\n00:03.000 --> 00:04.000\nIt is 12\n",
    "rolling vtt": "WEBVTT\n\n00:01.000 --> 00:02.500\n \nCome<00:01.500><c> home</c>\n\n"
    "00:02.500 --> 00:02.510\nCome home\n \n\n"
    "00:02.510 --> 00:04.000\nCome home\nIt<00:03.000><c> is 12</c>\n",
    "sbv": "0:00:01.000,0:00:02.500\nCome home\n\n0:00:03.000,0:00:04.000\nIt is 12\n",
    "conllu": "# sent_id = 1\n# text = Come home\n"
    + conllu(("1-2", "Come"), (1, "Co"), (2, "me"), (3, "home"))
    + "\n"
    + conllu((1, "It"), ("1.1", "unsaid"), (2, "is"), (3, "12")),
    "conll-2003": "-DOCSTART- -X- -X- O\n\nCome VB B-VP O\nhome NN B-NP B-LOC\n\n"
    "It PRP B-NP O\nis VBZ B-VP O\n12 CD B-NP O\n",
    "word and tag": "Come\tVERB\nhome\tNOUN\n\nIt\tPRON\nis\tAUX\n12\tNUM\n",
    "penn": "Come/VB home/NN ./.\nIt/PRP is/VBZ 12/CD\n",
    "brown": "\tCome/vb home/nr-tl ./.\n\n\tIt/pps is/bez 12/cd\n",
    "stanford": "Come_VB home_NN ._.\nIt_PRP is_VBZ 12_CD\n",
    "fasttext": "__label__pos __label__a-b Come home\n__label__neg It is 12\n",
    "numbered lines": "1\tCome home\n2\tIt is 12\n",
    "rows.csv": '17,"Come, home",pos\n18,It is 12,neg\n',
    "scores.csv": "Come home,0.5,1.5\nIt is 12,2.5,3.5\n",
    "labels.csv": "pos,Come home\npos,It is 12\n",
    "rows.tsv": "ham\tCome home\t2024-01-02 10:00\nspam\tIt is 12\t2024-01-03 11:00\n",
    "one column.csv": '"Come, home"\nIt is 12\n',
}


@pytest.mark.parametrize("name", ANNOTATED)
def test_times_tags_and_labels_are_no_words(tokens, name):
    assert tokens(ANNOTATED[name], name) == "come home | it is 12"


def test_whitespace_leaves_tags_on_their_tokens(tokens):
    assert tokens("the/DT cat/NN", tokenize="whitespace") == "the/DT cat/NN"
    assert tokens("the/DT cat/NN") == "the cat"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a", "% draft\n\\documentclass{article}\nSome text", "LaTeX.*pandoc"),
        ("a", "\\section{Method}\nWe \\emph{count}.", "LaTeX.*pandoc"),
        ("a", "( (S (NP (DT the) (NN cat))))", "treebank"),
        ("a.csv", "1,A title,Its long text.\n2,The next,More of it.\n", "no header.*3 'Its long"),
        ("a.csv", "pos,good film\nneg,bad film\n", "by its number if the table has no header"),
        ("a.csv", "1,Well, it is,pos\n2,It is not,neg\n3,No, no, no,neg\n", "differ in width"),
    ],
)
def test_what_cannot_be_told_from_the_words_is_refused(tokens, name, text, cause):
    with pytest.raises(h.InputError, match=cause):
        tokens(text, name)


def test_a_column_of_a_table_without_a_header_has_a_number(tokens):
    table = "news,A title,Its text\nsport,The next,More of it\n"
    assert tokens(table, "a.csv", column="3") == "its text | more of it"


def test_what_lies_beside_parquet_files_is_not_read(tmp_path):
    table = pa.table({"text": ["come home"]})
    pq.write_table(table, tmp_path / "part.0.parquet")
    for name in "_metadata", "_common_metadata":
        collected = [pq.read_metadata(tmp_path / "part.0.parquet")] if name == "_metadata" else []
        for metadata in collected:
            metadata.set_file_path("part.0.parquet")
        pq.write_metadata(table.schema, tmp_path / name, collected)
    (tmp_path / "_SUCCESS").write_text('{"committer": "magic"}')
    assert h.read_corpus(tmp_path).n_tokens == h.read_corpus(tmp_path / "*").n_tokens == 2


def test_counts_saved_among_the_texts_are_not_text(tmp_path):
    (tmp_path / "a.txt").write_text(PROSE)
    command = [str(tmp_path), "--out", str(tmp_path / "o.counts")]
    first, second = (CliRunner().invoke(count, command) for _ in range(2))
    assert (first.exit_code, second.exit_code, second.output) == (0, 0, first.output)
    with pytest.warns(UserWarning, match="saved counts"):
        assert h.read_corpus(sorted(tmp_path.iterdir())).n_tokens == len(PROSE.split())
