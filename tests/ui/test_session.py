import os
import threading

import pytest

import workbench
from tests.support.fake_ollama import model
from workbench.errors import Cancelled, InvalidInput
from workbench.settings import Settings


def test_a_change_by_another_program_is_noticed(window, memory, qtbot):
    with workbench.open(memory.path) as other:
        chunk = other.add("Elitism", "Elitism keeps the best individual.")
    with qtbot.waitSignal(window.session.changed) as signal:
        pass
    assert chunk.id in signal.args[0]
    assert "k-other" not in signal.args[0]


def test_a_failed_write_is_shown(window, ui, memory):
    window.session.write(memory.undo)
    ui.settle()
    assert ui.toasts() == "There is nothing to undo."


def test_progress_appears_after_a_moment_and_cancels(window, ui, qtbot):
    def work(task):
        while True:
            task.progress("Reading <b>", 2, 6)
            threading.Event().wait(0.01)

    errors = []
    window.jobs.submit(work).titled("Reading").then(failed=errors.append)
    assert not window.progress.isVisible()
    qtbot.waitUntil(window.progress.isVisible)
    assert window.progress.label.text().startswith("Reading <b> · 2 of 6")
    ui.click("Cancel")
    assert isinstance(errors[0], Cancelled)
    assert not window.progress.isVisible()


@pytest.fixture
def with_processes(ui, memory):
    return ui.open(memory, background=True)


def test_workers_give_results_and_errors_and_survive_a_crash(with_processes, ui, memory):
    session, results = with_processes.session, []
    session.run("add", "Elitism", "It keeps the best.").then(results.append)
    session.run("add", "Elitism", " ").then(failed=results.append)
    ui.settle()
    assert results[0].text == "It keeps the best."
    assert isinstance(results[1], InvalidInput)
    process = session._workers["long"]._process
    assert process.pid != os.getpid()
    process.kill()
    process.join()
    session.run("search", "best", meaning=False).then(results.append)
    ui.settle()
    assert [hit.id for hit in results[2]] == [results[0].id]


def test_settings_reach_the_workers(with_processes, ui, memory, ollama):
    memory.add("Elitism", "It keeps the best.")
    ollama.models["vectors"] = model(10**6, capabilities=("embedding",), size=8)
    with_processes.configure(Settings(host=ollama.host, embedder="vectors"))
    with_processes.session.quick("index")
    ui.settle()
    assert "vectors" in memory.store.vectors.embedder()
