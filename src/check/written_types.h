#pragma once

#include "check/reporter.h"
#include "syntax/tree.h"
#include "value/catalog.h"

namespace trawl::check {

/// The scalar or data model type of that name; otherwise null.
TypeRef type_named(std::string_view name, const Catalog& catalog);

/// For "List", "Bag", "Regex", "Pattern" or "PatternBlocks".
TypeKind generic_kind(std::string_view name);

/// The type that a query writes. Each mistake in it is reported, and becomes the error type.
TypeRef resolve_type(const syntax::Node& written, const Catalog& catalog, TypePool& types,
                     const Reporter& reporter);

/// The record type that gives the kEntry children of `node` these types. A repeated field is
/// reported, and makes it the error type.
TypeRef record_type(const syntax::Node& node, std::span<const TypeRef> field_types, TypePool& types,
                    const Reporter& reporter);

}  // namespace trawl::check
