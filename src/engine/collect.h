#pragma once

#include "engine/query.h"
#include "engine/secret_mask.h"
#include "output/table.h"

namespace trawl::engine {

struct CollectOptions {
  /// A Bool column. Only the rows where it is true are kept, and they go without it.
  std::optional<size_t> filter;
  const SecretMask* mask = nullptr;
  /// The run's view, for rows that may keep it open and share its strings. Not with a mask.
  std::shared_ptr<const View> shared_view;
};

/// Keeps the rows of a run in a table, whose types are still those of the plan.
class Collector final : public RowSink {
 public:
  /// Fails the run rather than take more than `memory`.
  Collector(CollectOptions options, size_t memory);

  output::Table& table() { return table_; }
  const output::Table& table() const { return table_; }

  /// Roughly the memory that the table holds.
  size_t bytes() const;

  void begin(TypeRef row_type) override;
  void encode(const RowBatch& batch, ByteBuffer& out) const override;
  void write(std::string_view encoded, size_t rows) override;
  void finish() override {}

 private:
  struct Storage;

  CollectOptions options_;
  size_t memory_;
  std::shared_ptr<Storage> storage_;
  std::vector<size_t> sources_;  ///< For each column of the table, that of the query.
  TypeRef row_type_ = nullptr;
  output::Table table_;
};

/// Runs a query that compiled, and gives rows that need neither it nor the view afterwards. They
/// may take as much memory again as the run. Throws what exec::Run::advance does.
output::Table collect_rows(std::shared_ptr<const Query> query, const View& view,
                           const exec::RunOptions& run, const CollectOptions& options = {});

/// Compiles and runs a query of Trawl's own, which cannot be wrong.
output::Table collect_rows(QueryText text, const QueryOptions& query, const View& view,
                           const exec::RunOptions& run, const CollectOptions& options = {});

}  // namespace trawl::engine
