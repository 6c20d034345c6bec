"""The concepts around one, and what links them, laid out on a plane."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from math import dist
from typing import NamedTuple

from workbench.errors import InvalidInput
from workbench.memory.browsing import Browsing
from workbench.memory.records import Chunk, Concept, Conflict, Statement
from workbench.memory.store import Store
from workbench.text import counted

MOST_NODES = 20  # More cannot be read on one screen.


class Node(NamedTuple):
    id: str
    name: str
    description: str
    conflicts: int  # Open ones in which it has a part.
    x: float
    y: float


class Edge(NamedTuple):
    start: str
    end: str
    label: str
    kind: str  # A type of relation, "tree", "analogy" or "conflict".


class Neighbourhood(NamedTuple):
    nodes: list[Node]  # The centre comes first.
    edges: list[Edge]
    left_out: int


def neighbourhood(store: Store, concept: str | None, depth: int) -> Neighbourhood:
    with store.file.reading():
        centre = store.tree.concept(concept or _hub(store))
        disputes = _disputes(store)
        edges_of = {centre.id: list(_edges(store, centre, disputes))}
        found = {centre.id: None}
        for _ in range(depth):
            ends = (id for edges in edges_of.values() for edge in edges for id in edge[:2])
            found |= dict.fromkeys(ends)
            concepts = store.records.many(Concept, list(found)[:MOST_NODES])
            edges_of |= {
                c.id: list(_edges(store, c, disputes)) for c in concepts if c.id not in edges_of
            }
    every_edge = dict.fromkeys(edge for edges in edges_of.values() for edge in edges)
    edges = [edge for edge in every_edge if edge.start in edges_of and edge.end in edges_of]
    places = _places(list(edges_of), edges)
    nodes = [
        Node(c.id, c.name, c.description, disputes[c.id].total(), *places[c.id]) for c in concepts
    ]
    return Neighbourhood(nodes, edges, len(found) - len(nodes))


def _hub(store: Store) -> str:
    sql = """SELECT id FROM (
            SELECT subject_id AS id FROM relations UNION ALL SELECT object_id FROM relations
            UNION ALL SELECT ifnull(parent_id, id) FROM concepts)
        GROUP BY id ORDER BY count(*) DESC, id LIMIT 1"""
    if id := store.file.value(sql):
        return str(id)
    raise InvalidInput("The memory has no concept yet.")


def _disputes(store: Store) -> dict[str, Counter[str]]:
    """How many open conflicts each concept has with each other one, and within itself."""
    disputes: dict[str, Counter[str]] = defaultdict(Counter)
    for pair in _open_pairs(store):
        ids = [found.id for side in pair for found in store.tree.called(side.concept)[:1]]
        for one, other in dict(zip(ids, reversed(ids), strict=True)).items():
            disputes[one][other] += 1
    return disputes


def _open_pairs(store: Store) -> Iterator[tuple[Statement, ...]]:
    yield from (store.queue.get(id).pair or () for id in store.queue.ids(is_conflict=True))
    for conflict in store.records.many(Conflict, Browsing(store.file).conflicts_without_repair()):
        sides = ((conflict.first, conflict.first_id), (conflict.second, conflict.second_id))
        # A chunk may have moved since, or its concept may have a new name.
        yield tuple(
            store.tree.statement(store.records.get(Chunk, id)) if id else statement
            for statement, id in sides
        )


def _edges(store: Store, concept: Concept, disputes: dict[str, Counter[str]]) -> Iterator[Edge]:
    """The most telling first, since a crowded map leaves the last out."""
    for other, count in disputes[concept.id].items():
        if other != concept.id:
            start, end = sorted((concept.id, other))
            yield Edge(start, end, counted(count, "conflict"), "conflict")
    if concept.parent_id:
        yield Edge(concept.id, concept.parent_id, "part of", "tree")
    for relation in store.tree.relations(concept.id):
        yield Edge(relation.subject_id, relation.object_id, relation.label, relation.type)
    condition = "analog_id IS NOT NULL AND analog_id != concept_id AND ? IN (concept_id, analog_id)"
    for chunk in store.records.select(Chunk, condition, concept.id):
        yield Edge(chunk.concept_id, str(chunk.analog_id), "is like", "analogy")
    for child in store.tree.child_ids(concept.id):
        yield Edge(child, concept.id, "part of", "tree")


def _places(ids: list[str], edges: list[Edge]) -> dict[str, tuple[float, float]]:
    """Of a few force layouts, the one with the shortest edges for the room between its nodes."""
    # Imported here because the window reads the results, and leaves the work to a process.
    import networkx
    import numpy as np

    graph = networkx.Graph()
    graph.add_nodes_from(ids)
    graph.add_edges_from(edge[:2] for edge in edges)
    layouts = [networkx.spring_layout(graph, iterations=150, seed=seed) for seed in range(6)]

    def stress(places: dict[str, tuple[float, float]]) -> float:
        closest = min((dist(places[a], places[b]) for a, b in combinations(ids, 2)), default=1)
        return sum(dist(places[a], places[b]) for a, b in graph.edges) / max(closest, 1e-6)

    best = min(layouts, key=stress)
    points = np.array([best[id] for id in ids])
    # Turned to lie along the x axis, and spread over both axes unless it is nearly a line.
    points = points @ np.linalg.svd(points)[2].T
    points /= np.maximum(np.ptp(points, axis=0) / 2, 0.5)
    return {id: (x, y) for id, (x, y) in zip(ids, points.tolist(), strict=True)}
