"""A small text model run by ONNX Runtime."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from workbench.task import Task

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read on import; the runtime phones home without it.
import onnxruntime

Floats = NDArray[np.float32]
Mask = NDArray[np.int64]

_BATCH_TOKENS = 512  # Larger batches fall out of the processor's cache and run slower.


class Network:
    def __init__(
        self, graph: Path, tokenizer: Path, max_tokens: int, weights: Mapping[str, Floats] = {}
    ) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # Idle threads that spin would slow the writer down several times over.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(weight) for weight in weights.values()]
        if weights:
            options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(
            graph.read_bytes(), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [input.name for input in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        self._truncation = Truncation(max_tokens)

    def run(
        self,
        texts: Sequence[str] | Sequence[tuple[str, str]],
        finish: Callable[[Floats, Mask], Floats],
        task: Task,
    ) -> Floats:
        """One row for each text or pair: what `finish` makes of the network's output."""
        encodings = [
            self._tokenizer.encode(
                text, encode_special_tokens=True, padding=None, truncation=self._truncation
            ).ids
            for text in texts
        ]
        # Texts of like length share a batch, so that little time goes into padding.
        order = np.argsort([-len(ids) for ids in encodings], kind="stable")
        results, start = [], 0
        while start < len(order):
            task.check()
            width = len(encodings[order[start]])
            batch = [encodings[i] for i in order[start : start + max(1, _BATCH_TOKENS // width)]]
            ids = np.array([row + [0] * (width - len(row)) for row in batch], dtype=np.int64)
            mask = (np.arange(width) < np.array([[len(row)] for row in batch])).astype(np.int64)
            feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
            output = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
            results.append(finish(output, mask))
            start += len(batch)
        return np.concatenate(results)[np.argsort(order)]
