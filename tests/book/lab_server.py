"""A real JupyterLab on loopback, started by our command."""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from urllib.error import URLError

import nbformat

# Every cell is drawn, in view or not, so that a test can read the whole notebook.
SETTINGS = {"windowingMode": "none"}
OPEN = """async ([path, kernel]) => {
    await jupyterapp.restored;
    jupyterapp.shell.currentWidget?.dispose();
    const kernelPreference = { shouldStart: kernel, canStart: kernel };
    const panel = await jupyterapp.commands.execute('docmanager:open', { path, kernelPreference });
    await panel.context.ready;
    const context = panel.sessionContext;
    if (kernel) await context.ready.then(() => context.session.kernel.info);
}"""
# Prose is typeset after it is drawn, so wait until the page has stopped changing.
SETTLED = """() => {
    const cells = [...document.querySelectorAll('.jp-Notebook .jp-MarkdownCell')];
    const size = document.querySelector('.jp-Notebook')?.textContent.length;
    const still = size === window.lastSize;
    window.lastSize = size;
    return still && cells.every(cell => cell.querySelector('.jp-RenderedMarkdown > *'));
}"""


def ask(address, token, what):
    """The answer of the server's API, past any proxy that the environment names."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"{address}/api/{what}?token={token}", timeout=60) as answer:
        return json.load(answer)


def ready(server, log):
    """Wait until the server answers, and give its address and token.

    Jupyter prints the address before it binds the port, and loses a SIGTERM that comes meanwhile.
    """
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        assert server.poll() is None, log.read_text()
        if found := re.search(r"(http://127.0.0.1:\d+)/lab\?token=(\w+)\s", log.read_text()):
            with suppress(URLError):
                ask(*found.groups(), "status")
                return found.groups()
        time.sleep(0.1)
    raise TimeoutError(f"JupyterLab never answered:\n{log.read_text()}")


@contextmanager
def running_lab(scratch, *options, cwd=None, environment=None):
    """Give the server's address, and its token. It must stop when it is told to."""
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"]
    private += ["JUPYTERLAB_WORKSPACES_DIR", "JUPYTERLAB_SETTINGS_DIR"]
    settings = scratch / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab" / "notebook-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "tracker.jupyterlab-settings").write_text(json.dumps(SETTINGS))
    environment = (environment or os.environ) | {name: str(scratch / name) for name in private}
    command = [sys.executable, "-m", "helpers", "lab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", *options, "--LabApp.expose_app_in_browser=True"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
    log = scratch / "lab.log"
    with log.open("w") as file:
        server = subprocess.Popen(command, cwd=cwd, env=environment, stdout=file, stderr=file)
    try:
        yield ready(server, log)
    finally:
        server.terminate()
        try:
            server.wait(60)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()
            raise TimeoutError(f"JupyterLab did not stop:\n{log.read_text()}") from None


class Lab:
    """A student at that server, with one notebook open."""

    def __init__(self, tab, folder, address, token):
        self.tab, self.folder, self.start = tab, folder, f"{address}/lab?reset&token={token}"

    def open(self, name, notebook=None, kernel=True, afresh=False):
        if notebook:
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, self.folder / name)
        if afresh or self.tab.url == "about:blank":
            self.tab.goto(self.start)
            self.tab.locator(".jp-Launcher").wait_for()
        self.tab.evaluate(OPEN, [name, kernel])
        self.tab.wait_for_function(SETTLED, polling=400)

    def run_all(self):
        self.tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)")

    def export(self):
        """Save and export as HTML, with the dialog's defaults. Gives the file."""
        with self.tab.context.expect_event("download") as download:
            command = "'notebook:export-to-format', { format: 'html' }"
            self.tab.evaluate(f"void jupyterapp.commands.execute({command})")
            self.tab.locator(".jp-Dialog .jp-mod-accept").click()
        download.value.save_as(self.folder / download.value.suggested_filename)
        return self.folder / download.value.suggested_filename

    def stop_kernels(self):
        self.tab.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
