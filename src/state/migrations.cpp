#include "state/migrations.h"

#include <array>

// Times are milliseconds since 1970.

namespace trawl::state {
namespace {

constexpr const char* kAccounts = R"(
  CREATE TABLE roles (
    name TEXT PRIMARY KEY,
    level TEXT NOT NULL CHECK (level IN ('viewer', 'operator', 'admin')),
    device_filter TEXT NOT NULL,
    raw_text INTEGER NOT NULL
  ) STRICT;
  INSERT INTO roles VALUES
    ('admin', 'admin', '', 1), ('operator', 'operator', '', 1), ('viewer', 'viewer', '', 0);

  CREATE TABLE users (
    name TEXT PRIMARY KEY,
    password_hash TEXT NOT NULL,
    role TEXT NOT NULL REFERENCES roles,
    records_per_second REAL NOT NULL
  ) STRICT;

  CREATE TABLE tokens (
    access_key TEXT PRIMARY KEY,
    secret_hash TEXT NOT NULL,
    user TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    label TEXT NOT NULL,
    created INTEGER NOT NULL
  ) STRICT;
)";

constexpr const char* kSnapshotIds = R"(
  CREATE TABLE snapshots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    network TEXT NOT NULL,  -- Empty for this file's own store.
    name TEXT NOT NULL,
    content TEXT NOT NULL,
    note TEXT NOT NULL DEFAULT '',
    UNIQUE (network, name, content)
  ) STRICT;
)";

constexpr const char* kQueryLibrary = R"(
  CREATE TABLE commits (
    serial INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    author TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    created INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE query_versions (
    serial INTEGER NOT NULL REFERENCES commits,
    query_id TEXT NOT NULL,
    path TEXT NOT NULL,
    source TEXT,  -- Null if the commit deleted the query.
    PRIMARY KEY (serial, query_id)
  ) STRICT;

  CREATE TABLE staged_changes (
    user TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    path TEXT NOT NULL,
    query_id TEXT NOT NULL,
    basis TEXT NOT NULL,  -- The commit of the version that it replaces; empty for a new query.
    source TEXT,          -- Null to delete the query.
    PRIMARY KEY (user, path)
  ) STRICT;
)";

constexpr const char* kSets = R"(
  CREATE TABLE sets (
    name TEXT PRIMARY KEY,
    columns TEXT NOT NULL,  -- As in `name: String, ports: List<Integer>`; empty unless it is a table.
    key TEXT NOT NULL,      -- Names of columns, with commas between.
    ttl INTEGER,            -- For new records, in milliseconds.
    stamp INTEGER NOT NULL  -- A new random number after each change; 0 before any.
  ) STRICT;
  INSERT INTO sets VALUES ('devices', '', 'name', NULL, 0), ('endpoints', '', 'name', NULL, 0);

  CREATE TABLE records (
    set_name TEXT NOT NULL REFERENCES sets ON DELETE CASCADE,
    key TEXT NOT NULL,
    body TEXT NOT NULL,  -- JSON.
    generation INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    expires INTEGER,
    PRIMARY KEY (set_name, key)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX expiry ON records (set_name, expires) WHERE expires IS NOT NULL;

  CREATE TABLE updates (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    request TEXT NOT NULL,   -- JSON.
    snapshot TEXT NOT NULL,  -- The id of the one that it selected in.
    raw_text INTEGER NOT NULL,
    phase TEXT NOT NULL CHECK (phase IN ('running', 'done', 'aborted', 'failed')),
    message TEXT NOT NULL,
    selected INTEGER NOT NULL,
    visited INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    created INTEGER NOT NULL
  ) STRICT;

  -- The records that an update selected, while it is running. It has visited the first so many.
  CREATE TABLE update_targets (
    id INTEGER NOT NULL REFERENCES updates ON DELETE CASCADE,
    position INTEGER NOT NULL,
    set_name TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (id, position)
  ) STRICT, WITHOUT ROWID;
)";

constexpr std::array kSteps{kAccounts, kSnapshotIds, kQueryLibrary, kSets};

}  // namespace

std::span<const char* const> migrations() { return kSteps; }

}  // namespace trawl::state
