#pragma once

#include <cstdint>
#include <span>

#include "value/type.h"
#include "value/word.h"

namespace trawl {

/// Whether an importer works this field out when its source leaves it out. There are three:
/// `Iface.loopbackMode`, `System.physicalName` and `ConfigLine.lineNumber`.
bool is_derived(TypeRef record, const Field& field);

/// Fills in the derived fields that are null, in or just below the `fields` of a new record.
using Derive = void (*)(std::span<Word> fields, Arena& arena);

/// For Iface and Device; null for other records. Lines are numbered by whoever reads their tree.
Derive deriver_of(TypeRef record);

}  // namespace trawl
