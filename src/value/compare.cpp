#include "value/compare.h"

#include <algorithm>

#include "base/hash.h"
#include "base/padded_text.h"
#include "value/address_set.h"

namespace trawl {
namespace {

using Order = std::strong_ordering;

/// Reads stored records and lists into an arena of its own as it goes down.
class Comparer {
 public:
  explicit Comparer(const View& view) : view_(view) {}

  Order compare(TypeRef type, Word a, Word b) {
    if (a == b) return Order::equal;
    if (a == kNull || b == kNull) return a <=> b;
    if (is_inline(a) && is_inline(b) && type->orders_as_words()) return a <=> b;
    switch (type->kind) {
      case TypeKind::kInteger:
      case TypeKind::kDuration: return integer_of(a) <=> integer_of(b);
      case TypeKind::kString:
      case TypeKind::kJson: return bytes_of(a) <=> bytes_of(b);
      case TypeKind::kIpAddress: return compare_addresses(a, b);
      case TypeKind::kIpSubnet:
        if (prefix_length(a) != prefix_length(b)) return prefix_length(a) <=> prefix_length(b);
        return compare_addresses(a, b);
      case TypeKind::kSet: return compare_sets(a, b);
      case TypeKind::kMatchBlocks: return match_blocks_text(a) <=> match_blocks_text(b);
      case TypeKind::kOneOf:
        if (alternative_of(a) != alternative_of(b)) return alternative_of(a) <=> alternative_of(b);
        return compare(type->fields[alternative_of(a)].type, carried_by(a), carried_by(b));
      case TypeKind::kRecord: return compare_records(type, a, b);
      case TypeKind::kList:
      case TypeKind::kBag: return compare_collections(type, a, b);
      default: return unbox<Matcher>(a)->text() <=> unbox<Matcher>(b)->text();
    }
  }

  uint64_t hash(TypeRef type, Word word) {
    if (word == kNull) return 0;
    switch (type->kind) {
      case TypeKind::kString:
      case TypeKind::kJson: return hash_bytes(bytes_of(word));
      case TypeKind::kMatchBlocks: return hash_bytes(match_blocks_text(word));
      case TypeKind::kRegex:
      case TypeKind::kPattern:
      case TypeKind::kPatternBlocks: return hash_bytes(unbox<Matcher>(word)->text());
      case TypeKind::kOneOf:
        if (is_inline(word)) break;
        return hash_combine(hash(type->fields[alternative_of(word)].type, carried_by(word)),
                            alternative_of(word));
      case TypeKind::kRecord: return hash_record(type, word);
      case TypeKind::kList:
      case TypeKind::kBag: return hash_collection(type, word);
      default: break;
    }
    return is_inline(word) ? hash_combine(0, word) : hash_bytes(bytes_of(word));
  }

 private:
  static int prefix_length(Word subnet) {
    return is_inline(subnet) ? static_cast<int>(subnet >> 32)
                             : static_cast<uint8_t>(bytes_of(subnet)[0]);
  }

  /// At least one is IPv6.
  static Order compare_addresses(Word a, Word b) {
    if (is_inline(a) || is_inline(b)) return is_inline(a) ? Order::less : Order::greater;
    return bytes_of(a) <=> bytes_of(b);
  }

  Order compare_records(TypeRef type, Word a, Word b) {
    for (const uint32_t i : type->by_name) {
      const Order order = compare(type->fields[i].type, field_of(view_, a, i, scratch_),
                                  field_of(view_, b, i, scratch_));
      if (std::is_neq(order)) return order;
    }
    return Order::equal;
  }

  Order compare_collections(TypeRef type, Word a, Word b) {
    const std::span<const Word> left = in_order(type, a);
    const std::span<const Word> right = in_order(type, b);
    return std::lexicographical_compare_three_way(
        left.begin(), left.end(), right.begin(), right.end(),
        [&](Word x, Word y) { return compare(type->element, x, y); });
  }

  /// A List's elements as they are, a Bag's sorted.
  std::span<const Word> in_order(TypeRef type, Word collection) {
    const std::span<const Word> items = elements_of(view_, collection, scratch_);
    if (type->is(TypeKind::kList) || items.size() < 2) return items;
    const std::span<Word> sorted(scratch_.allocate<Word>(items.size()), items.size());
    std::ranges::copy(items, sorted.begin());
    std::ranges::sort(sorted, [&](Word x, Word y) {
      return std::is_lt(compare_values(view_, type->element, x, y));
    });
    return sorted;
  }

  uint64_t hash_record(TypeRef type, Word record) {
    uint64_t result = 1;
    for (size_t i = 0; i < type->fields.size(); ++i) {
      result =
          hash_combine(result, hash(type->fields[i].type, field_of(view_, record, i, scratch_)));
    }
    return result;
  }

  uint64_t hash_collection(TypeRef type, Word collection) {
    uint64_t result = 1;
    for (const Word item : elements_of(view_, collection, scratch_)) {
      const uint64_t next = hash(type->element, item);
      result =
          type->is(TypeKind::kBag) ? result + hash_combine(0, next) : hash_combine(result, next);
    }
    return result;
  }

  const View& view_;
  Arena scratch_;
};

bool is_text(TypeRef type) { return type->is(TypeKind::kString); }

}  // namespace

std::strong_ordering compare_values(const View& view, TypeRef type, Word a, Word b) {
  if (!is_boxed(a) && !is_boxed(b) && type->orders_as_words()) return a <=> b;
  if (is_text(type) && a != kNull && b != kNull) return bytes_of(a) <=> bytes_of(b);
  return Comparer(view).compare(type, a, b);
}

bool equal_values(const View& view, TypeRef type, Word a, Word b) {
  if (a == b) return true;
  if (a == kNull || b == kNull) return false;
  if (is_text(type)) return equal_padded(bytes_of(a), bytes_of(b));
  return std::is_eq(compare_values(view, type, a, b));
}

uint64_t hash_value(const View& view, TypeRef type, Word word) {
  if (is_text(type) && word != kNull) return hash_bytes(bytes_of(word));
  return Comparer(view).hash(type, word);
}

std::string match_blocks_text(Word blocks) {
  std::string text;
  for (const Word piece : boxed_items(blocks)) text += bytes_of(piece);
  return text;
}

}  // namespace trawl
