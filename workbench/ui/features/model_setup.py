"""Choosing the models, and showing in the status bar which one writes and where."""

from workbench.settings import Settings
from workbench.task import Task
from workbench.text import shorten
from workbench.ui.actions import Action
from workbench.ui.widgets.basic import button, label
from workbench.ui.window import Window


def install(window: Window) -> None:
    def set_up() -> None:
        from workbench.ui.views.model_setup import ModelDialog

        ModelDialog(window).open()

    def show_models() -> None:
        settings = settings_of(window)
        writer.setText(shorten(settings.model, 40).replace("&", "&&") or "No model chosen")
        if settings.host:
            window.jobs.submit(lambda task: _remote_address(settings, task), "host").then(show_host)
        else:
            show_host("")

    def show_host(address: str) -> None:
        remote.setText(f"Your text goes to {address}" if address else "")
        remote.setVisible(bool(address))

    writer, remote = button("", set_up, "quiet"), label(role="warning")
    writer.setToolTip("The model that writes. Click to set up the models.")
    window.add_status(remote)
    window.add_status(writer)
    window.add_action(
        Action("model-setup", "Models…", set_up, "File", group=80, needs_memory=False)
    )
    window.settings_changed.connect(show_models)
    show_models()


def settings_of(window: Window) -> Settings:
    return window.memory.models.settings if window.has_memory else Settings.current()


def _remote_address(settings: Settings, task: Task) -> str:
    from workbench.inference.server import Server  # Slow to import, hence on a thread.

    server = Server(settings.host)
    return server.address if server.is_remote else ""
