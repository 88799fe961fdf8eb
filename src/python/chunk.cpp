#include "python/chunk.h"

#include <algorithm>

#include "base/error.h"
#include "value/address_set.h"
#include "value/text_form.h"

namespace trawl::python {
namespace {

using Words = std::span<const Word>;

int32_t days_of(Word date) {
  if (date < INT32_MIN || date > INT32_MAX) fail("Arrow cannot hold a date so far from 1970");
  return static_cast<int32_t>(date);
}

/// Polars turns seconds into milliseconds, and does not notice if they overflow.
int64_t seconds_of(Word time) {
  constexpr int64_t kMost = INT64_MAX / 1000;
  if (time < -kMost || time > kMost) fail("a time of over 292 million years cannot go to Python");
  return time;
}

class Encoder {
 public:
  Encoder(const View& view, ByteBuffer& out) : view_(view), out_(out) {}

  void rows(const Shape& row, const RowBatch& batch, size_t first, size_t count) {
    *room<ChunkHeader>(1) = {count, 0};
    for (size_t i = 0; i < row.children.size(); ++i) {
      const Vector vector = batch.columns[i];
      column(row.children[i], vector.is_constant() ? repeated(vector[0], count)
                                                   : Words(vector.data() + first, count));
    }
  }

 private:
  void column(const Shape& shape, Words words) {
    const auto nulls = static_cast<size_t>(std::ranges::count(words, kNull));
    *room<ChunkHeader>(1) = {words.size(), nulls};
    if (nulls > 0) values<uint8_t>(words, [](Word) { return 1; });
    switch (shape.form) {
      case Form::kNothing: return;
      case Form::kBool: return values<uint8_t>(words, std::identity());
      case Form::kInteger: return values<int64_t>(words, [](Word w) { return integer_of(w); });
      case Form::kTimestamp:
      case Form::kDuration: return values<int64_t>(words, seconds_of);
      case Form::kFloat: return values<double>(words, [](Word w) { return float_of(w); });
      case Form::kDate: return values<int32_t>(words, days_of);
      case Form::kEnum: return values<int32_t>(words, [](Word w) { return alternative_of(w); });
      case Form::kList: return lists(shape, words);
      case Form::kRecord: return records(shape, words);
      case Form::kOneOf: return alternatives(shape, words);
      case Form::kRecursive:
        return texts(words, [&](Word word) { append_json(view_, shape.type, word, out_); });
      default:
        if (shape.type->is(TypeKind::kString))
          return texts(words, [&](Word word) { out_.append(bytes_of(word)); });
        return texts(words, [&](Word word) { append_text(view_, shape.type, word, out_); });
    }
  }

  template <class T, class Convert>
  void values(Words words, Convert convert) {
    std::ranges::transform(words, room<T>(words.size()), [&](Word word) {
      return word == kNull ? T() : static_cast<T>(convert(word));
    });
  }

  template <class Append>
  void texts(Words words, Append append) {
    const size_t ends_at = out_.size();
    room<int64_t>(words.size());
    const size_t start = out_.size();
    const std::span<Word> ends = scratch(words.size());
    for (size_t i = 0; i < words.size(); ++i) {
      if (words[i] != kNull) append(words[i]);
      ends[i] = static_cast<Word>(out_.size() - start);
    }
    while (out_.size() != padded(out_.size())) out_.push_back('\0');
    // The texts may have moved the buffer.
    std::ranges::copy(ends, reinterpret_cast<Word*>(out_.reserve(0) - out_.size() + ends_at));
  }

  void lists(const Shape& shape, Words words) {
    std::vector<Word> items;
    auto* end = room<int64_t>(words.size());
    for (const Word list : words) {
      if (list != kNull) add_items(shape.type, list, items);
      *end++ = std::ssize(items);
    }
    column(shape.children[0], items);
  }

  void add_items(TypeRef type, Word list, std::vector<Word>& items) {
    if (type->is(TypeKind::kSet)) {
      for (const IpSubnet& subnet : covering_subnets(list))
        items.push_back(make_subnet(arena_, subnet));
    } else {
      const Words elements = elements_of(view_, list, arena_);
      items.insert(items.end(), elements.begin(), elements.end());
    }
  }

  void records(const Shape& shape, Words words) {
    const bool are_of_one_column = !words.empty() && std::ranges::all_of(words, [&](Word word) {
      return is_inline(word) && column_of(word) == column_of(words[0]);
    });
    const std::span<Word> fields = scratch(words.size());
    for (size_t i = 0; i < shape.children.size(); ++i) {
      if (are_of_one_column) {
        view_.read_at(view_.field_column(column_of(words[0]), i), words, fields.data(), arena_);
      } else {
        std::ranges::transform(words, fields.begin(), [&](Word record) {
          return record == kNull ? kNull : field_of(view_, record, i, arena_);
        });
      }
      column(shape.children[i], fields);
    }
  }

  void alternatives(const Shape& shape, Words words) {
    column(shape.children[0], words);
    const std::span<Word> carried = scratch(words.size());
    for (const Shape& child : std::span(shape.children).subspan(1)) {
      const size_t index = *shape.type->find(child.name);
      std::ranges::transform(words, carried.begin(), [&](Word word) {
        return is_boxed(word) && alternative_of(word) == index ? carried_by(word) : kNull;
      });
      column(child, carried);
    }
  }

  template <class T>
  T* room(size_t count) {
    const size_t bytes = padded(count * sizeof(T));
    char* start = out_.reserve(bytes);
    std::fill(start + count * sizeof(T), start + bytes, '\0');
    out_.commit(start + bytes);
    return reinterpret_cast<T*>(start);
  }

  std::span<Word> scratch(size_t count) { return {arena_.allocate<Word>(count), count}; }

  Words repeated(Word word, size_t count) {
    const std::span<Word> words = scratch(count);
    std::ranges::fill(words, word);
    return words;
  }

  const View& view_;
  ByteBuffer& out_;
  Arena arena_;
};

}  // namespace

void encode_chunk(const Shape& row, const RowBatch& batch, ByteBuffer& out) {
  try {
    Encoder(batch.view, out).rows(row, batch, 0, batch.rows);
  } catch (const Fault&) {
    // Once more, a row at a time, so that the message names the right device.
    for (size_t i = 0; i < batch.rows; ++i) {
      try {
        ByteBuffer unused;
        Encoder(batch.view, unused).rows(row, batch, i, 1);
      } catch (Fault& fault) {
        fault.row = i;
        throw;
      }
    }
    throw;
  }
}

}  // namespace trawl::python
