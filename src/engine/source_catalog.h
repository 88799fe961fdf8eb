#pragma once

#include "engine/dataset.h"
#include "sources/source.h"

// Sources (docs/sources.md) come after a store's tables in `network.extensions`. A catalog carries
// them, each closed until a query names it: Query::prepare opens those, and gives the query a
// catalog that has their types. Any catalog here may be null, or have no sources.

namespace trawl::engine {

class Query;

using CatalogRef = std::shared_ptr<const Catalog>;

/// `catalog` with these too. Throws an Error of kind kUsage for a name that it has already.
CatalogRef add_sources(const CatalogRef& catalog, std::vector<sources::Source> added);

/// `base`, which has none, with the sources of `declared`. Throws likewise.
CatalogRef with_sources_of(const CatalogRef& declared, CatalogRef base);

/// `catalog` itself if it has them open already. Throws a SourceError.
CatalogRef open_sources(const CatalogRef& catalog, const SetsRead& wanted);

/// Without its sources.
CatalogRef base_of(const CatalogRef& catalog);

/// The extensions that a query reads, or would if it had compiled.
SetsRead extensions_named(const Query& query);

/// Whether sources are all that is read, so that `network.extensions` needs no snapshot.
bool are_only_sources(const SetsRead& read, const CatalogRef& catalog);

/// `data`, which may have no view, with those of the catalog's open sources that are read, as they
/// are now. It must have the catalog's tables, or none. Throws a SourceError.
Dataset with_sources(Dataset data, const CatalogRef& catalog, const SetsRead& read);

/// The same for a query that compiled.
Dataset with_sources(Dataset data, const Query& query);

}  // namespace trawl::engine
