#pragma once

#include "cli/settings.h"
#include "engine/query_files.h"

/// What the commands that take queries share.
namespace trawl::cli {

/// How many queries the command line gives. Throws an Error of kind kUsage if it gives none.
size_t count_queries(const Settings& settings);

/// Throws an Error of kind kInput.
engine::QueryText read_query(const Settings& settings, size_t index);

void print_diagnostic(const syntax::Diagnostic& diagnostic, const engine::Query& query);
void print_diagnostics(const engine::Query& query);

}  // namespace trawl::cli
