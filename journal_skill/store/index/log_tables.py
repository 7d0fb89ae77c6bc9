"""The index's tables for the log of imports, which `store.imports.log_index` fills."""

LOG_TABLES = """
CREATE TABLE log_files(file INTEGER PRIMARY KEY, path TEXT, signature INTEGER, version INTEGER);
CREATE TABLE log_lines(
    id INTEGER PRIMARY KEY, file INTEGER, start INTEGER, length INTEGER, seal INTEGER, kind TEXT, name TEXT
);
CREATE INDEX lines_by_kind ON log_lines(kind, name);
CREATE TABLE log_entries(
    file INTEGER, start INTEGER, length INTEGER, seal INTEGER, key TEXT, place INTEGER, origin INTEGER, account TEXT,
    symbol TEXT, time REAL, day TEXT, own_id TEXT, ended REAL, far_reaching INTEGER, until INTEGER
);
CREATE INDEX entries_by_file ON log_entries(file);
CREATE INDEX entries_by_origin ON log_entries(origin);
CREATE INDEX entries_by_key ON log_entries(key);
CREATE INDEX entries_by_symbol ON log_entries(symbol, time);
CREATE INDEX entries_by_time ON log_entries(time);
CREATE INDEX entries_by_id ON log_entries(own_id) WHERE own_id IS NOT NULL;
CREATE INDEX entries_by_end ON log_entries(ended) WHERE ended IS NOT NULL;
CREATE INDEX far_reaching_entries ON log_entries(far_reaching) WHERE far_reaching = 1;
CREATE INDEX replaced_entries ON log_entries(until) WHERE until IS NOT NULL;
CREATE TABLE log_pages(file INTEGER, anchor TEXT, page TEXT);
CREATE INDEX pages_by_file ON log_pages(file);
CREATE INDEX pages_by_anchor ON log_pages(anchor);
CREATE INDEX anchors_by_page ON log_pages(page);
CREATE TABLE log_flat(account TEXT, symbol TEXT, time REAL, currency TEXT, PRIMARY KEY(account, symbol, time))
    WITHOUT ROWID;
"""
