"""Text as people save it gives the tokens of the same words in a plain file."""

import textwrap

import pytest

import helpers as h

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
