"""Once it has the small models, the product connects to the configured Ollama alone."""

import ast
import os
import select
import socket
import subprocess
import sys
from pathlib import Path

from workbench.inference.downloads import EMBEDDER, JUDGE
from workbench.task import UNWATCHED

# Runs in a fresh process, so that what libraries do on import counts too.
SESSION = """
import sys

contacts = set()

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto"):
        contacts.add(arguments[1][:2])
    elif event == "socket.getaddrinfo":
        contacts.add(arguments[:2])
    elif event in ("socket.gethostbyname", "socket.gethostbyaddr"):
        contacts.add(arguments)

sys.addaudithook(watch)

from PySide6.QtWidgets import QApplication
import workbench
from workbench.mcp.server import build
from workbench.ui.window import Window

with workbench.open(sys.argv[1]) as memory:
    memory.load_example()
    memory.add("Links", f"![a picture]({sys.argv[2]}/p.png) <img src='{sys.argv[2]}/q.png'>")
    memory.apply_all()
    memory.search("step size")
    memory.propose("tidy", budget=2)
    try:
        memory.ask("What does a large step size do?")
    except workbench.errors.BadReply:
        pass
    for name in ("notes", "notes.html", "notes.jsonl"):
        memory.export(memory.path.with_name(name))
    memory.import_(memory.path.with_name("notes"))
    build(memory)
    application = QApplication([])
    window = Window(memory, background=False)
    window.show()
    places = [name for name, place in window.navigator.places.items() if not place.opens]
    for where in (*places, memory.store.tree.concept("Links").id):
        window.go(where)
        window.grab()
    window.trigger("model-setup")
    while window.jobs.unfinished:
        application.processEvents()
    window.close()
print(contacts)
"""


def test_nothing_but_ollama_is_contacted_even_with_proxies_set(ollama, tmp_path):
    for download in (EMBEDDER, JUDGE):
        download.ensure(UNWATCHED)
    ollama.fallback = lambda request: {}
    with socket.create_server(("127.0.0.1", 0)) as decoy:
        url = f"http://127.0.0.1:{decoy.getsockname()[1]}"
        names = ("http_proxy", "https_proxy", "all_proxy")
        proxies = dict.fromkeys((*names, *map(str.upper, names), "HF_ENDPOINT"), url)
        environment = os.environ | proxies | {"no_proxy": "", "NO_PROXY": ""}
        environment |= {"OLLAMA_API_KEY": "secret", "QT_QPA_PLATFORM": "offscreen"}
        result = subprocess.run(
            [sys.executable, "-c", SESSION, tmp_path / "own.memory", url],
            env=environment,
            cwd=Path(__file__).parents[2],
            capture_output=True,
            text=True,
        )
        assert select.select([decoy], [], [], 0)[0] == [], "Something connected to the decoy."
    assert result.returncode == 0, result.stderr
    assert ast.literal_eval(result.stdout) == {("127.0.0.1", ollama.server_port)}
    assert ollama.requests
    assert not any("secret" in str(request["headers"]) for request in ollama.requests)


def test_the_native_telemetry_of_onnxruntime_is_off_before_it_loads():
    """Python's audit hooks cannot see native code. The import is stopped, so nothing can run."""
    probe = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
from workbench.inference.models import Models, Settings
Models(Settings()).embedder()
"""
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    command, root = [sys.executable, "-c", probe], Path(__file__).parents[2]
    assert subprocess.check_output(command, env=environment, cwd=root, text=True).strip() == "1"
