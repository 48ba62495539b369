"""Fetch one address into a file. urllib3 waits out a busy server, and tenacity resumes a cut."""

import os
from http import HTTPStatus

import requests
import tenacity
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import Retry

TIMEOUT = 10  # seconds of silence after which a server counts as not answering
PAUSE = 0.5  # seconds before a retry; each later one waits twice as long
TRIES = 6


def download(url: str, target: str) -> None:
    """Fill the empty file ``target``. A server that cannot be reached at all fails at once."""
    when_busy = Retry(
        TRIES - 1,
        connect=0,
        read=0,
        other=0,
        status_forcelist=(429, 500, 502, 503, 504),
        backoff_factor=PAUSE,
        raise_on_status=False,
    )
    cut = tenacity.retry_if_exception_type(requests.exceptions.ChunkedEncodingError)
    silent = tenacity.retry_if_exception_type(requests.ConnectionError)
    begun = tenacity.retry_if_exception(lambda _: os.path.getsize(target) > 0)
    resuming = tenacity.Retrying(
        retry=cut | (silent & begun),
        stop=tenacity.stop_after_attempt(TRIES),
        wait=tenacity.wait_exponential(PAUSE),
        reraise=True,
    )
    with requests.Session() as session:
        for scheme in "http://", "https://":
            session.mount(scheme, HTTPAdapter(max_retries=when_busy))
        resuming(_fetch_the_rest, session, url, target)


def _fetch_the_rest(session: requests.Session, url: str, target: str) -> None:
    headers = {"Accept-Encoding": "identity"}  # so that our bytes are the server's bytes
    if have := os.path.getsize(target):
        headers["Range"] = f"bytes={have}-"
    with session.get(url, headers=headers, stream=True, timeout=TIMEOUT) as answer:
        answer.raise_for_status()
        mode = "ab" if answer.status_code == HTTPStatus.PARTIAL_CONTENT else "wb"
        size = int(answer.headers.get("Content-Length", 0))
        with open(target, mode) as file, tqdm.wrapattr(file, "write", size, disable=None) as out:
            for piece in answer.iter_content(1 << 16):
                out.write(piece)


def reason(error: Exception) -> str:
    """A failure in a few words: the libraries' own messages run to several lines."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"HTTP status {error.response.status_code}"
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate or encryption was refused"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the connection was cut"
    if isinstance(error, requests.RequestException):
        return "no answer"
    if "hash of downloaded file" in str(error):
        return "what it sent has the wrong hash"
    return getattr(error, "strerror", None) or str(error)
