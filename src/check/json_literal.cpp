#include <fmt/core.h>
#include <simdjson.h>

#include <map>

#include "check/data_literals.h"
#include "value/json_reader.h"

namespace trawl::check {
namespace {

using simdjson::dom::element_type;

/// What has been seen at one place in the JSON, over all elements of the arrays around it.
class Shape {
 public:
  void add(simdjson::dom::element value, std::string_view name) {
    ++seen_;
    if (value.is_null()) {
      has_null_ = true;
      return;
    }
    meet(kind_of(value), name);
    if (value.is_array()) {
      parts_.resize(1);
      for (const auto item : simdjson::dom::array(value)) parts_[0].add(item, name);
    } else if (value.is_object()) {
      ++objects_;
      for (const auto [key, item] : simdjson::dom::object(value)) {
        const auto [entry, added] = fields_.try_emplace(key, parts_.size());
        if (added) parts_.emplace_back();
        parts_[entry->second].add(item, key);
      }
    }
  }

  TypeRef type(TypePool& types) const {
    if (kind_ == TypeKind::kList) {
      const TypeRef plain = types.list(parts_[0].type(types));
      Type& list = types.blank() = *plain;
      list.nullable_elements = parts_[0].has_null_;
      return &list;
    }
    if (kind_ != TypeKind::kRecord) return scalar_type(kind_.value_or(TypeKind::kString));
    std::vector<Field> fields(parts_.size());
    for (const auto& [name, index] : fields_) {
      const Shape& part = parts_[index];
      fields[index] = {std::string(name), part.type(types),
                       part.has_null_ || part.seen_ < objects_};
    }
    return types.record(std::move(fields));
  }

 private:
  static TypeKind kind_of(simdjson::dom::element value) {
    switch (value.type()) {
      case element_type::ARRAY: return TypeKind::kList;
      case element_type::OBJECT: return TypeKind::kRecord;
      case element_type::BOOL: return TypeKind::kBool;
      case element_type::DOUBLE: return TypeKind::kFloat;
      case element_type::STRING: return kind_of_text(std::string_view(value));
      default: return TypeKind::kInteger;
    }
  }

  /// The kind that takes in all those of its family.
  static TypeKind widest(TypeKind kind) {
    if (kind == TypeKind::kInteger) return TypeKind::kFloat;
    return kind >= TypeKind::kIpAddress && kind <= TypeKind::kMacAddress ? TypeKind::kString : kind;
  }

  void meet(TypeKind kind, std::string_view name) {
    if (kind_ && widest(*kind_) != widest(kind)) {
      throw MalformedData{fmt::format("this JSON mixes kinds of value in {}",
                                      name.empty() ? "an array" : fmt::format("`{}`", name)),
                          1};
    }
    kind_ = kind_.value_or(kind) == kind ? kind : widest(kind);
  }

  std::optional<TypeKind> kind_;
  std::vector<Shape> parts_;  ///< An array's elements, or each field in order of appearance.
  std::map<std::string_view, size_t> fields_;
  size_t seen_ = 0;
  size_t objects_ = 0;
  bool has_null_ = false;
};

}  // namespace

TypedValue read_json_literal(std::string_view body, TypePool& types, Arena& arena) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const auto error = parser.parse(body.data(), body.size()).get(root)) {
    throw MalformedData{fmt::format("this JSON is malformed: {}", simdjson::error_message(error)),
                        1};
  }
  Shape shape;
  shape.add(root, {});
  const TypeRef type = shape.type(types);
  try {
    return {type, JsonReader(JsonReader::Rules::kExtract).read(body, type, arena)};
  } catch (const JsonMismatch& mismatch) {
    throw MalformedData{fmt::format("in this JSON, at `{}`: {}", mismatch.path, mismatch.reason),
                        1};
  }
}

}  // namespace trawl::check
