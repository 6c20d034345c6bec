"""Choices that belong to this machine, not to a memory."""

import os
from pathlib import Path

import msgspec

from workbench.errors import InvalidInput
from workbench.paths import config_folder


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    model: str = ""  # The Ollama model that writes.
    host: str = ""  # Its server; empty means this machine.
    embedder: str = ""  # An Ollama embedding model, in place of the built-in one.
    judge: str = ""  # An Ollama model, in place of the built-in judge.
    second_opinion: str = ""  # An Ollama model that checks again what the judge checked.
    parallel: int = 1  # Requests that the server takes at once.

    @classmethod
    def saved(cls) -> "Settings":
        try:
            return msgspec.json.decode(_file().read_text("utf-8-sig"), type=cls)
        except FileNotFoundError:
            return cls()
        except (OSError, UnicodeError, msgspec.DecodeError) as error:
            raise InvalidInput(f"Cannot read {_file()}: {error}. Fix or delete it.") from error

    @classmethod
    def current(cls, model: str | None = None) -> "Settings":
        """The saved settings, overridden by the environment and then by `model`."""
        saved = cls.saved()
        return msgspec.structs.replace(
            saved,
            model=model or os.environ.get("WORKBENCH_MODEL") or saved.model,
            host=os.environ.get("OLLAMA_HOST") or saved.host,
        )

    def save(self) -> None:
        _file().parent.mkdir(parents=True, exist_ok=True)
        draft = _file().with_suffix(f".{os.getpid()}.tmp")
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(self)))
        draft.replace(_file())


def _file() -> Path:
    return config_folder() / "settings.json"
