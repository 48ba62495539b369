import shutil

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers._io.files import BOOK_ROOT
from helpers.publish import build, checks, portable, render, sources, wheel

QUESTION = """```{exercise} easy
:label: double

Set `twice` to twice the seed, by {cite:t}`arora2016`.
```

```{hint}
:class: dropdown

Add.
```"""


def code(source, tag=None):
    return new_code_cell(source, metadata={"tags": [tag] if tag else []})


@pytest.fixture
def tiny(tmp_path, monkeypatch, empty_cache):
    """A book of two short chapters in place of ours. The first uses the seed, the second a file."""
    root = tmp_path / "tiny"
    shutil.copytree(BOOK_ROOT / "book" / "_static", root / "book" / "_static")
    for name in ("_config.yml", "book/references.bib", "book/bibliography.md"):
        shutil.copy(BOOK_ROOT / name, root / name)
    (root / "book" / "intro.md").write_text("# Tiny\n\nWith seed {run}`seed`.\n")
    (root / "book" / "bibliography.md").write_text("# Works\n\n```{bibliography}\n```\n")
    (root / "data.txt").write_text("apples")
    books = {
        "01_one": [
            new_markdown_cell("# One\n\nSee [two](02_two.ipynb)."),
            code("seed = 3", "parameters"),
            code("from helpers.publish.checks import answer", "setup"),
            new_markdown_cell(f"The seed is {{eval}}`seed`.\n\n{QUESTION}"),
            new_markdown_cell("```{solution} double\n:class: dropdown\n\nA secret.\n```"),
            code("twice = 2 * seed\nprint('revealed', twice)", "solution"),
            code('answer("twice", wrong=seed, nudge="Once more.")', "check"),
        ],
        "02_two": [
            new_markdown_cell("# Two\n\nSome fruit: $x^2$."),
            code("fruit = 0", "parameters"),
            code(f"print(open({str(root / 'data.txt')!r}).read())"),
        ],
    }
    (root / "notebooks").mkdir()
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    for name, cells in books.items():
        notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, root / "notebooks" / f"{name}.ipynb")
    listed = [{"file": f"notebooks/{name}"} for name in books] + [{"file": "book/bibliography"}]
    toc = {"format": "jb-book", "root": "book/intro", "parts": [{"chapters": listed}]}
    (root / "_toc.yml").write_text(yaml.safe_dump(toc))
    for module in checks, portable, render, sources, wheel:
        monkeypatch.setattr(module, "BOOK_ROOT", root)
    monkeypatch.setattr(build, "describe", lambda given: given | {"versions": {}})
    return root
