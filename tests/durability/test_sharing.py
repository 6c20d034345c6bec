"""Several programs write to one memory at once."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import workbench
from tests.support.states import texts
from workbench.memory.records import Chunk, Concept
from workbench.ui.window import Window

ROOT = Path(__file__).parents[2]
COMMANDS = """
import sys
from workbench.cli import cli
for number, _ in enumerate(sys.stdin):
    cli(["add", sys.argv[1], "Shared", f"From the command line, {number}."], standalone_mode=False)
    sys.stdout.flush()
"""


def start(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, *arguments], cwd=ROOT, text=True, bufsize=1, **pipes)


def send(process, method, id=None, **params):
    message = {"jsonrpc": "2.0", "method": method, "params": params}
    print(json.dumps(message | ({} if id is None else {"id": id})), file=process.stdin)


def test_the_window_the_command_line_and_an_agent_lose_no_update(memory, qtbot):
    target = memory.add("Shared", "Owls hunt at night.")
    window, rounds = Window(memory, background=False), range(25)
    qtbot.addWidget(window)
    with (
        start("-m", "workbench", "mcp", memory.path) as agent,
        start("-c", COMMANDS, memory.path) as shell,
    ):
        client = {"name": "test", "version": "1"}
        send(
            agent, "initialize", 0, protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        agent.stdout.readline()
        send(agent, "notifications/initialized")
        for number in rounds:  # All three are set off together, in each round.
            wording = {"chunk_id": target.id, "text": f"Owls hunt {number} mice.", "reason": "More"}
            send(agent, "tools/call", number + 1, name="submit_correction", arguments=wording)
            print(file=shell.stdin)
            window.session.write(lambda n=number: memory.add("Shared", f"From the window, {n}."))
            assert not json.loads(agent.stdout.readline())["result"].get("isError")
            assert shell.stdout.readline() == "Added to Shared.\n"
    qtbot.waitUntil(lambda: not window.jobs.unfinished)
    assert (agent.returncode, shell.returncode, window.toasts.shown) == (0, 0, [])
    assert memory.store.records.count(Chunk) == 1 + 2 * len(rounds)
    assert (memory.store.queue.count(), memory.check()) == (len(rounds), [])


def test_many_can_create_the_same_memory_at_once(tmp_path):
    together = threading.Barrier(6)

    def add(path, number):
        together.wait()
        with workbench.open(path) as memory:
            memory.add("Shared", f"Fact {number}.")

    for attempt in range(5):
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(add, [path := tmp_path / f"{attempt}.memory"] * 6, range(6)))
        with workbench.open(path) as memory:
            assert (len(texts(memory)), memory.store.records.count(Concept)) == (6, 1)
