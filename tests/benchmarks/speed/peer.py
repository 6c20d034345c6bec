"""mem0 with embedded Qdrant and our embedder's model. It runs in an environment of its own.

peer.py FOLDER fill ROWS VECTORS | add ROWS | search QUERIES
"""

import json
import os
import sys
import time
import uuid
from pathlib import Path

os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": sys.argv[1], "ORT_DISABLE_TELEMETRY": "1"}

import numpy as np
import onnxruntime
from mem0 import Memory
from mem0.utils.factory import EmbedderFactory, LlmFactory
from tokenizers import Tokenizer

MODEL = Path(os.environ["EMBEDDER_FOLDER"])


class Embedder:
    def __init__(self):
        self.session = onnxruntime.InferenceSession(MODEL / "onnx/model_quantized.onnx")
        self.tokenizer = Tokenizer.from_file(MODEL / "tokenizer.json").compile()

    def embed(self, text, memory_action=None):
        ids = np.array([self.tokenizer.encode(text, padding=None).ids])
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return self.session.run(None, feed)[0][0].mean(axis=0).tolist()


def main(folder, verb, rows, vectors=None):
    EmbedderFactory.create = lambda *args: Embedder()
    LlmFactory.create = lambda *args: None
    store = {"path": f"{folder}/qdrant", "on_disk": True, "embedding_model_dims": 384}
    memory = Memory.from_config({"vector_store": {"provider": "qdrant", "config": store}})
    texts = json.loads(Path(rows).read_text("utf-8"))
    if verb == "fill":  # Past add(), which would take an hour; only searching is timed.
        matrix = np.load(vectors)
        for at in range(0, len(texts), 1000):
            payloads = [{"data": text, "user_id": "u"} for text in texts[at : at + 1000]]
            ids = [str(uuid.uuid4()) for _ in payloads]
            memory.vector_store.insert(matrix[at : at + 1000].tolist(), payloads, ids)
        return
    for text in texts:
        started = time.perf_counter()
        if verb == "add":
            memory.add(text, user_id="u", infer=False)
        else:
            assert memory.search(text, top_k=10, filters={"user_id": "u"})["results"]
        print(time.perf_counter() - started, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
