"""Times the language server from an edit to its diagnostics, and the page to its first frame."""

import gzip
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

from measure import ROUNDS


def edit(program: Path, path: Path) -> tuple[float, int]:
    """The seconds, and the number of diagnostics."""
    pipe = subprocess.PIPE
    with subprocess.Popen([program, "lsp"], stdin=pipe, stdout=pipe) as server:

        def send(method: str, params: object = None, **rest: int) -> None:
            assert server.stdin
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest})
            server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
            server.stdin.flush()

        def receive() -> bytes:
            assert server.stdout
            length = int(server.stdout.readline().split()[1])
            return server.stdout.read(length + 2)

        send("initialize", {"capabilities": {}}, id=1)
        receive()
        send("initialized", {})
        item, text, times = {"uri": path.absolute().as_uri()}, path.read_text(), []
        for number in range(ROUNDS + 1):
            change = {"text": f"; {number}\n{text}"}
            start = time.perf_counter()
            send("textDocument/didChange", {"textDocument": item, "contentChanges": [change]})
            answer = receive()
            times.append(time.perf_counter() - start)
        send("shutdown", id=2)
        receive()
        send("exit")
    return min(times), len(json.loads(answer)["params"]["diagnostics"])


def page(path: Path) -> str:
    """Each run has a browser of its own, so that nothing is cached."""
    from playwright.sync_api import sync_playwright

    times = []
    with sync_playwright() as playwright:
        for _ in range(ROUNDS):
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
            )
            tab = browser.new_page()
            tab.goto(path.absolute().as_uri(), wait_until="commit")
            shown = "document.querySelector('#screen')?.textContent.includes('Lessons')"
            times.append(tab.wait_for_function(f"() => {shown} && performance.now()").json_value())
            browser.close()
    content = path.read_bytes()
    sizes = f"{len(content) / 1e6:.1f} MB, {len(gzip.compress(content)) / 1e6:.1f} MB compressed"
    return f"{sizes}; first frame after {min(times):.0f} to {max(times):.0f} ms"
