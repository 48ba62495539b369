import os
import subprocess
import sys
import unicodedata

import pytest
from pypdf import PdfReader

from helpers.publish.pdf import find_browser
from helpers.publish.sources import pages
from tests.book.reader import draw_all, visit


def letters(text):
    """Without spaces and ligatures, which printing changes."""
    return "".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").split())


def run_pdf(*arguments, **environment):
    command = [sys.executable, "-m", "helpers", "pdf", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_the_pdf_holds_the_whole_book(site, tab, tmp_path):
    run = run_pdf("--out", tmp_path / "book.pdf", "--site", site)
    assert run.returncode == 0, run.stderr
    book = PdfReader(tmp_path / "book.pdf")
    texts = [letters(page.extract_text()) for page in book.pages]
    starts = {letters(x.title): book.get_destination_page_number(x) for x in book.outline}
    assert len(starts) == len(pages())
    for title, start in starts.items():
        assert f"{title}{start + 1}" in texts[0]
        assert f"{start + 1}" in texts[start]
    whole = "".join(texts)
    assert "\\langle" not in whole and "\\frac" not in whole

    visit(tab, site, "notebooks/record/regressions")  # it has the widest tables
    rows = tab.locator(".ld-scroll tbody tr").all_text_contents()
    visit(tab, site, "notebooks/09_regressions")
    draw_all(tab)
    axes = tab.locator(".xtitle").all_text_contents()
    assert rows and axes
    assert [text for text in rows + axes if letters(text) not in whole] == []


@pytest.mark.parametrize(
    ("variable", "place"),
    [
        ("HOME", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        ("PROGRAMFILES(X86)", "Microsoft/Edge/Application/msedge.exe"),
    ],
)
def test_a_browser_is_found_where_macos_or_windows_keeps_it(monkeypatch, tmp_path, variable, place):
    (tmp_path / place).parent.mkdir(parents=True)
    (tmp_path / place).touch(0o755)
    for name, value in {"PATH": "", "CHROMIUM": "", variable: str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    assert find_browser() == str(tmp_path / place)


def test_a_missing_browser_or_page_is_named_and_the_old_file_stays(browser, tmp_path):
    (out := tmp_path / "book.pdf").write_text("mine")
    (tmp_path / "index.html").touch()
    for environment, cause in ({"PATH": "", "CHROMIUM": ""}, "apt install"), ({}, "has no page"):
        run = run_pdf("--out", out, "--site", tmp_path, **environment)
        assert run.returncode and cause in run.stderr and "Traceback" not in run.stderr
    assert out.read_text() == "mine"
