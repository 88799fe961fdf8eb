#pragma once

#include "modules/declarations.h"
#include "sources/source.h"

namespace trawl::sources {

/// It keeps the file's value in memory, and reads it again once the file has changed.
Source file_source(const modules::SourceDeclaration& declaration);

}  // namespace trawl::sources
