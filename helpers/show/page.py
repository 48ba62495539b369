"""Figures, tables and text as one HTML file, which opens with no network."""

import html
import re
import zlib
from typing import Self

from helpers._io.files import StrPath, replacing
from helpers.show.markup import collected, static
from helpers.show.packing import packed_plotly

SCRIPTS = (
    *("packing", "formulas", "controls", "word-box", "address", "panels", "saving", "figures"),
    *("answers", "lookup", "own-text", "exercises"),
)
STYLES = ("page.css", "outputs.css", "controls.css", "figures.css", "boxes.css")
PART = re.compile('<template><script type="application/gzip">(.*?)</script></template>')


class Page:
    """Collects what ``show`` shows inside a ``with`` block, for one file that opens offline.

    It works in a script and in a notebook. Sliders move as on the book's site.

    Parameters
    ----------
    title
        The page's heading, as plain text.

    Examples
    --------
    >>> from helpers import show
    >>> with show.Page("Squares") as page:
    ...     curve = show.plot(show.line([1, 2, 3], [1, 4, 9]), x="n", y="n²")
    ...     show.figure(curve, caption="They grow.", alt="A rising curve.")
    >>> "They grow." in page.html()
    True
    """

    def __init__(self, title: str) -> None:
        self.title = title
        self._parts: list[str] = []

    def __enter__(self) -> Self:
        self._token = collected.set(self._parts)
        return self

    def __exit__(self, *_: object) -> None:
        collected.reset(self._token)

    def html(self) -> str:
        """The whole document."""
        title = html.escape(self.title)
        body = PART.sub(_lookup_part, "\n".join(self._parts))
        library = _carried("plotly.js", packed_plotly()) if 'class="ld-figure"' in body else ""
        scripts = static(*(f"{name}.js" for name in (*SCRIPTS, "tables")))
        return (
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{title}</title>\n<style>{static(*STYLES)}</style></head>\n"
            f"<body><main><h1>{title}</h1>\n{body}\n</main>\n"
            f"{library}\n<script>{scripts}</script></body></html>\n"
        )

    def save(self, path: StrPath) -> None:
        """Write the document to ``path``, in place of any file that is there."""
        with replacing(path) as draft:
            draft.write_text(self.html(), "utf-8")


def _lookup_part(part: re.Match[str]) -> str:
    name = f"part-{zlib.crc32(part[1].encode())}.js"
    return f'<data value="{name}"></data>{_carried(name, part[1])}'


def _carried(name: str, packed: str) -> str:
    """What the site keeps in a file of that name. ``Packing.load`` finds it in either place."""
    return f'<script type="application/gzip" id="{name}">{packed}</script>'
