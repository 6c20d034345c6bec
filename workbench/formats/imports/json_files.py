"""JSON and JSON Lines: our own export, plain statements, the MCP memory server and mem0."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.exports.jsonl import Text
from workbench.formats.imports.material import Material, SourceText
from workbench.memory.records import AnyRecord, Evidence, Kind, Version
from workbench.memory.sources import Passage
from workbench.memory.tables import leads_to
from workbench.text import shorten

Row = dict[str, Any]
T = TypeVar("T")
Shape = TypeVar("Shape", bound=msgspec.Struct)
_EXPORTED: Any = Text | AnyRecord


class _Statement(msgspec.Struct):
    concept: str
    text: str
    kind: Kind = "fact"


class _Entity(msgspec.Struct, rename="camel"):
    name: str
    entity_type: str = ""
    observations: list[str] = []


class _Relation(msgspec.Struct, rename="camel"):
    subject: str = msgspec.field(name="from")
    to: str
    relation_type: str


class _Remembered(msgspec.Struct):
    memory: str
    categories: list[str] | None = None
    metadata: Row | None = None
    user_id: str | int | None = None
    agent_id: str | int | None = None


def read_json(text: str, material: Material) -> None:
    reader = _Reader(material)
    for place, row in _rows(text):
        with files.naming(place):
            reader.read(row, place)
    reader.check()


def _rows(text: str) -> Iterator[tuple[str, Row]]:
    """JSON Lines, unless it starts as a list or as an object that spans lines or holds lists."""
    if not re.match(r'\s*(?:\[|\{\s*\n|\{[^\n]*?"(?:results|entities)":\s*\[)', text[:10_000]):
        return ((f"line {number}", row) for number, row in files.json_rows(text, Row))
    try:
        whole = msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        at = re.search(r"byte (\d+)", str(error))
        line = text.encode().count(b"\n", 0, int(at[1]) if at else None) + 1
        raise InvalidInput(f"line {line}: {error}.") from error
    if isinstance(whole, dict):
        lists = [whole[key] for key in ("results", "entities", "relations") if key in whole]
        whole = [row for rows in _as(lists, list[list[Row]]) for row in rows] if lists else [whole]
    return ((f"entry {number}", row) for number, row in enumerate(_as(whole, list[Row]), 1))


class _Reader:
    def __init__(self, material: Material) -> None:
        self._material = material
        self._places: dict[str, str] = {}
        self._texts: dict[str, Text] = {}

    def read(self, row: Row, place: str) -> None:
        if "record" in row:
            self._record(_as(row, _EXPORTED), place)
        elif row.get("format") == "memory-workbench":
            if row.get("version") != 1:
                raise InvalidInput("a newer Memory Workbench wrote it. Upgrade to import it.")
        elif "concept" in row or "text" in row:
            statement = self._fields(row, _Statement)
            concept_id = self._material.concept(statement.concept)
            self._material.chunk(concept_id, statement.text, kind=statement.kind)
        elif "memory" in row:
            self._remembered(self._fields(row, _Remembered))
        elif "relationType" in row or row.get("type") == "relation":
            relation = self._fields(row, _Relation)
            ends = [self._material.concept(name) for name in (relation.subject, relation.to)]
            self._material.relation(ends[0], relation.relation_type.replace("_", " "), ends[1])
        elif "observations" in row or row.get("type") == "entity":
            entity = self._fields(row, _Entity)
            concept_id = self._material.concept(entity.name, tags=(entity.entity_type,))
            for observation in filter(str.strip, entity.observations):
                self._material.chunk(concept_id, observation)
        elif "relationship" in row:
            self._material.left_out["Relations of mem0's graph"] += 1
        else:
            raise InvalidInput('it is in no known form. Write {"concept": "…", "text": "…"}.')

    def check(self) -> None:
        """What only the whole file can tell: that an export's records fit together."""
        records = self._material.records
        for id, place in self._places.items():
            with files.naming(place):
                for field, target in (record := records[id]).references().items():
                    if not leads_to(field, target) or target not in records:
                        raise InvalidInput(f"its {field} “{shorten(target)}” is not in the file.")
                if isinstance(record, Version):
                    text = self._text(id)
                    passages = tuple(Passage(*row, state="read") for row in text.passages)
                    self._material.texts.append(SourceText(record, text.text, passages))
                elif isinstance(record, Evidence):
                    length = len(self._text(record.version_id).text)
                    if length and not 0 <= record.start <= record.end <= length:
                        raise InvalidInput("its span lies outside the text of its source.")

    def _record(self, record: Text | AnyRecord, place: str) -> None:
        if isinstance(record, Text):
            self._texts[record.version_id] = record
        elif not re.fullmatch(rf"{record.PREFIX}\w{{1,64}}", record.id, re.ASCII):
            raise InvalidInput(f"“{shorten(record.id)}” is not an id for {record.TABLE}.")
        elif record.id in self._places:
            raise InvalidInput(f"the id {record.id} is in {self._places[record.id]} too.")
        else:
            self._places[self._material.add(record, exported=True)] = place

    def _remembered(self, entry: _Remembered) -> None:
        """mem0 has no concepts: its category stands in, or else whose memory it is."""
        category = (entry.metadata or {}).get("category")
        names = (*(entry.categories or ()), category, entry.user_id, entry.agent_id, "mem0")
        self._material.chunk(self._material.concept(str(next(filter(None, names)))), entry.memory)
        if (entry.metadata or {}).keys() - {"category"}:
            self._material.left_out["Values of the field “metadata”"] += 1

    def _fields(self, row: Row, shape: type[Shape]) -> Shape:
        for name in row.keys() - {"type", *shape.__struct_encode_fields__}:
            if row[name] is not None:
                self._material.left_out[f"Values of the field “{shorten(name)}”"] += 1
        return _as(row, shape)

    def _text(self, version_id: str) -> Text:
        if version_id not in self._texts:
            raise InvalidInput(f"the text of version {version_id} is not in the file.")
        return self._texts[version_id]


def _as(value: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"{error}.") from error
