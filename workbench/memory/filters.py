"""Choosing chunks by what they are, where they came from and when they hold."""

from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec

from workbench.errors import InvalidInput
from workbench.memory.records import Kind, Source, Standing
from workbench.memory.rules import checked_date
from workbench.memory.stamps import stamp_of
from workbench.memory.store import Store
from workbench.memory.tables import as_json
from workbench.text import canonical, shorten

TagMatch = Literal["any", "all", "exact"]
_Condition = tuple[str, *tuple[object, ...]]  # SQL, then its values.

_LIST = "(SELECT value FROM json_each(?))"
_FROM_SOURCE = """id IN (SELECT chunk_id FROM evidence WHERE version_id IN (
    SELECT versions.id FROM versions JOIN sources ON sources.id = source_id WHERE {}))"""
_HAS_TAG = "EXISTS (SELECT 1 FROM json_each(tags) WHERE value COLLATE NOCASE {0} " + _LIST + ")"
_TAGGED = (
    f"(concept_id IN (SELECT id FROM concepts WHERE {_HAS_TAG}) OR {_FROM_SOURCE.format(_HAS_TAG)})"
)
# "~" sorts after every digit and dash, so "2024~" stands for the end of 2024.
_DATED = f"""iif(valid_from || valid_until = '',
    {_FROM_SOURCE.format("date != '' AND date || '~' >= ? AND date <= ?")},
    valid_until || '~' >= ? AND valid_from <= ?)"""


class Filter(msgspec.Struct, frozen=True, kw_only=True):
    """Every field that is set must hold.

    Analogies, gaps and unsupported chunks pass only when their kind or standing is named.
    """

    kinds: tuple[Kind, ...] = ()
    standings: tuple[Standing, ...] = ()
    tags: tuple[str, ...] = ()
    match: TagMatch = "any"
    concepts: tuple[str, ...] = ()  # Names or ids, each with all beneath it.
    sources: tuple[str, ...] = ()  # Titles, citation keys or ids.
    since: str = ""  # Against the dates that a chunk holds for, or else those of its sources.
    until: str = ""


USABLE = Filter()


def passing(store: Store, filter: Filter, ids: Iterable[str] | None = None) -> dict[str, str]:
    """The stamps, by id, of those of these chunks (or of all) that pass."""
    conditions = list(_conditions(store, filter))
    if ids is not None:
        conditions.append((f"id IN {_LIST}", as_json(list(ids))))
    where = " AND ".join(f"({condition[0]})" for condition in conditions)
    values = (value for condition in conditions for value in condition[1:])
    sql = f"SELECT id, key, valid_from, valid_until FROM chunks WHERE {where} ORDER BY row"
    return {row[0]: stamp_of(*row) for row in store.file.rows(sql, *values)}


def sources_named(store: Store, names: Iterable[str]) -> list[Source]:
    sources, found = store.sources.all(), []
    for name in map(canonical, names):
        called = [
            s
            for s in sources
            if name.casefold() in (s.id, s.title.casefold(), s.citation.casefold())
        ]
        if not name or not called:
            raise InvalidInput(f"There is no source called “{shorten(name)}”.")
        found += called
    return found


def _conditions(store: Store, filter: Filter) -> Iterator[_Condition]:
    if filter.kinds:
        yield f"kind IN {_LIST}", as_json(filter.kinds)
    else:
        yield ("kind NOT IN ('analogy', 'gap')",)
    if filter.standings:
        yield f"standing IN {_LIST}", as_json(filter.standings)
    else:  # A derived chunk is flagged when what it rests on has changed.
        yield ("standing != 'unsupported' AND (flag = '' OR origin != 'derived')",)
    yield from _tag_conditions([canonical(tag) for tag in filter.tags], filter.match)
    if filter.concepts:
        tops = map(store.tree.concept, filter.concepts)
        ids = [id for top in tops for id in store.tree.subtree_ids(top.id)]
        yield f"concept_id IN {_LIST}", as_json(ids)
    if filter.sources:
        ids = [source.id for source in sources_named(store, filter.sources)]
        yield _FROM_SOURCE.format(f"source_id IN {_LIST}"), as_json(ids)
    if filter.since or filter.until:
        since, until = (date and checked_date(date) for date in (filter.since, filter.until))
        yield _DATED, since, until + "~", since, until + "~"


def _tag_conditions(tags: list[str], match: TagMatch) -> Iterator[_Condition]:
    if not tags:
        return
    for group in [tags] if match == "any" else [[tag] for tag in tags]:
        yield _TAGGED.format("IN"), as_json(group), as_json(group)
    if match == "exact":
        yield "NOT " + _TAGGED.format("NOT IN"), as_json(tags), as_json(tags)
