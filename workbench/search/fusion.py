"""One score for each chunk, from its keywords, its meaning and its concept."""

from collections import defaultdict
from collections.abc import Mapping

_KEYWORDS, _MEANING, _CONCEPT_NAME = 0.22, 0.78, 0.1
# What a question asks is often spread over a concept's chunks, so its next best ones vouch for it.
_SIBLINGS = (0.5, 0.35, 0.25)


def fused(
    keywords: Mapping[str, float],
    cosines: Mapping[str, float],
    cosine_floor: float,
    concept_names: Mapping[str, float],
    homes: Mapping[str, str],
) -> dict[str, float]:
    """Scores for the chunks in `homes`, which gives the concept of each.

    Each signal counts from just below its weakest candidate, so that a chunk loses little by
    missing the cut of one. That ranks better than fusing ranks, which forgets how clear a lead is.
    """
    best = max(keywords.values(), default=0) or 1
    floor = 0.8 * min(keywords.values(), default=0)
    by_concept = defaultdict(list)
    for id, concept_id in homes.items():
        score = _KEYWORDS * max(0, keywords.get(id, 0) - floor) / best
        score += _MEANING * max(0, cosines.get(id, 0) - 0.9 * cosine_floor)
        by_concept[concept_id].append((score, id))
    scores = {}
    for concept_id, chunks in by_concept.items():
        chunks.sort(reverse=True)
        name = _CONCEPT_NAME * min(1, concept_names.get(concept_id, 0) / best)
        for at, (score, id) in enumerate(chunks):
            siblings = zip(_SIBLINGS, chunks[at + 1 : at + 1 + len(_SIBLINGS)], strict=False)
            scores[id] = score + name + sum(weight * other for weight, (other, _) in siblings)
    return scores
