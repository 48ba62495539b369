"""The commands that make the book and its notebooks."""

import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

import click

from helpers._io.files import cache_folder, cache_root
from helpers.cli.options import given, study_options

vectors_option = click.option("--vectors", "vectors_file", metavar="FILE", help="Vectors to test.")
student_option = click.option("--student", is_flag=True, help="Leave out the solutions.")


def _parameters(source: tuple[str, ...], **options: Any) -> dict[str, Any]:
    """The notebooks' parameters. Whatever is not one of them is a further option of ``Study``."""
    named = {name: options.pop(name) for name in ("vectors_file", "min_count", "seed")}
    return {"source": source[0] if len(source) == 1 else source, "reading": given(options)} | named


@click.command()
@click.option(
    "--corpus",
    "source",
    metavar="SOURCE",
    multiple=True,
    default=["wikitext-2"],
    show_default=True,
    help='The text; may be repeated. "simulated" needs no network.',
)
@vectors_option
@study_options
@click.option("--model", metavar="NAME", help="A language model to run in Chapter 17.")
@click.option("--out", type=Path, default="_build/html", metavar="DIR", show_default=True)
def build(out: Path, model: str | None, **options: Any) -> None:
    """Run every notebook, and render the book."""
    sys.modules.setdefault("rfc3987_syntax", cast(Any, None))  # see render.JUPYTER_BOOK
    from helpers.publish.build import build

    if model and not (find_spec("torch") and find_spec("transformers")):
        raise click.ClickException('--model needs more packages: pip install torch ".[states]"')
    build(_parameters(**options) | {"model": model}, out.expanduser())


@click.command()
@click.option("--out", type=Path, required=True, metavar="DIR")
@student_option
def notebooks(out: Path, student: bool) -> None:
    """Write notebooks that run anywhere. None that is there is replaced."""
    from helpers.publish.portable import export

    click.echo(export(out.expanduser(), student))


@click.command(context_settings={"ignore_unknown_options": True})
@student_option
@click.argument("jupyter_options", nargs=-1, type=click.UNPROCESSED)
def lab(student: bool, jupyter_options: tuple[str, ...]) -> None:
    """Open copies of the notebooks in JupyterLab: here, or in a checkout's my-notebooks/."""
    from helpers.publish.lab import lab

    lab(student, list(jupyter_options))


@click.command()
@click.option("--out", type=Path, required=True, metavar="FILE")
@click.option("--site", type=Path, metavar="DIR", help="A built book. [default: _build/html]")
@click.pass_context
def pdf(context: click.Context, out: Path, site: Path | None) -> None:
    """Print the built book as one PDF. If there is none, build it first."""
    if not find_spec("playwright"):
        raise click.ClickException("A PDF needs Playwright: pip install playwright")
    from helpers.publish.pdf import pdf

    site = (site or Path("_build/html")).expanduser()
    pdf(site, out.expanduser(), lambda: context.invoke(build, out=site, source=("wikitext-2",)))


@click.command()
@click.option("--clear", is_flag=True, help="Delete the results and the rendered pages.")
def cache(clear: bool) -> None:
    """Show what the cache holds, or clear it. A running build is not harmed."""
    from filelock import FileLock

    from helpers._cache import store

    if clear:
        store.trim(0)
        with FileLock(cache_folder("pages") / "lock"):
            shutil.rmtree(cache_folder("pages/stage"))
    click.echo(f"{cache_root()} keeps up to {store.limit() / 1e9:g} GB of results.")
    for part in ("results", "pages", "downloads", "numba"):
        size = sum(status.st_size for _, status in store.files_in(part))
        click.echo(f"{part:<10}{size / 1e6:>10,.1f} MB")


@click.command()
@click.argument("source", nargs=-1, required=True)
@vectors_option
@study_options
@click.option("--out", type=Path, default="data/reference", metavar="DIR", show_default=True)
@click.option("--only", metavar="PAGE", multiple=True, help="Redo one page; may be repeated.")
def reference(out: Path, only: tuple[str, ...], **options: Any) -> None:
    """Run the record's analyses at full size, and save their tables."""
    from helpers.publish.reference import reference

    reference(_parameters(**options), out.expanduser(), only)
