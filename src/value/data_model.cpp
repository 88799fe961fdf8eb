// Reads network.schema, whose notation is described at its top.

#include <algorithm>
#include <unordered_map>

#include "base/embedded_file.h"
#include "base/error.h"
#include "value/catalog.h"

namespace trawl {

std::span<const EmbeddedFile> schema_files();

namespace {

/// Cuts the schema into words and single punctuation marks.
class SchemaTokens {
 public:
  explicit SchemaTokens(std::string_view text) : rest_(text) {}

  /// Empty at the end.
  std::string_view next() {
    skip_blanks_and_comments();
    size_t size = 0;
    while (size < rest_.size() && in_word(rest_[size])) ++size;
    const std::string_view token = rest_.substr(0, std::max<size_t>(size, 1));
    rest_.remove_prefix(token.size());
    return token;
  }

  /// Takes `token` if it comes next on this line.
  bool take(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  /// The comment that ends this line, if any.
  std::string_view comment() {
    if (!take("// ")) return {};
    const std::string_view text = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(text.size());
    return text;
  }

 private:
  static bool in_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  }

  void skip_spaces() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  }

  void skip_blanks_and_comments() {
    while (true) {
      if (take("//")) rest_.remove_prefix(rest_.find('\n'));
      if (!take("\n")) return;
    }
  }

  std::string_view rest_;
};

class DataModel final : public Catalog {
 public:
  explicit DataModel(std::string_view schema) {
    SchemaTokens tokens(schema);
    for (auto keyword = tokens.next(); !keyword.empty(); keyword = tokens.next()) {
      Type& type = named(tokens.next());
      type.kind = keyword == "record" ? TypeKind::kRecord : TypeKind::kOneOf;
      read_members(tokens, type);
      declared_.push_back(&type);
    }
    expect(declared_.size() == by_name_.size(), "every type in the schema to be declared once");
  }

  TypeRef network() const override { return find_type("Network"); }

  TypeRef find_type(std::string_view name) const override {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
  }

  std::span<const TypeRef> named_types() const override { return declared_; }

 private:
  /// A type may be used before it is declared.
  Type& named(std::string_view name) {
    Type*& type = by_name_[name];
    if (type == nullptr) {
      type = &pool_.blank();
      type->name = name;
    }
    return *type;
  }

  TypeRef read_type(SchemaTokens& tokens) {
    const std::string_view name = tokens.next();
    if (const TypeRef scalar = scalar_type_named(name)) return scalar;
    if (!tokens.take("<")) return &named(name);
    const TypeRef element = read_type(tokens);
    expect(name == "List" && tokens.take(">"), "List<T> in the schema");
    return pool_.list(element);
  }

  void read_members(SchemaTokens& tokens, Type& type) {
    expect(tokens.next() == "{", "a brace after a type's name in the schema");
    for (auto name = tokens.next(); name != "}"; name = tokens.next()) {
      expect(!name.empty(), "a closing brace in the schema");
      Field field{.name = std::string(name)};
      if (tokens.take(":")) field.type = read_type(tokens);
      field.nullable = tokens.take("?");
      field.key = tokens.take("key");
      const bool hidden = tokens.take("hidden");
      field.doc = tokens.comment();
      (hidden ? type.hidden : type.fields).push_back(std::move(field));
    }
    if (type.is(TypeKind::kOneOf) && !std::ranges::is_sorted(type.fields, {}, &Field::name)) {
      std::ranges::sort(type.fields, {}, &Field::name);
    }
    type.sort_fields();
  }

  TypePool pool_;
  std::unordered_map<std::string_view, Type*> by_name_;
  std::vector<TypeRef> declared_;
};

}  // namespace

const Catalog& data_model() {
  // Never destroyed: threads may still read types while the program exits.
  static const auto* const kModel = new DataModel(schema_files().front().text);
  return *kModel;
}

}  // namespace trawl
