import pytest

from tests.support.states import sourced_chunk, store_source, texts
from workbench.memory.records import Chunk, Source

SECRET = "The zorblat trial was halted after three patients relapsed."


@pytest.fixture
def source(memory):
    source, spans = store_source(memory, "<b>Report</b>", "Elitism keeps the best.", SECRET)
    memory.edit("Add", sourced_chunk(memory, "A", spans[0]))
    return source


def test_a_backup_is_made_and_restored_in_the_open_window(ui, window, memory):
    memory.add("A", "One.")
    ui.trigger("backups")
    dialog = ui.dialog()
    assert "No backups yet" in ui.text(dialog)
    ui.click("Back Up Now", dialog)
    memory.add("A", "Two.")
    ui.click("Restore", dialog)
    assert (ui.window, texts(memory)) == (window, ["One."])
    ui.trigger("undo")
    assert texts(memory) == ["One.", "Two."]


def test_the_check_leads_from_a_damaged_memory_to_its_backup(ui, window, memory):
    memory.add("A", "One.")
    memory.back_up()
    ui.trigger("check")
    assert "sound" in ui.toasts()
    memory.store.file.rows("DELETE FROM names")
    ui.trigger("check")
    assert "name index" in ui.toasts()
    ui.click("Backups")
    ui.click("Restore", ui.dialog())
    ui.settle()
    assert "The file that it replaced is now" in ui.toasts()
    assert (texts(ui.window.memory), ui.window.memory.check()) == (["One."], [])


def test_a_file_that_does_not_open_is_restored_too(ui, memory):
    memory.add("A", "One.")
    memory.close()
    memory.path.write_text("Overwritten by mistake. " * 100)
    assert ui.open(None).open(memory.path) is None
    ui.click("Backups")
    ui.click("Restore", ui.dialog())
    assert texts(ui.window.memory) == ["One."]


def test_a_removal_is_previewed_and_its_source_can_be_purged_later(ui, window, memory, source):
    ui.trigger("purge-removed")
    assert "no removed source" in ui.toasts()
    ui.go(source.id)
    ui.trigger("remove-source")
    preview = ui.text(dialog := ui.dialog())
    assert "“<b>Report</b>” takes evidence from 1 chunk" in preview
    assert "Elitism keeps the best." in preview
    ui.click("Remove", dialog)
    assert memory.store.records.where(Chunk)[0].standing == "unsupported"
    ui.trigger("purge-removed")
    ui.click("Purge for Good", ui.dialog())
    ui.click("Purge", ui.dialog())
    assert memory.store.records.count(Source) == 0


@pytest.mark.parametrize("answer", ["Cancel", "Purge"])
def test_a_purge_asks_first_and_can_take_the_backups_along(ui, window, memory, source, answer):
    memory.back_up()
    ui.go(source.id)
    ui.trigger("remove-source")
    ui.click("Purge for Good", ui.dialog())
    question = ui.dialog()
    assert "cannot be undone" in question.text()
    ui.click("Also delete", question)
    ui.click(answer, question)
    (backup,) = memory.backups()
    files = [backup.path, *memory.path.parent.iterdir()]
    assert any(b"zorblat" in path.read_bytes() for path in files) == (answer == "Cancel")
