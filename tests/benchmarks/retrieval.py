"""How well search ranks: python -m tests.benchmarks.retrieval DATA

Each sentence of an abstract is a chunk, under a concept named by the abstract's title. Abstracts
rank by their best chunk.
"""

import argparse
import gzip
import json
import math
import statistics
import tempfile
from pathlib import Path

import workbench


def abstracts(data):
    with gzip.open(data / "retrieval" / "scifact_corpus.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def queries(data):
    lines = (data / "retrieval" / "scifact_queries.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def write_rows(path, rows):
    lines = (json.dumps({"concept": concept, "text": text}) + "\n" for concept, text in rows)
    path.write_text("".join(lines), "utf-8")
    return path


def ndcg(ranking, relevant):
    gain = sum(1 / math.log2(at + 2) for at, id in enumerate(ranking[:10]) if id in relevant)
    return gain / sum(1 / math.log2(at + 2) for at in range(min(10, len(relevant))))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--memory", type=Path, help="Keep the memory here, and reuse it.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = options.memory or Path(folder, "retrieval.memory")
        with workbench.open(path) as memory:
            if not memory.history(1):
                rows = (
                    (f"{abstract['title']} #{abstract['doc_id']}", sentence)
                    for abstract in abstracts(options.data)
                    for sentence in filter(str.strip, abstract["abstract"])
                )
                memory.import_(write_rows(Path(folder, "rows.jsonl"), rows))
            scores = []
            for query in queries(options.data):
                hits = memory.search(query["query"], limit=60)
                ranking = dict.fromkeys(int(hit.concept.rpartition("#")[2]) for hit in hits)
                scores.append(ndcg(list(ranking), query["relevant"]))
    halves = [f"{statistics.mean(scores[start::2]):.3f}" for start in (0, 1)]
    print(f"nDCG@10 {statistics.mean(scores):.3f} over {len(scores)} queries; by halves {halves}")


if __name__ == "__main__":
    main()
