#include "value/json_reader.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <unordered_map>

#include "value/address_set.h"
#include "value/defaults.h"
#include "value/derived_fields.h"
#include "value/name_index.h"
#include "value/time.h"

namespace trawl {
namespace {

using Json = simdjson::dom::element;
using JsonObject = simdjson::dom::object;

/// Marks a field that still needs a value. It is boxed, but nothing lies at its address.
constexpr Word kMissing = kNull + 1;

/// What reading a type takes, worked out once.
struct Shape {
  explicit Shape(TypeRef of) : type(of), names(of->fields) {}

  TypeRef type;
  NameIndex names;
  std::vector<Shape*> parts;       ///< Of its fields, or its element; each found when first needed.
  std::vector<Word> blank;         ///< A record's fields before any is read.
  std::vector<uint32_t> required;  ///< Where `blank` is kMissing.
  Derive derive = nullptr;
  std::optional<size_t> line_number;  ///< In a snapshot's ConfigLine.
};

[[noreturn, gnu::cold]] void mismatch(std::string reason, std::string_view path = {}) {
  throw JsonMismatch{std::string(path), std::move(reason)};
}

std::string excerpt(Json json) {
  constexpr size_t kLongest = 60;
  if (json.is_object()) return "an object";
  if (json.is_array()) return "an array";
  std::string text = simdjson::minify(json);
  if (text.size() <= kLongest) return text;
  size_t cut = kLongest;
  while ((text[cut] & 0xc0) == 0x80) --cut;
  return text.substr(0, cut) + "...";
}

[[noreturn, gnu::cold]] void wrong_value(TypeRef type, Json json) {
  mismatch(fmt::format("expected {}, found {}", to_string(type), excerpt(json)));
}

[[noreturn, gnu::cold]] void rethrow_within(std::string step, JsonMismatch& error) {
  if (!error.path.empty() && error.path[0] != '[') step += '.';
  error.path.insert(0, step);
  throw std::move(error);
}

template <class T>
T as(TypeRef type, Json json) {
  T value{};
  if (json.get(value) != simdjson::SUCCESS) wrong_value(type, json);
  return value;
}

template <auto kParse>
auto parse_text(TypeRef type, Json json) {
  const auto value = kParse(as<std::string_view>(type, json));
  if (!value) wrong_value(type, json);
  return *value;
}

Word read_set(TypeRef type, Json json, Arena& arena) {
  std::vector<AddressRange> ranges;
  for (const Json item : as<simdjson::dom::array>(type, json)) {
    const TypeRef subnet_type = scalar_type(TypeKind::kIpSubnet);
    if (const auto address = parse_ip_address(as<std::string_view>(subnet_type, item))) {
      ranges.push_back({*address, *address});
    } else {
      const IpSubnet subnet = parse_text<parse_ip_subnet>(subnet_type, item);
      ranges.push_back({subnet.first(), subnet.last()});
    }
  }
  return make_set(arena, std::move(ranges));
}

Word read_scalar(TypeRef type, Json json, Arena& arena) {
  switch (type->kind) {
    case TypeKind::kBool: return as<bool>(type, json) ? 1 : 0;
    case TypeKind::kInteger: return make_integer(arena, as<int64_t>(type, json));
    case TypeKind::kFloat: return make_float(as<double>(type, json));
    case TypeKind::kString: return make_bytes(arena, as<std::string_view>(type, json));
    case TypeKind::kIpAddress: return make_address(arena, parse_text<parse_ip_address>(type, json));
    case TypeKind::kIpSubnet: return make_subnet(arena, parse_text<parse_ip_subnet>(type, json));
    case TypeKind::kMacAddress:
      return static_cast<Word>(parse_text<parse_mac_address>(type, json).bits);
    case TypeKind::kDate: return parse_text<parse_date>(type, json).days;
    case TypeKind::kTimestamp: return parse_text<parse_timestamp>(type, json).seconds;
    case TypeKind::kDuration:
      return make_integer(arena, parse_text<parse_duration>(type, json).seconds);
    case TypeKind::kJson: return make_bytes(arena, simdjson::minify(json));
    case TypeKind::kSet: return read_set(type, json, arena);
    default: mismatch(fmt::format("a {} cannot be read from JSON", to_string(type)));
  }
}

std::string_view syntax_reason(simdjson::error_code code) {
  switch (code) {
    case simdjson::EMPTY: return "it is empty";
    case simdjson::UTF8_ERROR: return "it is not UTF-8";
    case simdjson::DEPTH_ERROR: return "it nests more than 1024 levels deep";
    case simdjson::CAPACITY: return "it is longer than 4 GB";
    case simdjson::MEMALLOC: throw std::bad_alloc();
    case simdjson::NUMBER_ERROR: return "a number is malformed or too large";
    case simdjson::UNCLOSED_STRING: return "a string is not closed";
    case simdjson::STRING_ERROR: return "a string has an invalid escape";
    case simdjson::UNESCAPED_CHARS: return "a string holds a line break or control character";
    default: return "a comma, colon, bracket or value is missing or out of place";
  }
}

}  // namespace

class JsonReader::Parser {
 public:
  Parser(Rules rules, UnknownField unknown_field)
      : rules_(rules), unknown_field_(std::move(unknown_field)) {}

  Word read_text(std::string_view text, TypeRef type, Arena& arena) {
    Json json;
    if (const auto code = dom_.parse(text.empty() ? "" : text.data(), text.size()).get(json)) {
      mismatch(fmt::format("not valid JSON: {}", syntax_reason(code)));
    }
    if (type->is(TypeKind::kJson) && !json.is_null()) return make_bytes(arena, text);
    arena_ = &arena;
    line_depth_ = 0;
    return read(shape_of(type), json);
  }

 private:
  Shape& shape_of(TypeRef type) {
    const auto [found, fresh] = shapes_.try_emplace(type, type);
    Shape& shape = found->second;
    if (fresh) {
      shape.parts.resize(std::max<size_t>(type->fields.size(), 1));
      if (type->is(TypeKind::kRecord)) prepare_record(shape);
    }
    return shape;
  }

  void prepare_record(Shape& shape) const {
    const TypeRef type = shape.type;
    shape.blank.assign(stored_field_count(type), kNull);
    if (rules_ == Rules::kExtract) return;
    const bool snapshot = rules_ == Rules::kSnapshot;
    for (uint32_t i = 0; i < type->fields.size(); ++i) {
      if (snapshot && is_derived(type, type->fields[i])) continue;
      shape.blank[i] = snapshot ? default_value(type->fields[i]).value_or(kMissing) : kMissing;
      if (shape.blank[i] == kMissing) shape.required.push_back(i);
    }
    if (!snapshot) return;
    shape.derive = deriver_of(type);
    if (type->name == "ConfigLine") shape.line_number = type->find("lineNumber");
  }

  Shape& part_of(Shape& shape, size_t index, TypeRef type) {
    if (shape.parts[index] == nullptr) shape.parts[index] = &shape_of(type);
    return *shape.parts[index];
  }

  Word read(Shape& shape, Json json) {
    if (rules_ != Rules::kSnapshot && json.is_null()) return kNull;
    switch (shape.type->kind) {
      case TypeKind::kRecord: return read_record(shape, as<JsonObject>(shape.type, json));
      case TypeKind::kList:
      case TypeKind::kBag: return read_list(shape, as<simdjson::dom::array>(shape.type, json));
      case TypeKind::kOneOf: return read_alternative(shape, json);
      default: return read_scalar(shape.type, json, *arena_);
    }
  }

  Word read_member(Shape& shape, size_t index, Json json) {
    const Field& field = shape.type->fields[index];
    try {
      return read(part_of(shape, index, field.type), json);
    } catch (JsonMismatch& error) {
      rethrow_within(field_name_text(field.name), error);
    }
  }

  Word read_list(Shape& shape, simdjson::dom::array array) {
    constexpr size_t kLargestCounted = 0xffffff;  // simdjson's count stops here.
    size_t size = array.size();
    if (size == 0) return empty_list();
    if (size == kLargestCounted) size = std::distance(array.begin(), array.end());
    Shape& element = part_of(shape, 0, shape.type->element);
    if (element.line_number && line_depth_ == 0) next_line_ = 0;
    const NewWords list = allocate_list(*arena_, size);
    size_t done = 0;
    try {
      for (const Json item : array) {
        list.parts[done] = read(element, item);
        ++done;
      }
    } catch (JsonMismatch& error) {
      rethrow_within(fmt::format("[{}]", done), error);
    }
    return list.word;
  }

  Word read_record(Shape& shape, JsonObject object) {
    const NewWords record = allocate_record(*arena_, shape.blank.size());
    std::copy(shape.blank.begin(), shape.blank.end(), record.parts.begin());
    if (shape.line_number) {
      record.parts[*shape.line_number] = next_line_++;
      ++line_depth_;
    }
    for (const auto [key, value] : object) {
      const uint32_t index = shape.names.find(key);
      if (index == NameIndex::kAbsent) {
        skip_field(shape.type, key);
      } else if (rules_ != Rules::kSnapshot || !value.is_null()) {
        record.parts[index] = read_member(shape, index, value);
      }
    }
    if (shape.line_number) --line_depth_;
    for (const uint32_t index : shape.required) {
      if (record.parts[index] == kMissing) report_missing(shape.type->fields[index]);
    }
    if (shape.derive != nullptr) shape.derive(record.parts, *arena_);
    return record.word;
  }

  void skip_field(TypeRef record, std::string_view key) const {
    if (rules_ == Rules::kArgument) {
      mismatch(fmt::format("{} has no such field", to_string(record)), field_name_text(key));
    }
    if (rules_ == Rules::kSnapshot && unknown_field_) unknown_field_(record, key);
  }

  /// A snapshot reads a missing record as `{}`, so the fault lies with a field inside it.
  [[noreturn, gnu::cold]] void report_missing(const Field& outermost) {
    const Field* field = &outermost;
    std::string path = field_name_text(field->name);
    while (rules_ == Rules::kSnapshot && !shape_of(field->type).required.empty()) {
      field = &field->type->fields[shape_of(field->type).required.front()];
      path += "." + field_name_text(field->name);
    }
    mismatch(fmt::format("missing: expected {}", to_string(field->type)), path);
  }

  /// Reads `"name"`, `{"alternative": "name", "value": value}` or `{"name": value}`.
  Word read_alternative(Shape& shape, Json json) {
    std::string_view name;
    if (json.get(name) == simdjson::SUCCESS) return alternative(shape, name, std::nullopt);
    const auto object = as<JsonObject>(shape.type, json);
    if (object["alternative"].get(name) == simdjson::SUCCESS) {
      std::optional<Json> carried;
      for (const auto [key, value] : object) {
        if (key == "value") carried = value;
        if (key != "value" && key != "alternative") skip_field(shape.type, key);
      }
      return alternative(shape, name, carried);
    }
    if (object.size() != 1) wrong_value(shape.type, json);
    return alternative(shape, object.begin().key(), object.begin().value());
  }

  Word alternative(Shape& shape, std::string_view name, const std::optional<Json>& carried) {
    const size_t index = index_of_alternative(shape, name);
    const TypeRef payload = shape.type->fields[index].type;
    const bool given = carried && !carried->is_null();
    if (payload == nullptr) {
      if (given) mismatch(fmt::format("the alternative {} carries no value", name));
      return static_cast<Word>(index);
    }
    if (given || (carried && rules_ != Rules::kSnapshot)) {
      return make_alternative(*arena_, index, read_member(shape, index, *carried));
    }
    const std::optional<Word> usual =
        rules_ == Rules::kSnapshot ? default_value(shape.type->fields[index]) : std::nullopt;
    if (!usual) mismatch(fmt::format("missing: expected {}", to_string(payload)), name);
    return make_alternative(*arena_, index, *usual);
  }

  size_t index_of_alternative(const Shape& shape, std::string_view name) const {
    uint32_t index = shape.names.find(name);
    const std::string& type = shape.type->name;
    if (index == NameIndex::kAbsent && rules_ != Rules::kSnapshot && name.starts_with(type + ".")) {
      index = shape.names.find(name.substr(type.size() + 1));
    }
    if (index == NameIndex::kAbsent) {
      mismatch(fmt::format("{} has no {} {}", type,
                           shape.type->is_enum() ? "constant" : "alternative",
                           field_name_text(name.substr(0, 100))));
    }
    return index;
  }

  Rules rules_;
  UnknownField unknown_field_;
  simdjson::dom::parser dom_;
  std::unordered_map<TypeRef, Shape> shapes_;
  Arena* arena_ = nullptr;
  Word next_line_ = 0;
  size_t line_depth_ = 0;  ///< How many ConfigLines are being read.
};

bool is_json(std::string_view text) {
  thread_local simdjson::dom::parser parser;
  return parser.parse(text.data(), text.size()).error() == simdjson::SUCCESS;
}

JsonReader::JsonReader(Rules rules, UnknownField unknown_field)
    : parser_(std::make_unique<Parser>(rules, std::move(unknown_field))) {}

JsonReader::~JsonReader() = default;

Word JsonReader::read(std::string_view json, TypeRef type, Arena& arena) {
  return parser_->read_text(json, type, arena);
}

}  // namespace trawl
