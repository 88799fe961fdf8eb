#pragma once

#include <memory>

#include "value/view.h"

namespace trawl {

/// Passes every call on to another view. For views that change a part of one.
class ForwardingView : public View {
 public:
  explicit ForwardingView(std::shared_ptr<const View> inner) : inner_(std::move(inner)) {}

  Word network() const override { return inner_->network(); }
  ColumnInfo info(ColumnId column) const override { return inner_->info(column); }
  ColumnId field_column(ColumnId record, size_t field) const override {
    return inner_->field_column(record, field);
  }
  ColumnId element_column(ColumnId list) const override { return inner_->element_column(list); }
  Word parent(Word stored) const override { return inner_->parent(stored); }
  void read_run(ColumnId column, uint32_t first, std::span<Word> out, Arena& arena) const override {
    inner_->read_run(column, first, out, arena);
  }
  void read_at(ColumnId column, std::span<const Word> rows, Word* out,
               Arena& arena) const override {
    inner_->read_at(column, rows, out, arena);
  }
  void bounds_run(ColumnId list, uint32_t first, std::span<Word> out) const override {
    inner_->bounds_run(list, first, out);
  }
  void bounds_at(ColumnId list, std::span<const Word> rows, Word* begins,
                 Word* ends) const override {
    inner_->bounds_at(list, rows, begins, ends);
  }
  std::optional<Word> find_text(std::string_view text) const override {
    return inner_->find_text(text);
  }
  TextRange texts_starting(std::string_view prefix) const override {
    return inner_->texts_starting(prefix);
  }
  std::optional<std::vector<uint32_t>> find_rows(ColumnId column,
                                                 std::span<const ValueRange> ranges,
                                                 size_t most) const override {
    return inner_->find_rows(column, ranges, most);
  }
  std::optional<RecordFacts> facts(Word stored) const override { return inner_->facts(stored); }

 protected:
  const View& inner() const { return *inner_; }

 private:
  std::shared_ptr<const View> inner_;
};

}  // namespace trawl
