"""What the window remembers between runs: its layout, recent files and the like."""

from PySide6.QtCore import QSettings

from workbench.paths import config_folder


class State(QSettings):
    def __init__(self) -> None:
        super().__init__(str(config_folder() / "window.ini"), QSettings.Format.IniFormat)

    def text(self, key: str, default: str = "") -> str:
        return str(self.value(key, default))

    def flag(self, key: str) -> bool:
        return self.value(key) in (True, "true")

    def words(self, key: str) -> list[str]:
        value = self.value(key) or []
        return [str(entry) for entry in value] if isinstance(value, list) else [str(value)]
