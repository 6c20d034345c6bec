"""The file format. A released migration never changes: add another and raise FORMAT_VERSION."""

from sqlite_utils import Database, Migrations

migrations = Migrations("workbench")

_FIRST_FORMAT = """
CREATE TABLE sources (
    id TEXT PRIMARY KEY, title TEXT NOT NULL, authors TEXT NOT NULL, citation TEXT NOT NULL,
    date TEXT NOT NULL, tags TEXT NOT NULL, origin TEXT NOT NULL, removed INTEGER NOT NULL);
CREATE INDEX sources_origin ON sources (origin);

CREATE TABLE versions (
    id TEXT PRIMARY KEY, source_id TEXT NOT NULL REFERENCES sources {later},
    stored_at TEXT NOT NULL, words INTEGER NOT NULL, page_starts TEXT NOT NULL);
CREATE INDEX versions_source ON versions (source_id, stored_at);

CREATE TABLE texts (
    version_id TEXT PRIMARY KEY REFERENCES versions {later}, key INTEGER NOT NULL,
    text TEXT NOT NULL);
CREATE INDEX texts_key ON texts (key);

CREATE TABLE passages (
    version_id TEXT NOT NULL REFERENCES versions {later}, start INTEGER NOT NULL,
    "end" INTEGER NOT NULL, key INTEGER NOT NULL, heading TEXT NOT NULL, state TEXT NOT NULL,
    error TEXT NOT NULL, PRIMARY KEY (version_id, start)) WITHOUT ROWID;
CREATE INDEX passages_key ON passages (key);

CREATE TABLE concepts (
    row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, aliases TEXT NOT NULL,
    description TEXT NOT NULL, tags TEXT NOT NULL, parent_id TEXT REFERENCES concepts (id) {later},
    position REAL NOT NULL);
CREATE INDEX concepts_parent ON concepts (parent_id, position, id);

CREATE TABLE chunks (
    row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    concept_id TEXT NOT NULL REFERENCES concepts (id) {later}, text TEXT NOT NULL,
    kind TEXT NOT NULL, origin TEXT NOT NULL, standing TEXT NOT NULL, flag TEXT NOT NULL,
    locked INTEGER NOT NULL, valid_from TEXT NOT NULL, valid_until TEXT NOT NULL,
    analog_id TEXT REFERENCES concepts (id) {later}, answer_id TEXT REFERENCES chunks (id) {later},
    position REAL NOT NULL, key INTEGER NOT NULL);
CREATE INDEX chunks_concept ON chunks (concept_id, position, id, kind, origin);
CREATE INDEX chunks_key ON chunks (key);
CREATE INDEX chunks_analog ON chunks (analog_id) WHERE analog_id IS NOT NULL;
CREATE INDEX chunks_answer ON chunks (answer_id) WHERE answer_id IS NOT NULL;
CREATE INDEX chunks_gaps ON chunks (answer_id) WHERE kind = 'gap';
CREATE INDEX chunks_doubted ON chunks (id) WHERE flag != '' OR standing = 'unsupported';

CREATE TABLE relations (
    id TEXT PRIMARY KEY, subject_id TEXT NOT NULL REFERENCES concepts (id) {later},
    object_id TEXT NOT NULL REFERENCES concepts (id) {later}, type TEXT NOT NULL,
    label TEXT NOT NULL);
CREATE INDEX relations_subject ON relations (subject_id, object_id);
CREATE INDEX relations_object ON relations (object_id);

CREATE TABLE evidence (
    id TEXT PRIMARY KEY, chunk_id TEXT NOT NULL REFERENCES chunks (id) {later},
    version_id TEXT NOT NULL REFERENCES versions {later}, start INTEGER NOT NULL,
    "end" INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX evidence_chunk ON evidence (chunk_id);
CREATE INDEX evidence_version ON evidence (version_id);

CREATE TABLE premises (
    id TEXT PRIMARY KEY, chunk_id TEXT NOT NULL REFERENCES chunks (id) {later},
    premise_id TEXT NOT NULL REFERENCES chunks (id) {later}) WITHOUT ROWID;
CREATE INDEX premises_chunk ON premises (chunk_id);
CREATE INDEX premises_premise ON premises (premise_id);

CREATE TABLE citations (
    id TEXT PRIMARY KEY, relation_id TEXT NOT NULL REFERENCES relations {later},
    chunk_id TEXT NOT NULL REFERENCES chunks (id) {later}) WITHOUT ROWID;
CREATE INDEX citations_relation ON citations (relation_id);
CREATE INDEX citations_chunk ON citations (chunk_id);

CREATE TABLE conflicts (
    id TEXT PRIMARY KEY, first TEXT NOT NULL, second TEXT NOT NULL,
    first_id TEXT REFERENCES chunks (id) {later}, second_id TEXT REFERENCES chunks (id) {later},
    status TEXT NOT NULL);
CREATE INDEX conflicts_first ON conflicts (first_id);
CREATE INDEX conflicts_second ON conflicts (second_id);
CREATE INDEX conflicts_status ON conflicts (status);

CREATE TABLE pages (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, question TEXT NOT NULL, folder TEXT NOT NULL,
    tags TEXT NOT NULL, "match" TEXT NOT NULL, policy TEXT NOT NULL, interval INTEGER NOT NULL,
    answered TEXT NOT NULL, baseline TEXT NOT NULL, deltas INTEGER NOT NULL);

CREATE TABLE blocks (
    id TEXT PRIMARY KEY, page_id TEXT NOT NULL REFERENCES pages {later}, text TEXT NOT NULL,
    section TEXT NOT NULL, cites TEXT NOT NULL, by_hand INTEGER NOT NULL, position REAL NOT NULL);
CREATE INDEX blocks_page ON blocks (page_id, position, id);

CREATE TABLE guidance (id TEXT PRIMARY KEY, role TEXT NOT NULL, text TEXT NOT NULL);

CREATE TABLE proposals (
    id INTEGER PRIMARY KEY AUTOINCREMENT, status TEXT NOT NULL, operator TEXT NOT NULL,
    reason TEXT NOT NULL, concept TEXT NOT NULL, source_id TEXT, author TEXT NOT NULL,
    is_conflict INTEGER NOT NULL, passed INTEGER, removes INTEGER NOT NULL, value REAL NOT NULL,
    skipped TEXT NOT NULL);
CREATE INDEX proposals_queue ON proposals (status, is_conflict DESC, value DESC, id);

CREATE TABLE proposal_bodies (
    proposal_id INTEGER PRIMARY KEY REFERENCES proposals ON DELETE CASCADE,
    body TEXT NOT NULL, lines TEXT NOT NULL);

CREATE TABLE proposal_marks (
    mark TEXT NOT NULL, proposal_id INTEGER NOT NULL REFERENCES proposals ON DELETE CASCADE,
    record_id TEXT NOT NULL, PRIMARY KEY (mark, proposal_id, record_id)) WITHOUT ROWID;

CREATE TABLE proposal_watches (
    watched TEXT NOT NULL, proposal_id INTEGER NOT NULL REFERENCES proposals ON DELETE CASCADE,
    PRIMARY KEY (watched, proposal_id)) WITHOUT ROWID;

CREATE TABLE calls (id INTEGER PRIMARY KEY AUTOINCREMENT, at TEXT NOT NULL, body TEXT NOT NULL);

CREATE TABLE changes (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, who TEXT NOT NULL, kind TEXT NOT NULL,
    label TEXT NOT NULL, undo_id INTEGER, redo_id INTEGER, words INTEGER NOT NULL);

CREATE TABLE deltas (
    change_id INTEGER NOT NULL REFERENCES changes, record_id TEXT NOT NULL,
    before TEXT, after TEXT);
CREATE INDEX deltas_change ON deltas (change_id);
CREATE INDEX deltas_record ON deltas (record_id);

CREATE TABLE decisions (
    change_id INTEGER NOT NULL REFERENCES changes, proposal_id INTEGER NOT NULL,
    before TEXT NOT NULL, after TEXT NOT NULL, skipped TEXT NOT NULL);
CREATE INDEX decisions_change ON decisions (change_id);

CREATE TABLE checkpoints (name TEXT PRIMARY KEY, change_id INTEGER NOT NULL, at TEXT NOT NULL);

CREATE TABLE names (
    folded TEXT NOT NULL, concept_id TEXT NOT NULL, PRIMARY KEY (folded, concept_id)) WITHOUT ROWID;
CREATE VIRTUAL TABLE chunk_words USING fts5 (words, tokenize = 'porter unicode61');
CREATE VIRTUAL TABLE concept_words USING fts5 (words, tokenize = 'porter unicode61');
CREATE TABLE vectors (key INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE memos (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID
"""


@migrations()
def create_first_format(db: Database) -> None:
    # One statement at a time, because executescript() would end the transaction.
    for statement in _FIRST_FORMAT.format(later="DEFERRABLE INITIALLY DEFERRED").split(";"):
        db.execute(statement)
