"""Print a built site with Chromium, and bind its pages into one PDF."""

import html
import io
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import sync_playwright
from pypdf import PdfReader, PdfWriter

from helpers._io.files import replacing
from helpers.errors import InputError
from helpers.publish.sources import pages, settings

STYLE = """@page { size: A4; margin: 18mm; @bottom-center { content: counter(page) } }
figure, tr, .cell_input { break-inside: avoid }
summary, .admonition-title { break-after: avoid }
h1 { margin-bottom: 1em !important }
pre { white-space: pre-wrap !important }
table { break-inside: auto !important }
#print-main-content, .prev-next-area, .toggle-button, details.hide { display: none !important }
.ld-verdicts details { display: none }  /* the chapters print these rules */"""
READY = """async () => {
  await window.MathJax?.startup?.promise;
  for (const a of document.querySelectorAll("a[href]:not([href^='http'], [href^='#'])"))
    a.removeAttribute("href");  // it would lead to a file on this machine
  for (const fold of document.querySelectorAll("article details")) fold.open = true;
  for (const box of document.querySelectorAll(".ld-scroll, .pst-scrollable-table-container"))
    if (box.scrollWidth > box.clientWidth)  // paper does not scroll
      box.querySelector("table").style.zoom = 0.97 * box.clientWidth / box.scrollWidth;
  dispatchEvent(new Event("beforeprint"));  // figures wait for this, or to be in view
}"""
COMMANDS = ("chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge", "msedge")
ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
ON_WINDOWS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")


def find_browser() -> str | None:
    """Chrome, Edge or Chromium: in the variable CHROMIUM, on PATH, or where installers put them."""
    places = [os.environ.get("CHROMIUM", ""), *COMMANDS]
    for folder in "/Applications", os.path.expanduser("~/Applications"):
        places += [f"{folder}/{name}.app/Contents/MacOS/{name}" for name in ON_MACOS]
    for variable in "PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA":
        if variable in os.environ:
            places += [os.path.join(os.environ[variable], path) for path in ON_WINDOWS]
    return next(filter(None, map(shutil.which, places)), None)


def pdf(site: Path, out: Path, build: Callable[[], object]) -> None:
    """Write the contents, and every page of ``site``. ``build`` makes a site that is missing."""
    program = find_browser()
    if program is None:
        raise InputError(
            "Found no Chrome, Edge or Chromium. Install one (on Debian, apt install chromium), "
            "or give its path in the variable CHROMIUM."
        )
    book, rows = PdfWriter(), ""
    with replacing(out) as draft, sync_playwright() as playwright:
        if not (site / "index.html").exists():
            build()
        if missing := [name for name in pages() if not (site / f"{name}.html").exists()]:
            raise InputError(f"{site}: has no page {missing[0]}. Build the book again.")
        browser = playwright.chromium.launch(
            executable_path=program, args=["--enable-unsafe-swiftshader"]
        )
        tab = browser.new_page(viewport={"width": 820, "height": 1100})  # the paper's, at 0.8
        tab.emulate_media(media="print")

        def printed(first: int) -> PdfReader:
            tab.add_style_tag(content=f"{STYLE} @page :first {{ counter-increment: page {first} }}")
            tab.evaluate(READY)
            tab.wait_for_function(
                "!document.querySelector('.ld-figure:not([data-state])')", timeout=300_000
            )
            return PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True, scale=0.8)))

        for name in pages():
            tab.goto((site.absolute() / f"{name}.html").as_uri())
            title = tab.title().rpartition(" — ")[0]
            rows += f"<tr><td>{html.escape(title)}<td align=right>{len(book.pages) + 2}"
            book.append(printed(len(book.pages) + 2), outline_item=title)
        tab.goto("about:blank")
        heading = f"<h1>{html.escape(settings()['title'])}</h1><h2>Contents</h2>"
        tab.set_content(
            f"<body style='font: 18px/1.6 sans-serif'>{heading}<table width=100%>{rows}"
        )
        book.merge(0, printed(1))
        book.compress_identical_objects()
        book.write(draft)
    print(f"Wrote {len(book.pages)} pages to {out}.")
