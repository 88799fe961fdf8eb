#include "value/sets.h"

#include <fmt/core.h>

#include <chrono>

#include "builtins/families.h"
#include "builtins/index_search.h"
#include "builtins/lift.h"

namespace trawl::builtins {
namespace {

/// Rounded up, so that it is never zero while the record is there.
Word seconds_until(int64_t milliseconds) {
  const std::chrono::system_clock::time_point end{std::chrono::milliseconds(milliseconds)};
  return std::max<Word>(
      std::chrono::ceil<std::chrono::seconds>(end - std::chrono::system_clock::now()).count(), 1);
}

Value metadata(const Call& call, Value record) {
  const Word stored =
      call.argument_types[0]->is(TypeKind::kRecord) ? origin_of(record.word) : kNull;
  const std::optional<RecordFacts> facts = stored == kNull ? std::nullopt : call.view.facts(stored);
  if (!facts) fail("only a device, an endpoint or a row of a table has metadata");
  Arena& arena = call.arena;
  // In the order of RecordMetadata.
  const Word fields[] = {make_bytes(arena, facts->set),
                         make_bytes(arena, facts->key),
                         make_bytes(arena, fmt::format("{:016x}", digest_of(facts->key)), true),
                         partition_of(facts->key),
                         facts->generation,
                         facts->updated / 1000,
                         facts->expires ? seconds_until(*facts->expires) : kNull};
  const NewWords made = allocate_record(arena, std::size(fields));
  std::ranges::copy(fields, made.parts.begin());
  return {made.word};
}

void search(const Call& call, Word* out) {
  std::vector<IndexTest> tests;
  for (size_t i = 1; i < call.arguments.size(); i += 2) {
    tests.push_back(
        {bytes_of(call.arguments[i][0]), call.argument_types[i + 1], call.arguments[i + 1][0]});
  }
  std::fill_n(out, call.rows,
              search_index(call.view, bytes_of(call.arguments[0][0]), tests, call.arena));
}

constexpr Builtin index_search(std::string_view signature) {
  return {.signature = signature,
          .doc =
              "The stored rows in which a field passes a test, with the records that they lie in; "
              "null where "
              "scanning is the better way. Its arguments are the same for every row.",
          .totality = Totality::kNonNull,
          .cost = Cost::kLarge,
          .reads_environment = true,
          .kernel = search};
}

constexpr Builtin kBuiltins[] = {
    {
        .signature = "metadata(record: T) -> RecordMetadata",
        .doc = "The set, key, digest, partition, generation, last update and time to live of a "
               "device, an endpoint or a row of a table. Fails on any other value.",
        .totality = Totality::kMayFail,
        .cost = Cost::kLarge,
        .reads_environment = true,
        .kernel = lift<metadata>,
    },
    {
        .signature = "_scan(set: Coll<T>, records: List<Integer>) -> Coll<T>",
        .doc = "Those records of the set, which are given as their stored rows.",
        .cost = Cost::kTrivial,
        .reads_environment = true,
        .kernel = lift<[](Value /*set*/, Value records) { return records; }>,
    },
    {
        .signature = "_position(record: T) -> Integer",
        .doc = "Where a record stands in its set.",
        .cost = Cost::kTrivial,
        .reads_environment = true,
        .kernel = lift<[](Value record) { return int64_t{row_of(record.word)}; }>,
    },
    index_search("_index(path: String, test: String, value: T?) -> List<Integer>?"),
    index_search(
        "_index(path: String, test: String, value: T?, also: String, other: T?) -> List<Integer>?"),
};

}  // namespace

Family sets() { return {"Sets", kBuiltins}; }

}  // namespace trawl::builtins
