"""The files of the two small models: fetched once, checked, and used offline from then on."""

import hashlib
import os
from pathlib import Path
from typing import Any, NamedTuple

from workbench.errors import Cancelled, ModelUnavailable
from workbench.paths import cache_folder
from workbench.task import Task
from workbench.text import shorten


class Download(NamedTuple):
    role: str
    repository: str
    revision: str
    hashes: dict[str, str]  # SHA-256, by file

    @property
    def folder(self) -> Path:
        return cache_folder() / "models" / self.repository.replace("/", "--")

    def is_complete(self) -> bool:
        return all((self.folder / name).is_file() for name in self.hashes)

    def ensure(self, task: Task) -> Path:
        if not self.is_complete():
            try:
                self._fetch(task)
            except (Cancelled, ModelUnavailable):
                raise
            except Exception as error:  # The hub's client raises errors of many unrelated kinds.
                raise ModelUnavailable(
                    f"The {self.role} ({self.repository}) could not be downloaded: "
                    f"{shorten(str(error), 120)} Go online once and try again."
                ) from error
        return self.folder

    def _fetch(self, task: Task) -> None:
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        os.environ.setdefault("HF_HUB_DISABLE_XET", "1")  # Its transfers cannot be cancelled.
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")
        from filelock import FileLock
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        message = f"Downloading the {self.role} (MB)"

        class Progress(tqdm):  # type: ignore[type-arg]
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                kwargs["disable"] = True
                super().__init__(*args, **kwargs)

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                task.progress(message, int(self.n) >> 20, int(self.total or 0) >> 20)

        unchecked = self.folder / "unchecked"
        unchecked.mkdir(parents=True, exist_ok=True)
        with FileLock(unchecked / "lock"):
            for name, expected in self.hashes.items():
                if (self.folder / name).is_file():
                    continue
                task.progress(message)
                hf_hub_download(
                    self.repository,
                    name,
                    revision=self.revision,
                    local_dir=unchecked,
                    token=False,
                    tqdm_class=Progress,
                )
                self._accept(unchecked / name, self.folder / name, expected)

    def _accept(self, fetched: Path, target: Path, expected: str) -> None:
        with fetched.open("rb") as file:
            intact = hashlib.file_digest(file, "sha256").hexdigest() == expected
        if not intact:
            fetched.unlink()
            raise ModelUnavailable(f"The download of the {self.role} arrived damaged. Try again.")
        target.parent.mkdir(exist_ok=True)
        fetched.replace(target)


EMBEDDER = Download(
    "embedder",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model_quantized.onnx": (
            "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
        ),
    },
)
JUDGE = Download(
    "judge",
    "cross-encoder/nli-deberta-v3-xsmall",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    {
        "tokenizer.json": "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        "model.safetensors": "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    },
)
