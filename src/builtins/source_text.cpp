#include "builtins/source_text.h"

#include <algorithm>
#include <vector>

#include "pattern/config_tree.h"

namespace trawl::builtins {
namespace {

constexpr std::string_view kLineType = "ConfigLine";

class SourceWriter {
 public:
  SourceWriter(const View& view, Arena& arena, ByteBuffer& out)
      : view_(view), arena_(arena), out_(out) {}

  void write(Word stored) {
    const std::vector<Word> lines = defining_lines(stored);
    if (lines.empty()) return;
    out_.push_back('<');
    write_field(enclosing(view_, stored, "Device"), "name");
    out_.push_back(',');
    write_field(enclosing(view_, lines.front(), "Files"), "configFile");
    out_.push_back('>');
    for (const Word line : lines) write_block(line, count_ancestors(line));
  }

 private:
  TypeRef type_of(Word stored) const { return view_.info(column_of(stored)).type; }

  /// The stored ConfigLines that define a record, in file order, none beneath another.
  std::vector<Word> defining_lines(Word stored) const {
    if (type_of(stored)->name == kLineType) return {stored};
    return {};
  }

  /// Writes a String field, hidden or not. A null record or field is written as nothing.
  void write_field(Word record, std::string_view name) {
    if (record == kNull) return;
    const TypeRef type = type_of(record);
    const size_t hidden =
        std::ranges::find(type->hidden, name, &Field::name) - type->hidden.begin();
    const size_t field = type->find(name).value_or(type->fields.size() + hidden);
    const Word text = field_of(view_, record, field, arena_);
    if (text != kNull) out_.append(bytes_of(text));
  }

  size_t count_ancestors(Word line) const {
    size_t count = 0;
    while ((line = enclosing(view_, view_.parent(line), kLineType)) != kNull) ++count;
    return count;
  }

  void write_block(Word line, size_t depth) {
    out_.push_back('\n');
    for (size_t i = 0; i < depth; ++i) out_.append("  ");
    write_field(line, "text");
    const Word children = field_of(view_, line, pattern::kLineChildren, arena_);
    if (children == kNull) return;
    for (const Word child : elements_of(view_, children, arena_)) write_block(child, depth + 1);
  }

  const View& view_;
  Arena& arena_;
  ByteBuffer& out_;
};

}  // namespace

void append_source_text(const View& view, Word stored, Arena& arena, ByteBuffer& out) {
  SourceWriter(view, arena, out).write(stored);
}

}  // namespace trawl::builtins
