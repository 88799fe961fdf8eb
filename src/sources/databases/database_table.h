#pragma once

#include "modules/declarations.h"
#include "sources/source.h"

namespace trawl::sources {

/// One for each of a database's declared tables. They share its connections.
std::vector<Source> database_sources(const modules::SourceDeclaration& declaration);

}  // namespace trawl::sources
