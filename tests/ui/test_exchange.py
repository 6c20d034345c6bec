from PySide6.QtWidgets import QFileDialog

from workbench.ui.features.exchange import import_


def test_export_shows_what_it_then_writes(ui, window, memory):
    memory.add("Mutation", "Large steps <b>explore</b>.")
    ui.trigger("export")
    dialog = ui.dialog()
    dialog.files.setCurrentRow(1)
    preview, folder = dialog.text.toPlainText(), memory.path.parent / "test export"
    assert dialog.path.text() == str(folder)
    assert not folder.exists()
    ui.click("Export", dialog)
    assert (folder / "Mutation.md").read_text("utf-8") == preview
    assert "Exported 1 concept, 1 chunk" in ui.toasts()


def test_one_concept_as_a_web_page(ui, window, memory):
    chunk = memory.add("Mutation", "Large steps <b>explore</b>.")
    memory.add("Selection", "Elitism works.")
    ui.go(chunk.concept_id)
    ui.trigger("export-concept")
    dialog = ui.dialog()
    dialog.form.setCurrentIndex(dialog.form.findData("html"))
    ui.settle()
    assert chunk.text in dialog.page.toPlainText()
    ui.click("Export", dialog)
    assert "Elitism" not in (memory.path.parent / "test Mutation export.html").read_text("utf-8")


def test_an_unknown_tag_is_explained(ui, qtbot, window):
    ui.trigger("export")
    dialog = ui.dialog()
    dialog.tag.setText("nothing")
    qtbot.waitUntil(lambda: "has the tag “nothing”" in dialog.status.text())


def test_outside_edits_are_offered_for_review(ui, window, memory, tmp_path):
    memory.add("Mutation", "Large steps explore.")
    memory.export(folder := tmp_path / "vault")
    note = folder / "Mutation.md"
    note.write_text(note.read_text().replace("explore", "wander"))
    ui.trigger("import-folder")
    dialog = window.findChild(QFileDialog)
    dialog.setDirectory(str(folder))
    dialog.accept()
    ui.settle()
    assert "Queued 1 proposal" in ui.toasts()
    assert memory.review()[0].lines[0].after == "Large steps wander."


def test_a_bad_file_is_explained(ui, window, tmp_path):
    (path := tmp_path / "bad.jsonl").write_text("{")
    import_(window, path)
    ui.settle()
    assert "bad.jsonl: line 1" in ui.toasts()
