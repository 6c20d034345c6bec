import threading

import pytest

from tests.support.fake_ollama import Raw, model
from workbench.inference.downloads import Download
from workbench.inference.server import Server
from workbench.settings import Settings


def open_dialog(ui):
    ui.trigger("model-setup")
    return ui.dialog()


def offered(box):
    return [box.itemData(number) for number in range(box.count())]


def choose(box, name):
    box.setCurrentIndex(box.findData(name))


def test_it_lists_the_local_models_by_what_they_can_do(ui, ollama, window):
    ollama.models["vectors"] = model(10**7, capabilities=("embedding",))
    ollama.models["far"] = model(10**12, remote_host="elsewhere")
    dialog = open_dialog(ui)
    assert "4 models. Your text stays on this machine" in dialog.found.text()
    assert offered(dialog.choices["model"]) == ["", "large", "medium", "tiny"]
    assert offered(dialog.choices["embedder"]) == ["", "vectors"]


def test_a_pulled_model_is_chosen_tested_and_saved(ui, ollama, window, memory):
    dialog, shown = open_dialog(ui), []
    dialog.bar.valueChanged.connect(shown.append)
    dialog.wanted.setText("fresh")
    ui.click("Pull", dialog)
    assert 100 in shown
    ollama.script({"sentence": "<b>Owls</b> hunt at night."})
    ui.click("Test", dialog)
    assert "fresh answered" in dialog.outcome.text()
    choose(dialog.choices["second_opinion"], "large")
    dialog.parallel.setValue(3)
    ui.click("Save", dialog)
    assert Settings.saved() == Settings(model="fresh", second_opinion="large", parallel=3)
    assert memory.models.settings.model == "fresh"
    assert "fresh writes the proposals" in ui.text()


def test_failures_are_explained_in_the_dialog(ui, ollama, window):
    dialog = open_dialog(ui)
    ollama.script("Hello!", "Hello again!")
    ui.click("Test", dialog)
    assert "did not answer in the form" in dialog.outcome.text()
    dialog.wanted.setText("big:cloud")
    ui.click("Pull", dialog)
    assert "cloud model" in dialog.outcome.text()
    dialog.host.setText("127.0.0.1:port")
    ui.click("Save", dialog)
    assert "not an Ollama address" in dialog.outcome.text()
    assert Settings.saved() == Settings()


def test_without_ollama_it_says_how_to_get_it_and_keeps_the_choice(ui, window):
    window.configure(Settings.current("mine"))
    dialog = open_dialog(ui)
    assert "ollama.com" in dialog.found.text()
    assert dialog.choices["model"].currentText() == "mine (not found)"


def test_closing_the_dialog_stops_its_job(ui, ollama, window, qtbot):
    dialog = open_dialog(ui)
    ollama.script(Raw(wait=(release := threading.Event())))
    dialog._test()
    qtbot.waitUntil(lambda: bool(ollama.requests))
    ui.click("Cancel", dialog)
    release.set()
    assert ui.toasts() == ""


def test_another_machine_is_a_saved_choice_that_stays_in_sight(ui, ollama, memory, monkeypatch):
    monkeypatch.setattr(Server, "is_remote", True)
    ui.open(memory)
    monkeypatch.delenv("OLLAMA_HOST")
    dialog = open_dialog(ui)
    assert "another machine" in dialog.found.text()
    ui.click("Save", dialog)
    assert Settings.saved().host == ollama.host
    ui.window.replace(None)
    ui.settle()
    assert f"Your text goes to http://{ollama.host}" in ui.text(ui.window.statusBar())


def test_the_small_models_download_on_request(ui, window, monkeypatch):
    fetched = set()
    monkeypatch.setattr(Download, "is_complete", lambda self: self.role in fetched)
    monkeypatch.setattr(Download, "_fetch", lambda self, task: fetched.add(self.role))
    dialog = open_dialog(ui)
    assert not fetched
    ui.click("Download", dialog)
    assert fetched == {"embedder", "judge"}
    assert "are ready" in dialog.small.text()


@pytest.mark.ollama
def test_a_real_model_is_found_and_passes_its_test(ui, real_writer, window):
    dialog = open_dialog(ui)
    ui.click("Test", dialog)
    assert "answered in" in dialog.outcome.text()
