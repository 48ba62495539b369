"""The built book, which papermill has run, as files."""

import html
import re
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest

from helpers._io.files import BOOK_ROOT, cache_root
from helpers.publish.sources import chapters, notebooks, page_name

pytestmark = pytest.mark.book


def pages(site):
    return {
        p: p.read_text("utf-8")
        for part in ("book", "notebooks")
        for p in (site / part).rglob("*.html")
    }


def recorded(report, kind):
    records = (record for chapter in report["chapters"].values() for record in chapter["records"])
    return [record for record in records if kind in record]


@pytest.mark.parametrize("path", notebooks(), ids=lambda path: path.stem)
def test_each_notebook_ran_quietly_and_can_be_downloaded(site, report, path):
    assert report["chapters"][path.stem]["warnings"] == 0
    page = (site / f"{page_name(path)}.html").read_text("utf-8")
    assert 'class="ld-control"' in page or path not in chapters()
    assert "{eval}" not in page
    assert f"_sources/{page_name(path)}.ipynb" in page


def test_the_site_names_no_folder_of_its_builder(site):
    texts = (path for path in site.rglob("*") if path.suffix in (".html", ".json", ".ipynb", ".js"))
    folders = str(BOOK_ROOT), str(cache_root())
    assert [p for p in texts if any(f"{f}/" in p.read_text("utf-8") for f in folders)] == []


def test_no_page_exceeds_3_mb(site):
    assert max(path.stat().st_size for path in pages(site)) < 3e6


def test_internal_links_and_citations_resolve(site):
    texts, broken = pages(site), []
    anchors = {path: set(re.findall(r' id="([^"]+)"', text)) for path, text in texts.items()}
    for path, text in texts.items():
        for link in set(re.findall(r'<a [^>]*?href="([^"]+)"', text)):
            address = urlsplit(html.unescape(link))
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            found = target.exists() and address.fragment in {"", *anchors.get(target, ())}
            broken += [] if address.scheme or found else [(path.name, link)]
    assert not broken


def test_every_numbered_claim_has_one_row_among_the_verdicts(site, report):
    owed = [f"Lemma {k}" for k in (1, 2, 3, 7, 9)] + ["Proposition 4", "Proposition 8"]
    owed += ["Theorem 5", "Corollary 6", *(f"Table {k}" for k in range(1, 8))]
    owed += [f"Figure {k}" for k in range(1, 13)]
    verdicts = recorded(report, "verdict")
    statuses = {record["verdict"]: record["status"] for record in verdicts}
    # WikiText-2 is too short to scale Table 1 to, and lacks the words of Table 7.
    assert [name for name in owed if statuses[name] == "not tested"] == ["Table 1", "Table 7"]
    page = (site / "book" / "verdicts.html").read_text("utf-8")
    assert [page.count(f'#{record["anchor"]}"') for record in verdicts] == [1] * len(verdicts)


def test_a_bare_jupyter_book_names_the_right_command(tmp_path):
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    run = subprocess.run(
        [*command, BOOK_ROOT, "--path-output", tmp_path], capture_output=True, text=True
    )
    assert run.returncode
    assert run.stderr.count("\n") == 1
    assert "latent-discourse build" in run.stderr
    assert not list(tmp_path.rglob("*.html"))
