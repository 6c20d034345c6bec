"""Choosing what to export, and seeing it before it is written."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QFont, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
)

from workbench.formats.exports.names import plain_name
from workbench.memory.records import Concept
from workbench.text import digest, shorten
from workbench.ui.features.exchange import import_
from workbench.ui.jobs import Job
from workbench.ui.theme import colors
from workbench.ui.widgets.basic import button, column, label, row, set_role
from workbench.ui.widgets.empty import Step
from workbench.ui.widgets.rich import RichText
from workbench.ui.window import Window

if TYPE_CHECKING:
    from workbench.formats.exports.destination import Exported


class _Form(NamedTuple):
    title: str
    format: str
    suffix: str


_FORMS = {
    "folder": _Form("Markdown folder, for Obsidian and GitHub", "markdown", ""),
    "markdown": _Form("One Markdown file", "markdown", ".md"),
    "html": _Form("Web page", "html", ".html"),
    "jsonl": _Form("JSON Lines, with the sources' full text", "jsonl", ".jsonl"),
}
_PROMISE = "Files that you wrote or edited are never overwritten."


class ExportDialog(QDialog):
    def __init__(self, window: Window, *, selection: bool) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Export")
        self._window = window
        self._texts: dict[str, str] = {}
        self._job: Job | None = None
        self.form, self.scope = QComboBox(), QComboBox()
        self.tag, self.path = QLineEdit(placeholderText="Any"), QLineEdit()
        self.files, self.text = QListWidget(), QPlainTextEdit(readOnly=True)
        self.page = RichText("Preview of the web page")
        self.status = label(wrap=True)
        self._export = button("Export", self._write, "primary")
        self._offer_choices(selection)
        self._lay_out()

        self._typing = QTimer(self, singleShot=True, interval=300)
        self._typing.timeout.connect(self._preview)
        self.tag.textChanged.connect(lambda: self._typing.start())
        self.scope.currentIndexChanged.connect(self._preview)
        self.form.currentIndexChanged.connect(self._form_changed)
        self.files.currentTextChanged.connect(self._show)
        self.finished.connect(self._stop_preview)
        self._form_changed()

    def _offer_choices(self, selection: bool) -> None:
        for name, form in _FORMS.items():
            self.form.addItem(form.title, name)
        self.form.setCurrentIndex(
            max(self.form.findData(self._window.state.text("export/form")), 0)
        )
        self.scope.addItem("The whole memory", {})
        selected = self._window.selection.concept_ids[:1]
        for concept in self._window.session.store.records.many(Concept, selected):
            name = f"“{shorten(concept.name)}”"
            self.scope.addItem(f"{name} and the concepts beneath it", {"concept": concept.id})
            self.scope.addItem(f"Only {name}", {"concept": concept.id, "subtree": False})
            self.scope.setCurrentIndex(int(selection))

    def _lay_out(self) -> None:
        fields = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        fields.addRow("&As", self.form)
        fields.addRow("&What", self.scope)
        fields.addRow("With the &tag", self.tag)
        fields.addRow("To", row(self.path, button("Choose…", self._choose)))
        self.path.setAccessibleName("Destination")
        self.files.setAccessibleName("Files")
        self.files.setFixedWidth(220)
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.setAccessibleName("Preview")
        _Highlighter(self.text.document())
        self._export.setDefault(True)
        buttons = row(self.status, button("Cancel", self.reject), self._export)
        buttons.setStretch(0, 1)
        preview = row(self.files, self.text, self.page)
        self.setLayout(column(fields, label("Preview", "section"), preview, buttons, margin=16))
        self.resize(920, 660)

    @property
    def _form(self) -> _Form:
        return _FORMS[self.form.currentData()]

    def _options(self) -> dict[str, Any]:
        return {**self.scope.currentData(), "tag": self.tag.text().strip() or None}

    def _remembered(self) -> str:
        """Each form and scope has its own place, so that one export does not replace another."""
        parts = (self._window.memory.path, self.form.currentData(), sorted(self._options().items()))
        return f"export/{digest(*parts)}"

    def _form_changed(self) -> None:
        form = self.form.currentData()
        self.files.setVisible(form == "folder")
        self.text.setVisible(form != "html")
        self.page.setVisible(form == "html")
        self._preview()

    def _suggest_path(self) -> None:
        memory, options = self._window.memory, self._options()
        concept = memory.store.records.many(Concept, [options.get("concept", "")])
        words = [memory.path.stem, *(c.name for c in concept), options["tag"] or "", "export"]
        name = plain_name(" ".join(words)).removesuffix(".md") + self._form.suffix
        self.path.setText(
            self._window.state.text(self._remembered(), str(memory.path.parent / name))
        )

    def _preview(self) -> None:
        self._stop_preview()
        if not self.path.isModified():
            self._suggest_path()
        self._say("Preparing the preview…")
        job = self._window.session.quick(
            "preview_export", self.form.currentData(), **self._options()
        )
        self._job = job.then(self._previewed, self._failed)

    def _stop_preview(self) -> None:
        self._typing.stop()
        if self._job:
            self._job.then(None, lambda error: None).cancel()

    def _previewed(self, texts: dict[str, str]) -> None:
        self._texts = texts
        self.files.clear()
        self.files.addItems(list(texts))
        self.files.setCurrentRow(0)
        self._say(_PROMISE)

    def _failed(self, error: Exception) -> None:
        self._previewed({})
        self._say(str(error), "error")

    def _show(self, name: str) -> None:
        if self.form.currentData() == "html":
            self.page.show_html(self._texts.get(name, ""))
        else:
            self.text.setPlainText(self._texts.get(name, ""))

    def _say(self, text: str, role: str = "muted") -> None:
        self.status.setText(text)
        set_role(self.status, role)

    def _choose(self) -> None:
        def take(name: str) -> None:
            self.path.setText(name)
            self.path.setModified(True)

        dialog = QFileDialog(self, "Export To")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(take)
        dialog.selectFile(self.path.text())
        if self._form.suffix:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # The export guards files.
        else:
            dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.open()

    def _write(self) -> None:
        window, suffix, path = self._window, self._form.suffix, Path(self.path.text().strip())
        if not path.name:
            self._say("Choose where to export to.", "error")
            return
        path = window.memory.path.parent / path.expanduser()
        if suffix and path.suffix.lower() != suffix:
            path = path.with_name(path.name + suffix)
        window.state.setValue(self._remembered(), str(path))
        window.state.setValue("export/form", self.form.currentData())

        def report(exported: Exported) -> None:
            folder = QUrl.fromLocalFile(path.parent if suffix else path)
            steps: list[Step] = [("Show", lambda: QDesktopServices.openUrl(folder))]
            steps += [("Import the Edits", lambda: import_(window, path))] if exported.kept else []
            window.toast(exported.summary, *steps, lasting=bool(exported.kept))

        job = window.session.run("export", path, self._form.format, **self._options())
        job.titled("Exporting").then(report)
        self.accept()


class _Highlighter(QSyntaxHighlighter):
    """Headings stand out, and what a Markdown viewer hides or shrinks recedes."""

    def highlightBlock(self, text: str) -> None:
        if text.startswith("#"):
            bold = QTextCharFormat()
            bold.setFontWeight(QFont.Weight.Bold)
            self.setFormat(0, len(text) * 2, bold)
        for match in re.finditer(r"<!--.*?-->|\[\^[\w-]+\]|<a id=.*", text):
            start, length = (
                len(t.encode("utf-16-le")) // 2 for t in (text[: match.start()], match[0])
            )
            self.setFormat(start, length, QColor(colors().muted))
