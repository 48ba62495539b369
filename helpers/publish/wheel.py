"""The wheel that a portable notebook installs."""

import base64
import hashlib
import io
import zipfile
from importlib.metadata import distribution

from packaging.requirements import Requirement

from helpers._io.files import BOOK_ROOT, PACKAGE
from helpers.publish.sources import book_files

OURS = distribution("latent-discourse")
WHEEL = f"latent_discourse-{OURS.version}-py3-none-any.whl"
# What builds the book or serves notebooks. A notebook that is already open needs none of it.
PUBLISHING = (
    *("argon2", "ipykernel", "ipywidgets", "jupyter", "nbconvert", "nh3", "papermill"),
    *("pybtex", "pypdf", "sphinx", "traitlets"),
)


def notebook_needs() -> list[str]:
    """The requirements of the notebooks alone. anywidget brings ipywidgets if there is none."""
    needs = []
    for need in map(Requirement, OURS.requires or []):
        if "extra" not in str(need.marker) and not need.name.startswith(PUBLISHING):
            needs.append(str(need).replace('"', "'"))  # the cell puts it in double quotes
    return needs


def wheel() -> bytes:
    """This package as it stands, packed with no build tool and no network."""
    info = f"latent_discourse-{OURS.version}.dist-info"
    code = [path for path in PACKAGE.rglob("*.*") if "__pycache__" not in path.parts]
    paths = {
        f"helpers/{path.relative_to(PACKAGE).as_posix()}": path for path in code if path.is_file()
    }
    paths |= {f"helpers/_book/{name}": BOOK_ROOT / name for name in book_files()}
    files = {name: path.read_bytes() for name, path in sorted(paths.items())}
    for name in ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"):
        files[f"{info}/{name}"] = (OURS.read_text(name) or "").encode()
    record = ""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
            record += f'"{name}",sha256={digest},{len(data)}\n'
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo(f"{info}/RECORD"), f"{record}{info}/RECORD,,\n")
    return packed.getvalue()
