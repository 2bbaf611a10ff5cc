-- Makes the two databases from the exports: sqlite3 < databases.sql
.open --new claude-mem.db
PRAGMA page_size = 512;
CREATE TABLE observations (
	id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT NOT NULL, text TEXT, type TEXT NOT NULL CHECK (type IN ('discovery', 'change')),
	title TEXT, facts TEXT, narrative TEXT, files_read TEXT, files_modified TEXT, created_at_epoch INTEGER NOT NULL
);
INSERT INTO observations
SELECT value ->> 'id', value ->> 'project', value ->> 'text', value ->> 'type', value ->> 'title', value ->> 'facts',
	value ->> 'narrative', value ->> 'files_read', value ->> 'files_modified', value ->> 'created_at_epoch'
FROM json_each(CAST(readfile('claude-mem.json') AS TEXT), '$.observations');

.open --new engram.db
PRAGMA page_size = 512;
CREATE TABLE observations (
	id INTEGER PRIMARY KEY AUTOINCREMENT, sync_id TEXT, type TEXT NOT NULL, title TEXT NOT NULL, content TEXT NOT NULL, project TEXT,
	scope TEXT NOT NULL DEFAULT 'project', topic_key TEXT, created_at TEXT NOT NULL DEFAULT (datetime('now')), deleted_at TEXT
);
INSERT INTO observations
SELECT value ->> 'id', value ->> 'sync_id', value ->> 'type', value ->> 'title', value ->> 'content', value ->> 'project',
	value ->> 'scope', value ->> 'topic_key', value ->> 'created_at', value ->> 'deleted_at'
FROM json_each(CAST(readfile('engram.json') AS TEXT), '$.observations');
