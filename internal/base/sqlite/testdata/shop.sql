-- Makes shop.db and shop.db-wal: sqlite3 live.db < shop.sql
PRAGMA page_size = 512;
PRAGMA journal_mode = WAL;
CREATE TABLE "Notes" (
	id INTEGER PRIMARY KEY AUTOINCREMENT, -- a comment, with a comma
	[body] TEXT NOT NULL CHECK (body NOT IN ('a,b', ')')),
	twice AS (id * 2),
	`amount` NUMERIC(10, 2) /* another, (too */,
	UNIQUE (id, amount)
);
CREATE TABLE keyed (name TEXT, n INTEGER, PRIMARY KEY ("n"));
INSERT INTO keyed VALUES ('negative', -5), ('wide', 9223372036854775807);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 62)
INSERT INTO Notes (body, amount) SELECT printf('%d:%.*c', i, 1 + i % 8 * i % 7 * 130, 'x'), -1 << i FROM n;
PRAGMA wal_checkpoint(TRUNCATE);
ALTER TABLE Notes ADD COLUMN late TEXT;
DELETE FROM Notes WHERE id = 2;
INSERT INTO Notes (body, amount, late) VALUES ('in the log', 0.5, 'é'), ('zero', 0, NULL), ('one', 1, NULL);
.system cp live.db shop.db
.system cp live.db-wal shop.db-wal
.once notes.txt
SELECT id, body, amount, late FROM Notes;
