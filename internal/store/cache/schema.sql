-- The git tree of the store that the rest was read from.
CREATE TABLE source (tree TEXT NOT NULL);

CREATE TABLE files (
	file  INTEGER PRIMARY KEY,
	path  TEXT NOT NULL UNIQUE,
	blob  TEXT NOT NULL,
	stamp TEXT NOT NULL, -- size and time on disk; '' if it came from the tree
	seal  TEXT NOT NULL DEFAULT '' -- '' if it holds
);
CREATE INDEX unsealed_files ON files (path) WHERE seal != '';
CREATE INDEX loose_files ON files (path) WHERE stamp != '';

CREATE TABLE problems (file INTEGER NOT NULL, line INTEGER NOT NULL, message TEXT NOT NULL);

-- A topic is the unit that is folded again when something changes: the slug of
-- a fact's subject, or '#' and the id of a note. Other events have none.
CREATE TABLE events (
	n      INTEGER PRIMARY KEY,
	file   INTEGER NOT NULL,
	id     TEXT NOT NULL,
	topic  TEXT NOT NULL,
	at     INTEGER NOT NULL,
	seq    INTEGER NOT NULL,
	gist   INTEGER, -- a hash of a statement's text
	place  TEXT,
	line   BLOB NOT NULL
);
CREATE INDEX events_by_file ON events (file);
CREATE INDEX events_by_id ON events (id, topic);
CREATE INDEX events_by_topic ON events (topic, at, seq);
CREATE INDEX events_by_gist ON events (gist) WHERE gist IS NOT NULL;
CREATE INDEX events_by_place ON events (place) WHERE place IS NOT NULL;

-- The events that hold a record of governance, and objections.
CREATE TABLE records (n INTEGER PRIMARY KEY, kind TEXT NOT NULL);
CREATE INDEX records_by_kind ON records (kind);

-- The events that are tombstones, and the lines of those that the rest were censored by.
CREATE TABLE tombstones (n INTEGER PRIMARY KEY);
CREATE TABLE censors (line BLOB NOT NULL);

-- The tombstones from outside a private store that censor it too. They outlast a rebuild.
CREATE TABLE inherited (line BLOB PRIMARY KEY);

-- Event n names the id target. Supersession ties their topics together; a
-- retraction, an end or a citation only marks the target's.
CREATE TABLE refs (n INTEGER, target TEXT, ties INTEGER, PRIMARY KEY (n, target, ties)) WITHOUT ROWID;
CREATE INDEX refs_by_target ON refs (target);

-- Topics that must be folded together. A tie outlives its cause, which is safe.
CREATE TABLE ties (a TEXT, b TEXT, PRIMARY KEY (a, b)) WITHOUT ROWID;
CREATE INDEX ties_reversed ON ties (b);

-- Events from outside a topic that its fold must see.
CREATE TABLE marks (topic TEXT, n INTEGER, PRIMARY KEY (topic, n)) WITHOUT ROWID;
CREATE INDEX marks_by_event ON marks (n);

-- What the fold made of event n, if that is the first of its belief.
CREATE TABLE beliefs (
	n        INTEGER PRIMARY KEY,
	name     TEXT NOT NULL,
	status   TEXT NOT NULL,
	since    INTEGER NOT NULL,
	until    INTEGER,
	conflict INTEGER NOT NULL,
	trust    INTEGER NOT NULL,
	sources  TEXT NOT NULL, -- a JSON list, or '' for the belief's own name
	waiting  INTEGER NOT NULL, -- a note that is yet to be extracted
	uses     INTEGER NOT NULL,
	wins     INTEGER NOT NULL,
	pin_or_intention INTEGER NOT NULL, -- pinned, or an intention with a trigger
	lasting  INTEGER NOT NULL, -- the directness of a fact that is no episode; else 0
	integration TEXT NOT NULL, -- a note's state; '' for anything else
	checksum INTEGER NOT NULL
);
CREATE INDEX foremost_beliefs ON beliefs (lasting DESC, (wins + 1.0) / (uses + 2) DESC, since DESC, name, until)
	WHERE lasting > 1 AND NOT pin_or_intention AND status = 'current';
CREATE INDEX pins_and_intentions ON beliefs (n) WHERE pin_or_intention;
CREATE INDEX waiting_notes ON beliefs (n) WHERE waiting;
CREATE INDEX notes_by_state ON beliefs (integration, waiting) WHERE integration != '';

-- Event n records a guess on the statement with an id.
CREATE TABLE paired (n INTEGER, id TEXT, PRIMARY KEY (n, id)) WITHOUT ROWID;
CREATE INDEX paired_by_id ON paired (id);

-- Statement n was the nth of the log when it was last compared with the others.
CREATE TABLE statements (n INTEGER PRIMARY KEY, at INTEGER NOT NULL, seq INTEGER NOT NULL, nth INTEGER NOT NULL);
CREATE INDEX statements_in_order ON statements (at, seq);

-- The statements of wider layers that this one's have been compared with.
CREATE TABLE met (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- The code that belief n is about.
CREATE TABLE code (n INTEGER, path TEXT, symbol TEXT, digest TEXT NOT NULL, PRIMARY KEY (n, path, symbol)) WITHOUT ROWID;
CREATE INDEX code_by_path ON code (path);
CREATE INDEX watched_code ON code (n) WHERE digest != '';

-- Embeddings, by a hash of their model and text, and in blocks; and the documents that have theirs in a block.
CREATE TABLE vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE embedded (n INTEGER, space TEXT, PRIMARY KEY (n, space)) WITHOUT ROWID;

CREATE TABLE pages (
	path        TEXT PRIMARY KEY,
	folder      TEXT NOT NULL,
	topic       TEXT NOT NULL,
	leaf        TEXT NOT NULL, -- the topic's last segment
	subject     TEXT NOT NULL,
	title       TEXT NOT NULL,
	description TEXT NOT NULL,
	status      TEXT NOT NULL,
	handwritten INTEGER NOT NULL, -- it began as an authored page
	blob        TEXT NOT NULL -- of its bytes; '' until it is next rendered
) WITHOUT ROWID;
CREATE INDEX pages_by_folder ON pages (folder);
CREATE INDEX pages_by_topic ON pages (topic);
CREATE INDEX pages_by_leaf ON pages (leaf);

-- The pages that a topic's facts have been moved from.
CREATE TABLE vacated (topic TEXT, path TEXT, PRIMARY KEY (topic, path)) WITHOUT ROWID;
CREATE INDEX vacated_by_path ON vacated (path);

-- Every page on disk, so that only those that change are read again.
CREATE TABLE wiki (
	n      INTEGER PRIMARY KEY,
	path   TEXT NOT NULL UNIQUE,
	stamp  TEXT NOT NULL,
	edited INTEGER NOT NULL DEFAULT 0 -- a compiled page that a person has changed
);
CREATE INDEX edited_pages ON wiki (path) WHERE edited;

-- Those of them that the compiler did not write. In postings, each is document -n.
CREATE TABLE authored (
	n           INTEGER PRIMARY KEY,
	path        TEXT NOT NULL UNIQUE,
	folder      TEXT NOT NULL,
	topic       TEXT NOT NULL,
	leaf        TEXT NOT NULL,
	subject     TEXT NOT NULL,
	title       TEXT NOT NULL,
	description TEXT NOT NULL,
	status      TEXT NOT NULL,
	at          INTEGER NOT NULL,
	trust       INTEGER NOT NULL,
	sources     BLOB NOT NULL,
	body        TEXT NOT NULL,
	keywords    TEXT NOT NULL
);
CREATE INDEX authored_by_folder ON authored (folder);
CREATE INDEX authored_by_topic ON authored (topic);
CREATE INDEX authored_by_leaf ON authored (leaf);

-- A git tree of the wiki that is what the log compiles to, but for some paths.
CREATE TABLE checked (tree TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE unchecked (path TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE VIEW listings AS
	SELECT path, folder, topic, leaf, subject, title, description, status, handwritten, 0 AS authored, blob FROM pages
	UNION ALL
	SELECT path, folder, topic, leaf, subject, title, description, status, 1, 1, '' FROM authored
	WHERE NOT EXISTS (SELECT 1 FROM pages WHERE pages.path = authored.path);

-- The inverted index, in the form that package search gives it. Blocks come first
-- in the key, so that a write touches only the newest part of the table. It keeps
-- its rowid, or every comparison of keys would read the data too.
CREATE TABLE postings (block INTEGER, term TEXT, data BLOB NOT NULL, PRIMARY KEY (block, term));
CREATE TABLE corpus (one INTEGER PRIMARY KEY, docs INTEGER NOT NULL, words INTEGER NOT NULL);
