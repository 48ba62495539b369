import gzip
import hashlib
import io
import json
import os
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from helpers._io import downloads, transfer
from helpers._io.sources import resolve
from helpers.errors import InputError
from helpers.vectors.loading import read_vectors

FILES = {"train": b"a b c\n", "valid": b"d e\n", "test": b"f\n"}
VECTORS = gzip.compress(b"1 2\nthe 1 2\n")


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def digest(data, algorithm="sha256"):
    return f"{algorithm}:{hashlib.new(algorithm, data).hexdigest()}"


ARCHIVE = zipped(FILES)
WHEEL = zipped(
    {f"toy/{name}.gz": gzip.compress(data) for name, data in FILES.items()}
    | {
        "toy-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: toy\nVersion: 1\n",
        "toy-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
)


@pytest.fixture
def world(tmp_path, monkeypatch):
    """A catalogue whose sources are a loopback server and an empty folder of wheels."""
    pages, asked, released = {"/toy.zip": ARCHIVE, "/v.gz": VECTORS}, [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if self.path not in pages:
                self.send_error(404)
            elif pages[self.path] is None:
                released.wait()
            elif callable(pages[self.path]):
                pages[self.path](self)
            else:
                self.send_response(200)
                self.end_headers()
                self.wfile.write(pages[self.path])

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    host = f"http://127.0.0.1:{server.server_port}"
    files = ", ".join(f'{name} = "{digest(data)}"' for name, data in FILES.items())
    (tmp_path / "catalogue.toml").write_text(f"""
        [toy]
        kind = "corpus"
        files = {{ {files} }}
        [[toy.sources]]
        url = "{host}/toy.zip"
        hash = "{digest(ARCHIVE)}"
        members = {json.dumps(list(FILES))}
        [[toy.sources]]
        wheel = "toy==1"
        hash = "{digest(WHEEL)}"
        members = {json.dumps([f"toy/{name}.gz" for name in FILES])}
        [arrows]
        kind = "vectors"
        files = {{ "v.gz" = "{digest(VECTORS, "md5")}" }}
        sources = [{{ urls = ["{host}/v.gz"] }}]
    """)
    monkeypatch.setattr(downloads, "CATALOGUE", tmp_path / "catalogue.toml")
    monkeypatch.setattr(transfer, "PAUSE", 0)
    cache, wheels = tmp_path / "cache", tmp_path / "wheels"
    wheels.mkdir()
    monkeypatch.setenv("LATENT_DISCOURSE_CACHE", str(cache))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", wheels.as_uri())
    yield SimpleNamespace(
        host=host,
        pages=pages,
        asked=asked,
        wheel=wheels / "toy-1-py3-none-any.whl",
        cached=lambda: [path for path in cache.rglob("*") if path.is_file()],
    )
    released.set()
    server.shutdown()
    server.server_close()


def contents(paths):
    return [(path.name, path.read_bytes()) for path in paths]


def test_a_corpus_is_downloaded_once(world):
    assert contents(resolve("toy")) == contents(resolve("toy")) == list(FILES.items())
    assert world.asked == ["/toy.zip"]
    assert len(world.cached()) == 3


def test_the_wheel_gives_the_same_files_in_the_same_order(world):
    world.pages.clear()
    world.wheel.write_bytes(WHEEL)
    assert contents(downloads.fetch("toy")) == list(FILES.items())
    assert len(world.cached()) == 3


def test_a_damaged_entry_is_fetched_again(world):
    downloads.fetch("toy")[1].write_bytes(b"d x\n")
    assert contents(downloads.fetch("toy")) == list(FILES.items())


def test_one_message_says_why_each_source_failed_and_what_to_do(world):
    world.pages.clear()
    with pytest.raises(InputError, match=r"^Cannot download toy .*404; pip: .*try again.*\Z"):
        downloads.fetch("toy")


@pytest.mark.parametrize(
    ("page", "reason"),
    [(b"<!DOCTYPE html><p>Sign in", "an HTML page"), (VECTORS[:-1], "wrong hash"), (None, "no an")],
)
def test_a_bad_answer_is_named_and_not_cached(world, monkeypatch, page, reason):
    world.pages["/v.gz"] = page
    if page is None:
        monkeypatch.setattr(transfer, "TIMEOUT", 0.05)
    with pytest.raises(InputError, match=reason):
        downloads.fetch("arrows")
    assert world.cached() == []


def test_a_busy_server_is_asked_again(world):
    def busy(request):
        world.pages["/v.gz"] = VECTORS
        request.send_error(429)

    world.pages["/v.gz"] = busy
    assert contents(downloads.fetch("arrows")) == [("v.gz", VECTORS)]


@pytest.mark.parametrize("ranges", [True, False])
def test_a_cut_download_goes_on(world, tmp_path, ranges):
    whole, starts = bytes(range(256)) * 1024, []

    def cut_once(request):
        start = int(request.headers.get("Range", "0").strip("bytes=-")) if ranges else 0
        starts.append(start)
        request.send_response(206 if start else 200)
        request.send_header("Content-Length", str(len(whole) - start))
        request.end_headers()
        request.wfile.write(whole[start:] if len(starts) > 1 else whole[:150_000])

    world.pages["/large"] = cut_once
    (target := tmp_path / "large").touch()
    transfer.download(f"{world.host}/large", str(target))
    assert target.read_bytes() == whole
    assert len(starts) == 2 and (starts[1] > 100_000) == ranges


def test_a_cut_and_a_failed_encryption_are_named(world):
    def cut(request):
        request.send_response(200)
        request.send_header("Content-Length", "99")
        request.end_headers()

    world.pages["/v.gz"] = cut
    with pytest.raises(InputError, match="connection was cut"):
        downloads.fetch("arrows")
    downloads.CATALOGUE.write_text(downloads.CATALOGUE.read_text().replace("http:", "https:"))
    with pytest.raises(InputError, match="certificate"):
        downloads.fetch("arrows")


def test_an_interrupt_leaves_nothing(world, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("pooch.core.hash_matches", interrupt)
    with pytest.raises(KeyboardInterrupt):
        downloads.fetch("toy")
    assert world.cached() == []


def test_downloads_at_the_same_time_agree(world):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda name: contents(downloads.fetch(name)), ["toy"] * 4))
    assert found == [list(FILES.items())] * 4


def test_vectors_come_by_name_and_kinds_are_not_mixed_up(world):
    assert read_vectors("arrows").words == ["the"]
    with pytest.raises(InputError, match="names a corpus"):
        read_vectors("toy")
    with pytest.raises(InputError, match="names vectors"):
        resolve("arrows")


def test_the_catalogue_is_complete():
    assert list(downloads.catalogue("corpus")) == ["wikitext-2", "text8", "wikitext-103"]
    for entry in downloads.catalogue().values():
        assert all(entry[key] for key in ("kind", "size", "licence", "credit", "sources"))
        for value in entry["files"].values():
            assert len(value) == len(digest(b"", value.split(":")[0]))
        for source in entry["sources"]:
            assert len(source.get("urls") or source["members"]) == len(entry["files"])
