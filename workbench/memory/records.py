"""What a memory holds. The first letter of an id tells its kind of record."""

import secrets
from typing import ClassVar, Literal, NamedTuple, Self

import msgspec

from workbench.text import digest

Kind = Literal[
    "fact", "rule", "observation", "procedure", "hypothesis", "principle", "analogy", "gap"
]
Origin = Literal["source", "hand", "derived"]
Standing = Literal["unchecked", "supported", "disputed", "unsupported"]
RelationType = Literal["semantic", "logical", "causal", "hierarchical", "procedural"]


class Span(NamedTuple):
    """Characters `start` to `end` of one version of a source."""

    version_id: str
    start: int
    end: int


class Statement(msgspec.Struct, frozen=True):
    """A claim with its evidence, whether or not it is stored."""

    text: str
    concept: str
    spans: tuple[Span, ...] = ()


class Record(msgspec.Struct, frozen=True, kw_only=True, gc=False, tag_field="record", tag=True):
    PREFIX: ClassVar[str]
    TABLE: ClassVar[str]
    OWNERS: ClassVar[tuple[str, ...]] = ()  # References without which this record goes too.
    POINTERS: ClassVar[tuple[str, ...]] = ()  # References that are cleared when their target goes.

    id: str = ""  # Given out on construction.

    def __post_init__(self) -> None:
        if not self.id:
            msgspec.structs.force_setattr(self, "id", self.PREFIX + self._new_id())

    def _new_id(self) -> str:
        return secrets.token_hex(8)

    def but(self, **fields: object) -> Self:
        return msgspec.structs.replace(self, **fields)

    def references(self) -> dict[str, str]:
        """The ids that this record refers to, by field."""
        fields = self.OWNERS + self.POINTERS
        return {field: target for field in fields if (target := getattr(self, field))}


class Source(Record, frozen=True, kw_only=True):
    PREFIX, TABLE = "s", "sources"

    title: str
    authors: tuple[str, ...] = ()
    citation: str = ""  # A DOI or citation key.
    date: str = ""  # Of publication: YYYY, YYYY-MM or YYYY-MM-DD.
    tags: tuple[str, ...] = ()
    origin: str = ""  # The file that it was read from.
    removed: bool = False  # Its text stays, so that the removal can be undone.


class Version(Record, frozen=True, kw_only=True):
    """One immutable text of a source. `Sources` holds the text itself."""

    PREFIX, TABLE, OWNERS = "v", "versions", ("source_id",)

    source_id: str
    stored_at: str
    words: int
    page_starts: tuple[int, ...] = ()


class Concept(Record, frozen=True, kw_only=True):
    PREFIX, TABLE, OWNERS = "c", "concepts", ("parent_id",)

    name: str
    aliases: tuple[str, ...] = ()
    description: str = ""
    tags: tuple[str, ...] = ()
    parent_id: str | None = None
    position: float | None = None  # None means last, whenever it is applied.


class Chunk(Record, frozen=True, kw_only=True):
    PREFIX, TABLE, OWNERS = "k", "chunks", ("concept_id",)
    POINTERS = ("analog_id", "answer_id")

    concept_id: str
    text: str
    kind: Kind = "fact"
    origin: Origin = "hand"
    standing: Standing = "unchecked"
    flag: str = ""  # Why it needs another look.
    locked: bool = False
    valid_from: str = ""
    valid_until: str = ""
    analog_id: str | None = None  # An analogy's other concept.
    answer_id: str | None = None  # The chunk that answers a gap.
    position: float | None = None

    @property
    def is_claim(self) -> bool:
        """Analogies and gaps assert nothing, so they are never facts or premises."""
        return self.kind not in ("analogy", "gap")


class Relation(Record, frozen=True, kw_only=True):
    """Reads "subject label object". A hierarchical one leads from the child to the parent."""

    PREFIX, TABLE, OWNERS = "r", "relations", ("subject_id", "object_id")

    subject_id: str
    object_id: str
    type: RelationType = "semantic"
    label: str = "relates to"


class Link(Record, frozen=True, kw_only=True):
    """A record that is only ever created or deleted. Its id is a hash of its content."""

    def _new_id(self) -> str:
        return digest(*msgspec.structs.astuple(self))


class Evidence(Link, frozen=True, kw_only=True):
    PREFIX, TABLE, OWNERS = "e", "evidence", ("chunk_id", "version_id")

    chunk_id: str
    version_id: str
    start: int
    end: int

    @classmethod
    def of(cls, chunk_id: str, span: Span) -> Self:
        return cls(chunk_id=chunk_id, version_id=span.version_id, start=span.start, end=span.end)

    @property
    def span(self) -> Span:
        return Span(self.version_id, self.start, self.end)


class Premise(Link, frozen=True, kw_only=True):
    PREFIX, TABLE, OWNERS = "m", "premises", ("chunk_id", "premise_id")

    chunk_id: str
    premise_id: str


class Citation(Link, frozen=True, kw_only=True):
    """A chunk behind a relation."""

    PREFIX, TABLE, OWNERS = "t", "citations", ("relation_id", "chunk_id")

    relation_id: str
    chunk_id: str


class Conflict(Record, frozen=True, kw_only=True):
    """Two statements that clash. One without a chunk id is still incoming."""

    PREFIX, TABLE, POINTERS = "x", "conflicts", ("first_id", "second_id")

    first: Statement
    second: Statement
    first_id: str | None = None
    second_id: str | None = None
    status: Literal["open", "repaired", "dismissed"] = "open"


class Page(Record, frozen=True, kw_only=True):
    """A standing question. Its answer is its blocks."""

    PREFIX, TABLE = "p", "pages"

    name: str
    question: str
    folder: str = ""
    tags: tuple[str, ...] = ()
    match: Literal["any", "all", "exact"] = "any"
    policy: Literal["manual", "knowledge", "schedule"] = "manual"
    interval: int = 0  # The fewest minutes between two automatic refreshes.
    answered: str = ""  # The question that the blocks answer; empty without a baseline.
    baseline: tuple[str, ...] = ()  # The chunks that the last refresh saw, as stamps.
    deltas: int = 0  # Delta refreshes since the last full one.


class Block(Record, frozen=True, kw_only=True):
    PREFIX, TABLE, OWNERS = "b", "blocks", ("page_id",)

    page_id: str
    text: str
    section: str = ""
    cites: tuple[str, ...] = ()  # Stamps, which outlive their chunks, so that staleness is exact.
    by_hand: bool = False
    position: float | None = None


class Guidance(Record, frozen=True, kw_only=True):
    """The memory's mission, its disposition, or one directive."""

    PREFIX, TABLE = "g", "guidance"

    role: Literal["mission", "directive", "disposition"]
    text: str


AnyRecord = (
    Source
    | Version
    | Concept
    | Chunk
    | Relation
    | Evidence
    | Premise
    | Citation
    | Conflict
    | Page
    | Block
    | Guidance
)
RECORD_TYPES: dict[str, type[Record]] = {kind.PREFIX: kind for kind in AnyRecord.__args__}

# The field that names the list in which a record's position counts.
ORDERED_WITHIN: dict[type[Record], str] = {
    Concept: "parent_id",
    Chunk: "concept_id",
    Block: "page_id",
}


def title_of(record: Record) -> str:
    """The words by which a person knows a record."""
    words = (getattr(record, field, "") for field in ("name", "title", "text", "label"))
    return next(filter(None, words), type(record).__name__.lower())
