#include "oracle/variants.h"

#include <fmt/core.h>

#include "value/text_form.h"

namespace trawl::testing {
namespace {

/// Collects each row as a JSON object.
class RowCollector final : public RowSink {
 public:
  std::vector<std::string> rows;

  void begin(TypeRef row_type) override { type_ = row_type; }

  void encode(const RowBatch& batch, ByteBuffer& out) const override {
    Arena arena;
    const NewWords record = allocate_record(arena, batch.columns.size());
    for (size_t row = 0; row < batch.rows; ++row) {
      for (size_t i = 0; i < record.parts.size(); ++i) record.parts[i] = batch.columns[i][row];
      append_json(batch.view, type_, record.word, out);
      out.push_back('\n');
    }
  }

  void write(std::string_view encoded, size_t count) override {
    for (; count > 0; --count) {
      rows.emplace_back(encoded.substr(0, encoded.find('\n')));
      encoded.remove_prefix(rows.back().size() + 1);
    }
    expect(encoded.empty(), "as many rows as were counted");
  }

  void finish() override {}

 private:
  TypeRef type_ = nullptr;
};

}  // namespace

optimizer::Options Variant::options() const {
  optimizer::Options options;
  if (!disabled.empty()) options.disabled.push_back(disabled);
  if (!inlines) options.largest_inlined = 0;
  return options;
}

std::string Variant::describe() const {
  return fmt::format(
      "passes off: {}; batches of {}; threads: {}{}{}", disabled.empty() ? "none" : disabled,
      batch_rows, threads, inlines ? "" : "; no inlining",
      largest_table == SIZE_MAX ? "" : fmt::format("; tables of {} bytes", largest_table));
}

std::vector<Variant> variants(const std::vector<std::string_view>& passes, size_t turn) {
  const size_t sizes[] = {kFullBatch, 3, 1};
  std::vector<Variant> all = {
      {"", kFullBatch, 1}, {"", 3, 1 + 2 * (turn % 2)}, {"", 1, 3 - 2 * (turn % 2)}};
  const auto add = [&](std::string_view disabled) {
    all.push_back({std::string(disabled), sizes[turn % 3], 1 + turn / 3 % 2});
    ++turn;
  };
  add("all");
  add("");
  all.back().inlines = false;
  add("");
  // With no room, every key ends in a partition of its own; with a little, several share one.
  all.back().largest_table = turn % 4 == 0 ? 0 : size_t{6} << 10 << turn % 4;
  for (const std::string_view pass : passes) add(pass);
  return all;
}

std::vector<optimizer::Remark> optimize_checked(plan::Plan& plan) {
  return optimizer::optimize(plan, {.explain = true, .verify = true});
}

Outcome execute(const plan::Plan& plan, const View& view, const Variant& variant) {
  RowCollector collector;
  exec::Run run(plan, view, collector,
                {.threads = variant.threads,
                 .batch_rows = variant.batch_rows,
                 .largest_table = variant.largest_table,
                 .solo_time = {}});
  try {
    while (run.advance()) {
    }
  } catch (const exec::RunError& error) {
    return {.error = error.what() + (error.device.empty() ? "" : " on " + error.device)};
  }
  return {.rows = std::move(collector.rows)};
}

}  // namespace trawl::testing
