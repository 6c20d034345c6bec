"""Sets mem0 up beside us, and runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

import workbench
from workbench.inference.downloads import EMBEDDER
from workbench.memory.records import Chunk
from workbench.search.hybrid import Search

PACKAGES = ["mem0ai==2.2.1", "onnxruntime", "tokenizers"]


class Mem0:
    def __init__(self, folder):
        self.folder = folder
        self.python = folder / "mem0" / "bin" / "python"
        os.environ["EMBEDDER_FOLDER"] = str(EMBEDDER.folder)
        if not self.python.exists():
            subprocess.check_call([sys.executable, "-m", "venv", folder / "mem0"])
            subprocess.check_call([self.python, "-m", "pip", "install", "-q", *PACKAGES])

    def command(self, store, verb, texts):
        (file := self.folder / f"{store}.{verb}.json").write_text(json.dumps(texts))
        script = Path(__file__).with_name("peer.py")
        return [self.python, "-P", script, self.folder / f"mem0-{store}", verb, file]

    def fill(self, size, memory_path):
        """With the same chunks and vectors as ours."""
        if (self.folder / f"mem0-{size}" / "filled").exists():
            return
        with workbench.open(memory_path) as memory:
            ids, vectors = Search(memory.store, memory.models).index().vectors()
            texts = [chunk.text for chunk in memory.store.records.many(Chunk, ids)]
        np.save(self.folder / "vectors.npy", vectors)
        subprocess.check_call([*self.command(size, "fill", texts), self.folder / "vectors.npy"])
        (self.folder / f"mem0-{size}" / "filled").touch()
