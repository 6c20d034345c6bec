"""Finds Ollama, lists, pulls and tests its models, and fetches the two small ones."""

import os
from collections.abc import Callable
from typing import Any

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QLabel,
    QLineEdit,
    QProgressBar,
    QSpinBox,
)

from workbench.errors import Cancelled, WorkbenchError
from workbench.inference import trial
from workbench.inference.downloads import EMBEDDER, JUDGE
from workbench.inference.server import ModelInfo, Server
from workbench.settings import Settings
from workbench.task import Event, Task
from workbench.text import counted
from workbench.ui.features.model_setup import settings_of
from workbench.ui.jobs import Job
from workbench.ui.widgets.basic import MARGIN, button, column, label, row, set_role
from workbench.ui.window import Window

# By setting: its title, what a model must be able to do, and what choosing none means.
_ROLES = {
    "model": ("Writer", "completion", "None: sentences are offered as they stand"),
    "embedder": ("Embedder", "embedding", "Built in"),
    "judge": ("Judge", "completion", "Built in"),
    "second_opinion": ("Second opinion", "completion", "None"),
}


class ModelDialog(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Models")
        self._window, self._job = window, Job(lambda task: None)
        settings = settings_of(window)
        self.elsewhere = QCheckBox("Use another address")
        self.elsewhere.setChecked(bool(settings.host))
        self.host = QLineEdit(settings.host, placeholderText="127.0.0.1:11434")
        self.parallel = QSpinBox(minimum=1, maximum=16, value=settings.parallel)
        self.wanted = QLineEdit(placeholderText="A name from ollama.com/library, such as qwen3:4b")
        self.choices = {name: QComboBox() for name in _ROLES}
        self.found, self.small, self.outcome = (label(wrap=True) for _ in range(3))
        self.bar = QProgressBar(textVisible=False)
        self._stop = button("Stop", lambda: self._job.cancel())
        self._download = button("Download", self._fetch_small_models)
        self._lay_out()
        self._offer([], msgspec.structs.asdict(settings))
        self._describe_small_models()
        self.elsewhere.toggled.connect(lambda: self._find())
        self.host.editingFinished.connect(lambda: self._find() if self.host.isModified() else None)
        self.wanted.returnPressed.connect(self._pull)
        self._find()

    def done(self, result: int) -> None:
        self._abandon_job()
        super().done(result)

    def _abandon_job(self) -> None:
        self._job.then(failed=lambda error: None).listen(lambda event: None).cancel()

    def _lay_out(self) -> None:
        form = QFormLayout(verticalSpacing=8, horizontalSpacing=14)
        form.setFieldGrowthPolicy(form.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(label("Ollama", "heading"))
        form.addRow(self.found)
        form.addRow(self.elsewhere, row(self.host, button("Look Again", self._find)))
        writer = row(self.choices["model"], button("Test", self._test))
        writer.setStretch(0, 1)
        form.addRow("Writer", writer)
        form.addRow("Get a model", row(self.wanted, button("Pull", self._pull)))
        form.addRow("Requests at once", row(self.parallel, None))
        form.addRow(column(8, label("Comparing and checking", "heading")))
        small = row(self.small, self._download)
        small.setStretch(0, 1)
        form.addRow(small)
        for name, (title, _, _) in _ROLES.items():
            self.choices[name].setAccessibleName(title)
            if name != "model":
                form.addRow(title, self.choices[name])
        self.host.setAccessibleName("Address of Ollama")
        self.wanted.setAccessibleName("Model to pull")
        self.parallel.setAccessibleName("Requests at once")
        buttons = row(self.bar, self._stop, None, button("Cancel", self.reject))
        buttons.addWidget(button("Save", self._save, "primary"))
        self.setLayout(column(form, None, self.outcome, buttons, margin=MARGIN))
        self.resize(620, 540)
        if overriding := [name for name in ("OLLAMA_HOST", "WORKBENCH_MODEL") if os.getenv(name)]:
            _say(
                self.outcome, f"At every start, {' and '.join(overriding)} overrides this.", "muted"
            )

    @property
    def _address(self) -> str:
        return self.host.text().strip() if self.elsewhere.isChecked() else ""

    def _chosen(self) -> dict[str, Any]:
        return {name: box.currentData() for name, box in self.choices.items()}

    def _find(self, prefer: str = "") -> None:
        def show(models: list[ModelInfo]) -> None:
            text = f"Found at {server.address}, with {counted(len(models), 'model')}."
            if server.is_remote:
                _say(
                    self.found, f"{text} That is another machine: your text goes there.", "warning"
                )
            else:
                _say(self.found, f"{text} Your text stays on this machine.", "good")
            chosen = self._chosen()
            writers = [model.name for model in models if _can(model, "completion")]
            pulled = [name for name in writers if name in (prefer, f"{prefer}:latest")]
            chosen["model"] = next(filter(None, (*pulled, chosen["model"], *writers)), "")
            self._offer(models, chosen)

        self.host.setEnabled(self.elsewhere.isChecked())
        self.host.setModified(False)
        server = Server(self._address)
        self._start(
            "Looking for Ollama…", lambda task: trial.installed(server, task), show, self.found
        )

    def _offer(self, models: list[ModelInfo], chosen: dict[str, Any]) -> None:
        for name, (_, capability, none) in _ROLES.items():
            (box := self.choices[name]).clear()
            box.addItem(none, "")
            for model in models:
                size = f" ({model.parameters / 1e9:.1f}B)" if model.parameters else ""
                if _can(model, capability):
                    box.addItem(model.name + size, model.name)
            spellings = (chosen[name], f"{chosen[name]}:latest")
            if (index := max(map(box.findData, spellings))) < 0:
                box.addItem(f"{chosen[name]} (not found)", chosen[name])
            box.setCurrentIndex(index % box.count())

    def _pull(self) -> None:
        def pulled(result: None) -> None:
            _say(self.outcome, f"Pulled {name}.", "good")
            self._find(prefer=name)

        server, name = Server(self._address), self.wanted.text().strip()
        if name:
            self._start(f"Pulling {name}…", lambda task: server.pull(name, task), pulled)
        else:
            _say(self.outcome, "Type the name of a model first.", "error")

    def _test(self) -> None:
        server, name = Server(self._address), self._chosen()["model"]
        if name:
            self._start(
                f"Asking {name}. Loading it may take a minute…",
                lambda task: trial.try_out(server, name, task),
                lambda verdict: _say(self.outcome, verdict, "good"),
            )
        else:
            _say(self.outcome, "Choose a writer first.", "error")

    def _fetch_small_models(self) -> None:
        self._start(
            "Downloading…",
            lambda task: [download.ensure(task) for download in (EMBEDDER, JUDGE)],
            lambda folders: self._describe_small_models(),
        )

    def _describe_small_models(self) -> None:
        ready = EMBEDDER.is_complete() and JUDGE.is_complete()
        self._download.setHidden(ready)
        state = "are ready, and work offline" if ready else "download once, about 320 MB"
        _say(self.small, f"The built-in embedder and judge {state}.", "good" if ready else "muted")

    def _start(
        self,
        doing: str,
        work: Callable[[Task], Any],
        done: Callable[[Any], object],
        where: QLabel | None = None,
    ) -> None:
        """One job at a time. Its progress and its failure show in the dialog."""
        said = where or self.outcome

        def finish(text: str = "", role: str = "") -> None:
            _say(said, text, role)
            self.bar.hide()
            self._stop.hide()

        def succeeded(result: Any) -> None:
            finish()
            done(result)

        def failed(error: Exception) -> None:
            finish(str(error), "muted" if isinstance(error, Cancelled) else "error")
            if not isinstance(error, WorkbenchError):
                self._window.show_error(error)

        def progress(event: Event) -> None:
            percent = 100 * event.done // event.total if event.total else 0
            self.bar.setRange(0, 100 if event.total else 0)
            self.bar.setValue(percent)
            _say(said, f"{doing} {percent}%" if event.total else doing, "muted")

        self._abandon_job()
        progress(Event("progress", doing))
        self.bar.show()
        self._stop.show()
        self._job = self._window.jobs.submit(work).listen(progress)
        self._job.then(succeeded, failed)

    def _save(self) -> None:
        settings = Settings(host=self._address, parallel=self.parallel.value(), **self._chosen())
        try:
            Server(settings.host).address  # noqa: B018 (It raises for a malformed address.)
            inherited = settings.host == os.getenv("OLLAMA_HOST")  # That is nobody's choice.
            host = Settings.saved().host if inherited else settings.host
            msgspec.structs.replace(settings, host=host).save()
        except (WorkbenchError, OSError) as error:
            _say(self.outcome, f"Nothing was saved. {error}", "error")
        else:
            self._window.configure(settings)
            self.accept()


def _can(model: ModelInfo, capability: str) -> bool:
    return capability in model.capabilities or not model.capabilities  # Old servers do not say.


def _say(where: QLabel, text: str, role: str) -> None:
    where.setText(text)
    set_role(where, role)
