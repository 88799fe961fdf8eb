#include "builtins/source_text.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "pattern/config_tree.h"
#include "value/defaults.h"

namespace trawl::builtins {
namespace {

constexpr std::string_view kLineType = "ConfigLine";
constexpr std::string_view kLinkField = "sourceLines";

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
    const TypeRef type = type_of(stored);
    if (type->name == kLineType) return {stored};
    if (std::ranges::count(type->hidden, kLinkField, &Field::name) == 0) return {};
    const Word numbers = field(stored, kLinkField);
    if (numbers == kNull) return {};
    const Word config = field(field(enclosing(view_, stored, "Device"), "files"), "config");
    std::vector<Word> lines;
    find_lines(config, elements_of(view_, numbers, arena_), lines);
    return lines;
  }

  /// Adds the lines with these ascending numbers from a list of lines, or from beneath them.
  void find_lines(Word list, std::span<const Word> numbers, std::vector<Word>& found) const {
    if (list == kNull) return;
    const auto number_at = [&](size_t index) {
      return field_of(view_, element_at(view_, list, index, arena_), pattern::kLineNumber, arena_);
    };
    const size_t size = length_of(view_, list);
    while (!numbers.empty()) {
      const auto places = std::views::iota(size_t{0}, size);
      const size_t next =
          std::ranges::upper_bound(places, numbers.front(), {}, number_at) - places.begin();
      const size_t count =
          next == size ? numbers.size()
                       : std::ranges::lower_bound(numbers, number_at(next)) - numbers.begin();
      if (next > 0) {
        const Word line = element_at(view_, list, next - 1, arena_);
        if (number_at(next - 1) == numbers.front()) {
          found.push_back(line);
        } else {
          find_lines(field_of(view_, line, pattern::kLineChildren, arena_), numbers.first(count),
                     found);
        }
      }
      numbers = numbers.subspan(std::max<size_t>(count, 1));
    }
  }

  /// Hidden or not. Null for a null record.
  Word field(Word record, std::string_view name) const {
    if (record == kNull) return kNull;
    return field_of(view_, record, stored_field_index(type_of(record), name), arena_);
  }

  /// Writes a String field, hidden or not. A null record or field is written as nothing.
  void write_field(Word record, std::string_view name) {
    const Word text = field(record, name);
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
