#include "store/directory.h"

#include <fmt/core.h>

#include "base/blanks.h"

namespace trawl::store {
namespace {

using Heap = Domain::Heap;

Domain indexes_below(size_t count) { return {.least = 0, .most = static_cast<Word>(count) - 1}; }

Domain domain_of(const ColumnSpec& spec) {
  constexpr Word kLastIpv4 = UINT32_MAX;
  switch (spec.role) {
    case Role::kBody: return {.least = 0};
    case Role::kRecord:
    case Role::kList: return {.least = kPresent, .most = kPresent};
    case Role::kOffsets: return {.least = 0, .most = kCountLimit, .offsets = true};
    default: break;
  }
  if (spec.type == nullptr) return indexes_below(0);
  switch (spec.type->kind) {
    case TypeKind::kBool: return indexes_below(2);
    case TypeKind::kOneOf: return indexes_below(spec.type->fields.size());
    case TypeKind::kMacAddress: return indexes_below(size_t{1} << 48);
    case TypeKind::kString:
    case TypeKind::kJson: return {.least = 0, .most = -1, .heap = Heap::kInline};
    case TypeKind::kInteger:
    case TypeKind::kDuration: return {.heap = Heap::kBoxed, .boxed_bytes = 8};
    case TypeKind::kIpAddress: return {0, kLastIpv4, Heap::kBoxed, 16};
    case TypeKind::kIpSubnet: return {0, Word{32} << 32 | kLastIpv4, Heap::kBoxed, 17};
    default: return {};
  }
}

}  // namespace

Directory::Directory(const MappedFile& file, const StringHeap& heap) : file_(file), heap_(heap) {
  const FileHeader& header = file.header();
  const std::string_view bytes = file.bytes(header.directory_offset, header.directory_bytes);
  file.require_checksum(bytes, header.directory_checksum);
  const size_t entry_bytes = header.column_count * sizeof(ColumnEntry);
  file.require(entry_bytes <= bytes.size(), "its directory is cut short");
  entries_ = bytes.data();
  texts_ = bytes.substr(entry_bytes);
}

std::string_view Directory::text(TextEntry entry) const {
  file_.require(size_t{entry.start} + entry.size <= texts_.size(), "its directory is cut short");
  return texts_.substr(entry.start, entry.size);
}

std::optional<ColumnEntry> Directory::find(std::string_view path) const {
  for (size_t low = 0, high = file_.header().column_count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    const auto entry = load_stored<ColumnEntry>(entries_, middle);
    const auto order = text(entry.path) <=> path;
    if (order == 0) return entry;
    if (order < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return std::nullopt;
}

std::unique_ptr<StoredArray> Directory::open(ColumnId column, uint32_t rows) const {
  const ColumnSpec& spec = column_tree()[column];
  const uint64_t count = spec.role == Role::kOffsets ? uint64_t{rows} + 1 : rows;
  const std::optional<ColumnEntry> entry =
      rows > 0 && spec.type != nullptr ? find(column_path(column)) : std::nullopt;
  if (!entry) {
    FrameFinder finder;
    finder.add(std::array{fill_of(spec)});
    const ArrayEntry constant{.frame = finder.frame(), .rows = count};
    return std::make_unique<StoredArray>(file_, heap_, constant, domain_of(spec));
  }
  file_.require(entry->values.rows == count, "a column has the wrong number of rows");
  if (text(entry->type) != stored_type_text(spec)) return open_renumbered(*entry, spec.type);
  if (entry->table.rows > 0) return open_with_table(*entry, domain_of(spec));
  return std::make_unique<StoredArray>(file_, heap_, entry->values, domain_of(spec));
}

std::unique_ptr<StoredArray> Directory::open_with_table(const ColumnEntry& entry,
                                                        const Domain& domain) const {
  file_.require(entry.table.rows <= kLargestTable && !domain.offsets,
                "a column's table has the wrong size");
  std::vector<Word> table(entry.table.rows);
  StoredArray(file_, heap_, entry.table, domain).read_run(0, table);
  auto array =
      std::make_unique<StoredArray>(file_, heap_, entry.values, indexes_below(table.size()));
  array->read_through(std::move(table));
  return array;
}

/// For a column whose type has changed since it was written: only a OneOf's alternatives may.
std::unique_ptr<StoredArray> Directory::open_renumbered(const ColumnEntry& entry,
                                                        TypeRef type) const {
  const auto refuse = [&](std::string_view what) {
    file_.refuse(fmt::format("stores {} with {} that this Trawl does not know; import it again",
                             text(entry.path), what));
  };
  std::string_view words = text(entry.type);
  if (take_token(words) != "oneof" || !type->is(TypeKind::kOneOf)) refuse("a type");
  std::vector<std::string_view> names;
  while (!words.empty()) names.push_back(take_token(words));

  auto array =
      std::make_unique<StoredArray>(file_, heap_, entry.values, indexes_below(names.size()));
  const Frame& frame = array->frame();
  std::vector<Word> table(frame.null_count, kNull);
  for (size_t i = 0; i < frame.inline_count; ++i) {
    const std::string_view name = names[frame.inline_base + i];
    const std::optional<size_t> index = type->find(name);
    if (!index) refuse(fmt::format("a constant, {},", name));
    table.push_back(static_cast<Word>(*index));
  }
  array->read_through(std::move(table));
  return array;
}

}  // namespace trawl::store
