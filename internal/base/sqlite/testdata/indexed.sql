-- Makes indexed.db: sqlite3 indexed.db < indexed.sql
PRAGMA page_size = 512;
CREATE TABLE item (kind TEXT, n INTEGER);
CREATE INDEX by_kind ON item (kind);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900)
INSERT INTO item SELECT iif(i % 200 = 0, printf('k2%.300c', 'x'), 'k' || (i * 7 % 30)), i FROM n;
