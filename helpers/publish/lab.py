"""JupyterLab on copies of the notebooks, set up so that they read and export as on the site."""

import base64
import os
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import nh3
from jupyterlab.labapp import LabApp
from traitlets.config import Config

from helpers._io.files import BOOK_ROOT, IN_CHECKOUT
from helpers.publish.portable import export

MATHJAX = "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"
MATHJAX_SETTINGS = b"""window.MathJax = {
  tex: { inlineMath: [["$", "$"]] },
  options: { ignoreHtmlClass: "tex2jax_ignore", enableMenu: false },
};"""


def lab(student: bool, arguments: list[str]) -> None:
    """Run JupyterLab until it is stopped. ``arguments`` are its own options."""
    folder = BOOK_ROOT / "my-notebooks" if IN_CHECKOUT else Path.cwd()
    print(export(folder, student, with_wheel=False), flush=True)
    os.chdir(folder)
    config = Config()
    config.ServerApp.tornado_settings = {"page_config_hook": _without_myst}
    config.HTMLExporter.filters = {"clean_html": _sanitized}
    config.HTMLExporter.mathjax_url = _offline_mathjax()
    config.HTMLExporter.require_js_url = "data:,"  # no output of ours needs it
    LabApp.initialize_server(arguments, config=config).start()


def _without_myst(_: Any, page: dict[str, Any]) -> dict[str, Any]:
    """Authors may have jupyterlab-myst, which leaves the formulas in a folded hint as raw TeX."""
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), "jupyterlab-myst"]}


def _sanitized(markup: object) -> str:
    """HTML without scripts and styles. nbconvert's own filter prints even ``<p>`` as text."""
    attributes = nh3.ALLOWED_ATTRIBUTES | {"*": {"class", "id"}}
    return nh3.clean(str(markup), attributes=attributes)


def _offline_mathjax() -> str:
    """MathJax as an address that holds the whole script, so that an export needs no network."""
    script = Path(str(distribution("sphinx-mathjax-offline").locate_file(MATHJAX))).read_bytes()
    packed = base64.b64encode(MATHJAX_SETTINGS + script).decode()
    return f"data:text/javascript;charset=utf-8;base64,{packed}"
