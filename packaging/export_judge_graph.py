"""Regenerate resources/judge.onnx: the judge's graph, without its weights.

The graph is DeBERTa-v3 with a classifier, written out because a traced one is three times slower.
This one multiplies in bytes, scores only the distances that occur in a batch, and computes the last
layer for the first token alone. The publisher's weights are attached by name at run time, and
whatever depends on them alone is computed once, when the graph is loaded.

Run with onnx installed: python packaging/export_judge_graph.py
"""

from functools import cache
from pathlib import Path

import numpy as np
from onnx import TensorProto, external_data_helper, helper, numpy_helper

TARGET = Path(__file__).parent.parent / "resources" / "judge.onnx"
CONTRIB = "com.microsoft"

# The shape of cross-encoder/nli-deberta-v3-xsmall.
LAYERS, HEADS, WIDTH, INNER, VOCABULARY, TOKENS, BUCKETS = 12, 6, 384, 1536, 128100, 512, 256
HEAD = WIDTH // HEADS
BY_HEAD, BY_HEAD_FLIPPED, FLIPPED = (0, 2, 1, 3), (0, 2, 3, 1), (0, 1, 3, 2)

ZERO, STEP = np.uint8(128), 1 / 127
WEIGHT_STEPS = 63.0  # With 127, sums of two products overflow on processors without VNNI.

nodes, initializers = [], {}


def op(kind, *inputs, **attributes):
    """Add a node, and return the name of its output. Inputs that are not names are constants."""
    names = [name if isinstance(name, str) else constant(name) for name in inputs]
    nodes.append(helper.make_node(kind, names, [f"n{len(nodes)}"], **attributes))
    return nodes[-1].output[0]


def constant(value):
    name, array = f"c{len(initializers)}", np.asarray(value)
    array = array.astype(np.float32) if array.dtype == np.float64 else array
    initializers[name] = numpy_helper.from_array(array, name)
    return name


def weight(name, *shape):
    tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=shape, raw_data=b"")
    external_data_helper.set_external_data(tensor, location="weights")
    tensor.ClearField("raw_data")
    initializers[name] = tensor
    return name


def norm(x, name):
    scale, bias = weight(f"{name}.weight", WIDTH), weight(f"{name}.bias", WIDTH)
    return op("LayerNormalization", x, scale, bias, epsilon=1e-7)


def dense(x, name, outputs=WIDTH):
    matrix, bias = weight(f"{name}.weight", outputs, WIDTH), weight(f"{name}.bias", outputs)
    return op("Gemm", x, matrix, bias, transB=1)


def peak(x, keepdims=1):
    high, low = (op(kind, x, axes=[-1], keepdims=keepdims) for kind in ("ReduceMax", "ReduceMin"))
    return op("Max", high, op("Neg", low))


@cache
def in_bytes(x):
    """Each token has its own scale, so a verdict does not depend on the rest of its batch."""
    scale = peak(x)
    return op("QuantizeLinear", op("Div", x, scale), STEP, ZERO), scale


def quick_dense(x, name, outputs=WIDTH, inputs=WIDTH):
    matrix = weight(f"{name}.weight", outputs, inputs)
    steps = op("Div", peak(matrix, keepdims=0), WEIGHT_STEPS)
    small = op("Transpose", op("QuantizeLinear", matrix, steps, np.zeros(outputs, np.int8), axis=0))
    values, scale = in_bytes(x)
    product = op("MatMulIntegerToFloat", values, small, STEP, steps, ZERO, domain=CONTRIB)
    return op("Add", op("Mul", product, scale), weight(f"{name}.bias", outputs))


def first(x, axis):
    return op("Slice", x, [0], [1], [axis])


def bucket_table():
    """The row of the position embeddings for each distance. Far ones share rows."""
    distance, near = np.arange(1 - TOKENS, TOKENS), BUCKETS // 2
    share = np.log(np.maximum(abs(distance), near) / near) / np.log((TOKENS - 1) / near)
    far = (np.ceil(share * (near - 1)) + near) * np.sign(distance)
    return np.where(abs(distance) <= near, distance, far).astype(np.int64) + BUCKETS


class Attention:
    """What all layers share: where the tokens stand to each other, and which are padding."""

    def __init__(self):
        batch, length = op("Shape", "input_ids", end=1), op("Shape", "input_ids", start=1)
        places = op("Range", 0, op("Squeeze", length), 1)
        distances = op("Sub", op("Unsqueeze", places, [1]), places)
        rows = op("Gather", bucket_table(), op("Add", distances, TOKENS - 1))
        low, high = (op(kind, op("Reshape", rows, [-1])) for kind in ("ReduceMin", "ReduceMax"))
        self.window = low, op("Add", high, 1), [3]
        rows, shape = op("Sub", rows, low), op("Concat", batch, [HEADS], length, length, axis=0)
        self.by_query = op("Expand", rows, shape)
        self.by_key = op("Expand", op("Transpose", rows), shape)
        absent = op("Cast", op("Sub", 1, "attention_mask"), to=TensorProto.FLOAT)
        self.padding = op("Unsqueeze", op("Mul", absent, -1e6), [1, 2])
        embeddings = weight("deberta.encoder.rel_embeddings.weight", 2 * BUCKETS, WIDTH)
        self.positions = norm(embeddings, "deberta.encoder.LayerNorm")

    def __call__(self, asking, x, name):
        """`asking` is `x`, or only its first token."""
        query = self.content(asking, f"{name}.query_proj")
        key, value = self.content(x, f"{name}.key_proj"), self.content(x, f"{name}.value_proj")
        by_query = self.by_query if asking == x else first(self.by_query, 2)
        by_key = self.by_key if asking == x else first(self.by_key, 3)
        to_content = op("MatMul", query, op("Transpose", key, perm=FLIPPED))
        to_position = self.relative(query, f"{name}.key_proj", by_query)
        from_position = self.relative(key, f"{name}.query_proj", by_key)
        scores = op("Sum", to_content, to_position, op("Transpose", from_position, perm=FLIPPED))
        shares = op("Softmax", op("Add", op("Mul", scores, (3 * HEAD) ** -0.5), self.padding))
        mixed = op("Transpose", op("MatMul", shares, value), perm=BY_HEAD)
        return op("Reshape", mixed, [0, 0, WIDTH])

    def content(self, x, name):
        heads = op("Reshape", quick_dense(x, name), [0, 0, HEADS, HEAD])
        return op("Transpose", heads, perm=BY_HEAD)

    def relative(self, content, name, rows):
        heads = op("Reshape", dense(self.positions, name), [1, -1, HEADS, HEAD])
        positions = op("Slice", op("Transpose", heads, perm=BY_HEAD_FLIPPED), *self.window)
        return op("GatherElements", op("MatMul", content, positions), rows, axis=3)


def logits():
    attend = Attention()
    words = weight("deberta.embeddings.word_embeddings.weight", VOCABULARY, WIDTH)
    x = norm(op("Gather", words, "input_ids"), "deberta.embeddings.LayerNorm")
    for number in range(LAYERS):
        name = f"deberta.encoder.layer.{number}"
        asking = first(x, 1) if number == LAYERS - 1 else x
        heard = attend(asking, x, f"{name}.attention.self")
        heard = quick_dense(heard, f"{name}.attention.output.dense")
        x = norm(op("Add", heard, asking), f"{name}.attention.output.LayerNorm")
        inner = op("Gelu", quick_dense(x, f"{name}.intermediate.dense", INNER), domain=CONTRIB)
        outer = quick_dense(inner, f"{name}.output.dense", WIDTH, INNER)
        x = norm(op("Add", outer, x), f"{name}.output.LayerNorm")
    pooled = op("Gelu", dense(op("Squeeze", x, [1]), "pooler.dense"), domain=CONTRIB)
    return dense(pooled, "classifier", 3)


def main():
    output = helper.make_tensor_value_info(logits(), TensorProto.FLOAT, ["batch", 3])
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
        for name in ("input_ids", "attention_mask")
    ]
    graph = helper.make_graph(nodes, "judge", inputs, [output], initializers.values())
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
    TARGET.write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main()
