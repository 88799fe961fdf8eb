#pragma once

#include "server/postgres/tree.h"
#include "server/sql_access.h"

// Tools learn what a database holds by querying PostgreSQL's catalog, each in its own way. So that
// any such query is answered, the catalog is a small SQLite database (catalog.sql), made for each
// statement from what the caller may see, and the statement is translated for it.

namespace trawl::server::postgres {

/// What the server says of itself when a client connects. None can be changed.
inline constexpr std::pair<std::string_view, std::string_view> kReportedSettings[] = {
    {"server_version", "15.0"},
    {"server_encoding", "UTF8"},
    {"client_encoding", "UTF8"},
    {"DateStyle", "ISO, MDY"},
    {"IntervalStyle", "postgres"},
    {"TimeZone", "UTC"},
    {"integer_datetimes", "on"},
    {"is_superuser", "off"},
    {"standard_conforming_strings", "on"},
};

/// Whether a RangeVar names one of its tables.
bool is_in_catalog(Node table);

/// Answers a SELECT or a SHOW. The caller's snapshot is null if their network has none. Throws a
/// Failure, or a semantic::Mistake.
SqlResult query_catalog(const SqlCaller& caller, const std::string& database,
                        const Statement& statement, const SqlParameters& parameters);

}  // namespace trawl::server::postgres
