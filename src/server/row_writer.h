#pragma once

#include <span>

#include "output/line_encoder.h"
#include "server/arrangement.h"

namespace trawl::server {

/// How cells appear in JSON.
enum class ItemFormat : uint8_t {
  kJson,
  kLegacy,  ///< All but scalars, enums and lists of those are turned into short strings.
};

/// Writes chosen rows of a result. For one thread at a time.
class RowWriter {
 public:
  using MakeLayout = output::Layout (*)(TypeRef row_type);

  RowWriter(TableRef table, MakeLayout make_layout, ItemFormat format);

  const output::Layout& layout() const { return encoder_.layout(); }

  /// Without the layout's header or footer.
  void write(std::span<const uint32_t> rows, ByteBuffer& out);

 private:
  TableRef table_;
  TypePool types_;
  TypeRef shown_type_;
  output::LineEncoder encoder_;
  std::vector<Word> cells_;
  std::vector<Vector> columns_;
};

}  // namespace trawl::server
