#include "server/row_writer.h"

#include "base/utf8.h"
#include "value/text_form.h"

namespace trawl::server {
namespace {

constexpr size_t kLongestLegacyText = 1000;

bool is_simple(TypeRef type) { return type->kind < TypeKind::kSet || type->is_enum(); }

TypeRef legacy_type(TypeRef row_type, TypePool& types) {
  std::vector<Field> fields = row_type->fields;
  for (Field& field : fields) {
    if (!is_simple(field.type->is_collection() ? field.type->element : field.type)) {
      field.type = scalar_type(TypeKind::kString);
    }
  }
  return types.record(std::move(fields));
}

Word legacy_text(TypeRef type, Word cell, Arena& arena) {
  const std::string text = to_text(no_snapshot(), type, cell);
  return make_bytes(arena, {text.data(), skip_characters(text, 0, kLongestLegacyText)});
}

}  // namespace

RowWriter::RowWriter(TableRef table, MakeLayout make_layout, ItemFormat format)
    : table_(std::move(table)),
      shown_type_(format == ItemFormat::kLegacy ? legacy_type(table_->row_type(), types_)
                                                : table_->row_type()),
      encoder_(shown_type_, make_layout(shown_type_)),
      columns_(table_->fields().size()) {}

void RowWriter::write(std::span<const uint32_t> rows, ByteBuffer& out) {
  Arena texts;
  cells_.resize(rows.size() * columns_.size());
  Word* next = cells_.data();
  for (size_t column = 0; column < columns_.size(); ++column) {
    const TypeRef type = table_->fields()[column].type;
    const bool as_text = type != shown_type_->fields[column].type;
    columns_[column] = Vector::flat(next);
    for (const uint32_t row : rows) {
      const Word cell = table_->at(row, column);
      *next++ = as_text && cell != kNull ? legacy_text(type, cell, texts) : cell;
    }
  }
  encoder_.encode({no_snapshot(), columns_, rows.size()}, out);
}

}  // namespace trawl::server
