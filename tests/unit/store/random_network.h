#pragma once

#include <random>
#include <string>
#include <vector>

#include "store/snapshot.h"
#include "store/writer.h"
#include "value/address.h"
#include "value/catalog.h"
#include "value/defaults.h"
#include "value/text_form.h"

namespace trawl::store {

/// Boxed values of any type of the data model, with extremes, repeats and defaults among them.
class RandomValues {
 public:
  RandomValues(uint64_t seed, Arena& arena) : random_(seed), arena_(arena) {}

  Word make(TypeRef type, int depth = 0) {
    switch (type->kind) {
      case TypeKind::kRecord: return record(type, depth);
      case TypeKind::kList: {
        const NewWords list = allocate_list(arena_, depth > 7 ? 0 : below(4));
        for (Word& item : list.parts) item = make(type->element, depth + 1);
        return list.word;
      }
      case TypeKind::kOneOf: {
        const Word index = below(type->fields.size());
        const TypeRef carried = type->fields[index].type;
        return carried == nullptr ? index : make_alternative(arena_, index, make(carried, depth));
      }
      default: return scalar(type->kind);
    }
  }

 private:
  Word below(uint64_t limit) { return static_cast<Word>(random_() % limit); }

  Word record(TypeRef type, int depth) {
    const NewWords made = allocate_record(arena_, stored_field_count(type));
    for (size_t i = 0; i < made.parts.size(); ++i) {
      const Field& field = stored_field(type, i);
      const std::optional<Word> usual = default_value(field);
      made.parts[i] = usual && below(2) == 0 ? *usual : make(field.type, depth + 1);
    }
    return made.word;
  }

  IpAddress address() {
    if (below(8) > 0) return {false, static_cast<uint32_t>(random_())};
    return {true, AddressBits{random_()} << 64 | below(4)};
  }

  Word scalar(TypeKind kind) {
    switch (kind) {
      case TypeKind::kBool: return below(2);
      case TypeKind::kFloat: return make_float(static_cast<double>(below(200) - 100) / 8);
      case TypeKind::kIpAddress: return make_address(arena_, address());
      case TypeKind::kIpSubnet:
        return make_subnet(arena_, {address(), static_cast<int>(below(33))});
      case TypeKind::kString:
        if (below(20) == 0) return make_bytes(arena_, std::string(below(2) * 2500, 'x'));
        return make_bytes(arena_, (below(2) == 0 ? "é," : "t") + std::to_string(below(500)));
      case TypeKind::kInteger:
        if (below(50) > 0) return below(300) - 5;
        return make_integer(arena_, below(2) == 0 ? INT64_MIN + below(3) : INT64_MAX);
      default: return below(1'000'000);
    }
  }

  std::mt19937_64 random_;
  Arena& arena_;
};

/// Random devices in order of name, and the rest of a network.
struct RandomNetwork {
  RandomNetwork(uint64_t seed, size_t count) {
    RandomValues values(seed, arena);
    for (size_t i = 0; i < count; ++i) {
      devices.push_back(values.make(data_model().find_type("Device")));
      set_first_field(devices.back(), make_bytes(arena, "r" + std::to_string(1000 + i)));
    }
    rest = values.make(data_model().network(), 3);
    set_first_field(rest, empty_list());
    whole = make_list(arena, devices);
  }

  static void set_first_field(Word record, Word value) {
    const_cast<Word*>(boxed_fields(record))[0] = value;
  }

  /// Hands the devices to the workers in turn, starting from the last.
  void write(const File& output, const File& scratch, WriterOptions options = {}) const {
    const StopSignal stop;
    SnapshotWriter writer(output, scratch, stop, options);
    for (size_t i = devices.size(); i-- > 0;) writer.add_device(i % options.workers, devices[i]);
    writer.finish(rest);
  }

  File file(WriterOptions options = {}) const {
    File output = local_files().create_in_memory("test.trawl");
    write(output, local_files().create_in_memory("scratch"), options);
    return output;
  }

  std::string text() const {
    set_first_field(rest, whole);
    std::string result = to_text(no_snapshot(), data_model().network(), rest);
    set_first_field(rest, empty_list());
    return result;
  }

  Arena arena;
  std::vector<Word> devices;
  Word whole = kNull;
  Word rest = kNull;
};

inline std::string text_of(const View& view) {
  return to_text(view, data_model().network(), view.network());
}

}  // namespace trawl::store
