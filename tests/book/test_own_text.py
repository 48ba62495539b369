"""The reader gives Chapter 15 a text, and gets the curves of ``by_distance``."""

import itertools
import re
import textwrap

import numpy as np
import pytest
from playwright.sync_api import expect

import helpers as h
from helpers._io.files import BOOK_ROOT
from helpers.claims.distance_tables import band_tables
from helpers.claims.pair_stories import attracting_opposites, one_way_pairs
from tests.book.reader import drawn, plotted, tool, type_in, visit

pytestmark = pytest.mark.book

GIVE = """(figure, [kind, files]) => {
    const data = new DataTransfer();
    for (const [name, text] of files) {
        if (name) data.items.add(new File([text], name));
        else data.setData("text/plain", text);
    }
    const how = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    const event = kind === "drop" ? new DragEvent(kind, how) : new ClipboardEvent(kind, how);
    figure.querySelector("textarea").dispatchEvent(event);
}"""
TOKENS = """async bytes => Reading.tokens(await Reading.text(new Blob([new Uint8Array(bytes)])))"""


def paragraphs(seed, number):
    """Prose in an invented language, with five parts of speech and a topic to each paragraph."""
    rng = np.random.default_rng(seed)
    syllables = ["ka", "lo", "mi", "ré", "tu", "sha", "n’o"]
    lexicon = np.array(["".join(three) for three in itertools.product(syllables, repeat=3)])
    lexicon = lexicon[:300].reshape(5, 60)
    topics = np.random.default_rng(0).gamma(1.0, size=(4, 60)) / np.arange(1, 61)
    for _ in range(number):
        topic = topics[rng.integers(4)]
        parts = np.cumsum(rng.choice([1, 2], 120, p=[0.85, 0.15])) % 5
        words = lexicon[parts, rng.choice(60, 120, p=topic / topic.sum())]
        yield " ".join(f"{' '.join(some).capitalize()}." for some in words.reshape(4, 30))


def typeset(texts):
    """As Project Gutenberg has a novel, with a word broken at the end of every fifth line."""
    lines = "\n\n".join(textwrap.fill(text, 70) for text in texts).split("\n")
    for k in range(0, len(lines), 5):
        if len(lines[k]) > 60 and lines[k][-4:].isalpha():
            lines[k] = f"{lines[k][:-2]}-\n{lines[k][-2:]}"
    marks = [f"*** {end} OF THE PROJECT GUTENBERG EBOOK KALO ***" for end in ("START", "END")]
    book = ["The Project Gutenberg eBook of Kalo", marks[0], *lines, marks[1], "The licence. " * 99]
    return "\n".join(book).replace("\n", "\r\n")


@pytest.fixture
def figure(site, tab):
    visit(tab, site, "notebooks/15_your_corpus", "#your-text")
    expect(tab.locator(".ld-drop")).to_be_in_viewport()
    yield drawn(tab.locator("#own_text"))
    assert tab.faults == []


def status(figure):
    return figure.locator(".ld-drop [role=status]")


def assert_curves(figure, corpus, words):
    expect(status(figure)).to_contain_text(f": {corpus.n_tokens:,} words.", timeout=90_000)
    expect(figure.locator(".ld-readout")).to_contain_text("In your text")
    wanted = h.by_distance(corpus, words=words)
    assert 3 <= wanted["negative"].count() < len(wanted)
    for (_, curve), measure in zip(plotted(figure), ["negative", "order"], strict=True):
        bars = curve["error_y"]
        value, below, above = np.array([curve["y"], bars["arrayminus"], bars["array"]], float)
        shown = np.transpose([value, value - below, value + above])
        np.testing.assert_allclose(shown, wanted.filter(like=measure), atol=1e-4)


def test_a_dropped_novel_gets_the_curves_and_pairs_that_the_package_finds(figure, tab, tmp_path):
    texts = list(paragraphs(1, 700))
    novel = typeset(texts + texts[100:110])  # a passage is printed twice
    (tmp_path / "novel.txt").write_bytes(novel.encode())
    corpus = h.read_corpus(tmp_path / "novel.txt")
    figure.evaluate(GIVE, ["drop", [["novel.txt", novel]]])
    assert_curves(figure, corpus, 100)

    type_in(figure, 1, "2")
    halves = band_tables(corpus, [(2, 2)], 100)[0].sum(axis=1)
    words, counts, readout = corpus.words, halves.sum(axis=0), figure.locator(".ld-readout")
    opposites = [f"{words[i]} + {words[j]}" for i, j in attracting_opposites(halves)]
    expect(readout).to_contain_text(f"distance 2, opposites that attract: {opposites[0]}, ")
    assert ", ".join(opposites) in readout.text_content()
    for i, j in one_way_pairs(halves, 3):
        assert f"{words[i]} {words[j]}” {counts[i, j]} to {counts[j, i]}" in readout.text_content()
    tab.wait_for_url("**/15_your_corpus.html?own_text.distance=2#own_text")

    tool(figure, "Reset").click()
    expect(readout).to_contain_text("In WikiText-2")
    assert [len(panel) for panel in plotted(figure)] == [1, 1]


def test_each_chosen_file_is_a_document_and_more_words_can_be_counted(figure, tmp_path):
    files = [tmp_path / f"{seed}.txt" for seed in range(3)]
    for seed, (file, number) in enumerate(zip(files, (2, 500, 600), strict=True)):
        file.write_text("\n".join(paragraphs(seed, number)), ["utf-8", "utf-16", "utf-8-sig"][seed])
    figure.locator("[type=file]").set_input_files(files)
    type_in(figure, 0, "200")
    assert_curves(figure, h.read_corpus(files), 200)


def test_what_the_page_cannot_use_gets_a_plain_message(figure):
    command = "latent-discourse audit"
    for name, content, wanted in [
        ("paper.pdf", b"%PDF-1.7\n", f"not plain text.*{command} paper.pdf --html"),
        ("a.txt", b"\x1f\x8b\x08\x00\x00\x00\x00", f"a.txt is not plain text.*{command} a.txt"),
        ("<b>; rm.txt", b"<!DOCTYPE html><p>Hello", f"<b>; rm.txt is not.*{command} YOUR_FILE "),
        ("rows.csv", b"id,text\n1,Fine\n", "rows.csv is not plain text"),
        ("old.txt", "Un café.".encode("cp1252"), f"UTF-8.*{command} old.txt --encoding cp1252 "),
        ("big.txt", b"a " * 5_000_001, f"10.1 MB, and this page takes 10 MB.*{command} big.txt"),
        ("empty.txt", b"", "Too little text: in 0 words"),
    ]:
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        figure.locator("[type=file]").set_input_files(file)
        expect(status(figure)).to_contain_text(re.compile(wanted), timeout=90_000)
    figure.evaluate(GIVE, ["paste", [["", " ".join(paragraphs(0, 5))]]])
    expect(status(figure)).to_contain_text("Too little text: in 600 words")
    assert [len(panel) for panel in plotted(figure)] == [1, 1]


@pytest.mark.parametrize(
    "text",
    [
        "“Don’t,” said O'Neil's well-known _aunt_—at 3.14 o’clock… 'tis the dogs' ﬁrst. <unk>",
        "İstanbul, ΟΔΟΣ, cafe\u0301 café, col·lecció, soft\xadhyphen, zero\u200bwidth, हिन्दी x²",
        "See https://a.example/b?c=1, www.example.org or ann@example.com. Tom &amp; Ann&#39;s dog",
        textwrap.fill("He said. " + "The government is well known to be slow, " * 9, 48)
        + " govern-\nment and well-\nknown and un-\nheard of",
        "If x <y then, as we saw, a = 1. And so z> w, in <i>it</i>alics or <font size=2>small."
        + " The rest is plain prose." * 40,
        "A verse that ends in self-\nDoubt, and a half-\nline.",
    ],
)
def test_the_page_finds_the_words_that_read_corpus_finds(tab, tmp_path, text):
    (tmp_path / "text.txt").write_text(text, "utf-8")
    corpus = h.read_corpus(tmp_path / "text.txt", min_count=1)
    wanted = [[*corpus.words, "<unk>"][word] for word in corpus.ids() if word >= -1]
    tab.add_script_tag(path=BOOK_ROOT / "book/_static/figures/reading.js")
    assert tab.evaluate(TOKENS, list(text.encode())) == wanted
