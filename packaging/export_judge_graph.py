"""Regenerate resources/judge.onnx: the judge's graph, without its weights.

The publisher's weights are attached by name at run time, so the product needs no PyTorch.
Run with torch, transformers and onnx installed: python packaging/export_judge_graph.py
"""

import io
from pathlib import Path

import onnx
import torch
from transformers import AutoModelForSequenceClassification

REPOSITORY = "cross-encoder/nli-deberta-v3-xsmall"
TARGET = Path(__file__).parent.parent / "resources" / "judge.onnx"


def main() -> None:
    model = AutoModelForSequenceClassification.from_pretrained(REPOSITORY).eval()
    tokens = torch.ones((2, 16), dtype=torch.int64)
    exported = io.BytesIO()
    torch.onnx.export(
        model,
        (tokens, tokens),
        exported,
        input_names=["input_ids", "attention_mask"],
        output_names=["logits"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in ("input_ids", "attention_mask")},
        opset_version=17,
        dynamo=False,
        do_constant_folding=False,  # Folding would rename the weights.
    )
    graph = onnx.load_from_string(exported.getvalue())
    for weight in graph.graph.initializer:
        onnx.external_data_helper.set_external_data(weight, location="weights")
        weight.ClearField("raw_data")
    for node in graph.graph.node:
        node.ClearField("doc_string")  # Stack traces, with local paths.
    TARGET.write_bytes(graph.SerializeToString())


if __name__ == "__main__":
    main()
