"""The grammar that a reply must follow, made from the struct that it is decoded into."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

Schema = dict[str, Any]


def one_of(values: Iterable[object]) -> Schema:
    return {"enum": list(values)}


def some_of(values: Iterable[object], most: int, least: int = 0) -> Schema:
    return {"items": one_of(values), "minItems": least, "maxItems": most}


def schema_of(shape: type[msgspec.Struct], narrow: Mapping[str, Schema]) -> Schema:
    """`narrow` constrains fields by name, at any depth.

    Not every model obeys it, and decoding does not enforce it: one wrong number should cost
    that item alone, so callers check the numbers that they get.
    """
    _, structs = msgspec.json.schema_components([shape], ref_template="#/$defs/{name}")
    for struct in structs.values():
        for name, field in struct["properties"].items():
            field.update(narrow.get(name, {}))
        struct["required"] = list(struct["properties"])
    schema: Schema = structs.pop(shape.__name__)
    return schema | ({"$defs": structs} if structs else {})
