#include <fmt/core.h>

#include "base/utf8.h"
#include "builtins/families.h"
#include "builtins/lift.h"
#include "builtins/source_text.h"
#include "builtins/string_building.h"
#include "builtins/word_path.h"
#include "value/json_reader.h"
#include "value/short_text.h"
#include "value/text_form.h"

namespace trawl::builtins {
namespace {

struct Scratch final : KernelState {
  ByteBuffer text;
};

ByteBuffer& empty_buffer(const Call& call) {
  ByteBuffer& text = state_of<Scratch>(call).text;
  text.clear();
  return text;
}

void are_present(const Call& call, Word* out) {
  map_words<[](Word word, Word&) { return bit(word != kNull); }>(call.arguments[0], call.rows, out);
}

/// Good until the next call.
std::string_view text_of(const Call& call, Value value) {
  ByteBuffer& text = empty_buffer(call);
  append_text(call.view, call.argument_types[0], value.word, text);
  return text.view();
}

Value print_ipv4(Arena& arena, TypeKind kind, Word word) {
  const NewBytes made = allocate_bytes(arena, kShortTextRoom);
  const char* end = kind == TypeKind::kIpSubnet
                        ? write_ipv4_subnet(made.data, word)
                        : write_ipv4(made.data, static_cast<uint32_t>(word));
  return settle_plain(made, end - made.data, true);
}

Value print(const Call& call, std::optional<Value> value) {
  if (!value) return {kNull};
  if (call.argument_types[0]->is(TypeKind::kString)) return *value;
  const TypeKind kind = call.argument_types[0]->kind;
  if (is_inline(value->word) && (kind == TypeKind::kIpAddress || kind == TypeKind::kIpSubnet)) {
    return print_ipv4(call.arena, kind, value->word);
  }
  const std::string_view text = text_of(call, *value);
  const bool address =
      kind == TypeKind::kIpAddress || kind == TypeKind::kIpSubnet || kind == TypeKind::kMacAddress;
  return {make_bytes(call.arena, text, address || is_plain_text(text))};
}

Value print_start(const Call& call, std::optional<Value> value, int64_t count) {
  if (!value) return {kNull};
  const std::string_view text = text_of(call, *value);
  const size_t end = skip_characters(text, 0, std::max<int64_t>(count, 0));
  return {make_bytes(call.arena, text.substr(0, end))};
}

Value source_text(const Call& call, std::optional<Value> value) {
  ByteBuffer& text = empty_buffer(call);
  if (value && call.argument_types[0]->is(TypeKind::kRecord) && origin_of(value->word) != kNull) {
    append_source_text(call.view, origin_of(value->word), call.arena, text);
  }
  return {make_bytes(call.arena, text.view())};
}

struct Extractor final : KernelState {
  JsonReader reader{JsonReader::Rules::kExtract};
};

Value extract_json(const Call& call, std::string_view json) {
  try {
    return {state_of<Extractor>(call).reader.read(json, call.result_type, call.arena)};
  } catch (const JsonMismatch& mismatch) {
    fail(fmt::format("cannot read the JSON{}{}: {}", mismatch.path.empty() ? "" : " at ",
                     mismatch.path, mismatch.reason));
  }
}

constexpr Builtin json_extraction(std::string_view signature) {
  return {.signature = signature,
          .doc =
              "Written `extractJson[T](json)`: reads JSON as the type T. What is missing is "
              "null, and extra keys are ignored. Fails on any other mismatch.",
          .totality = Totality::kMayFail,
          .cost = Cost::kLarge,
          .kernel = lift<extract_json>};
}

constexpr Builtin kBuiltins[] = {
    {
        .signature = "isPresent(value: T?) -> Bool",
        .doc = "Whether the value is not null.",
        .totality = Totality::kAlways,
        .cost = Cost::kTrivial,
        .kernel = are_present,
    },
    {
        .signature = "toString(value: T?) -> String?",
        .doc = "The value as text; null for null. Fails on a Set of more than 20,000 subnets.",
        .totality = Totality::kPrintable,
        .kernel = lift<print>,
    },
    {
        .signature = "toStringTruncate(value: T?, count: Integer) -> String?",
        .doc = "The first count characters of `toString(value)`.",
        .totality = Totality::kPrintable,
        .kernel = lift<print_start>,
    },
    {
        .signature = "withInfoStatus(value: T?, status: InfoStatus?) -> T?",
        .doc = "The value, unchanged. The status has no effect on results.",
        .totality = Totality::kAlways,
        .cost = Cost::kTrivial,
        .kernel = lift<[](std::optional<Value> value, std::optional<Value>) { return value; }>,
    },
    {
        .signature = "sourceConfigText(value: T?) -> String",
        .doc = "The config lines that define a ConfigLine, Iface, SubInterface, AclEntry or "
               "BgpNeighbor, under a `<device,file>` heading. Empty for any other value.",
        .totality = Totality::kAlways,
        .cost = Cost::kLarge,
        .reads_environment = true,
        .kernel = lift<source_text>,
    },
    json_extraction("extractJson(json: Json) -> T?"),
    json_extraction("extractJson(json: String) -> T?"),
};

}  // namespace

Family any_value() { return {"Any value", kBuiltins}; }

}  // namespace trawl::builtins
