/** The stored format's version, kept in SQLite's `user_version`. docs/storage.md describes the format. */
export const INDEX_FORMAT = 2;
export const INDEX_FILE = 'index.sqlite';

/** SQLite's `application_id`: "WTRL". It tells our file from another program's. */
export const APPLICATION_ID = 0x5754524c;

/** Terms arrive ready-made, so FTS5's tokenizer must split them at spaces only. */
const TOKEN_CHARACTERS = '!#$%&()*+,-./:;<=>?@[]^_`{|}~';

/**
 * A URL can have several rows in `pages`, which `copy` tells apart: it is empty for a page that was merely read, and
 * `added:` and the selector for a page of added sites. `frontier` says which sites hold an added page, and `removals`
 * which of their pages the user took out. `changed_at` is when a read found an added page changed or gone.
 * `packages` says where the docs of a package's version start.
 *
 * `excerpts`, `targets` and `postings` are derived from `bodies`, and are rebuilt when the tokenizer changes.
 * A migration drops the tables that changed and runs this again, hence `IF NOT EXISTS`.
 */
export const SCHEMA = `
  CREATE TABLE IF NOT EXISTS sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    origin TEXT NOT NULL,
    scope TEXT NOT NULL,
    UNIQUE (origin, scope)
  );
  CREATE TABLE IF NOT EXISTS pages (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    copy TEXT NOT NULL,
    source INTEGER NOT NULL REFERENCES sources,
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    hash TEXT NOT NULL,
    fetched_at INTEGER NOT NULL,
    read_at INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    tokenizer INTEGER NOT NULL DEFAULT 0,
    excerpts INTEGER NOT NULL DEFAULT 0,
    is_no_store INTEGER NOT NULL DEFAULT 0,
    changed_at INTEGER,
    UNIQUE (key, copy)
  );
  CREATE INDEX IF NOT EXISTS pages_by_source ON pages (source, key, copy, tokenizer, excerpts);
  CREATE INDEX IF NOT EXISTS pages_by_tokenizer ON pages (tokenizer);
  CREATE TABLE IF NOT EXISTS bodies (page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE, body BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS redirects (
    key TEXT NOT NULL,
    copy TEXT NOT NULL,
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    PRIMARY KEY (key, copy)
  ) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS redirects_by_page ON redirects (page);

  CREATE TABLE IF NOT EXISTS sites (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    root TEXT NOT NULL,
    options TEXT NOT NULL,
    max_pages INTEGER NOT NULL,
    is_finished INTEGER NOT NULL,
    UNIQUE (key, options)
  );
  CREATE TABLE IF NOT EXISTS frontier (
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    key TEXT NOT NULL,
    link TEXT NOT NULL,
    is_done INTEGER NOT NULL DEFAULT 0,
    page INTEGER REFERENCES pages ON DELETE SET NULL,
    saved TEXT,
    PRIMARY KEY (site, key)
  ) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS frontier_by_page ON frontier (page);
  CREATE TABLE IF NOT EXISTS removals (
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    key TEXT NOT NULL,
    is_prefix INTEGER NOT NULL,
    PRIMARY KEY (site, key, is_prefix)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS packages (
    name TEXT NOT NULL,
    version TEXT NOT NULL,
    url TEXT NOT NULL,
    notices TEXT NOT NULL,
    PRIMARY KEY (name, version)
  );

  CREATE TABLE IF NOT EXISTS excerpts (id INTEGER PRIMARY KEY, excerpt TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS targets (page INTEGER PRIMARY KEY, fragments TEXT NOT NULL);
  CREATE VIRTUAL TABLE IF NOT EXISTS postings USING fts5 (
    terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '${TOKEN_CHARACTERS}'"
  );

  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${INDEX_FORMAT};
`;
