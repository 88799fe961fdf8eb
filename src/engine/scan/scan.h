#pragma once

#include <functional>

#include "engine/collect.h"
#include "engine/dataset.h"
#include "engine/jobs/rate.h"
#include "engine/scan/cursor.h"
#include "engine/scan/driver.h"

namespace trawl::engine {

/// Compiles a query's text with these further options, as Workspace::prepare does.
using Prepare = std::function<Query(const QueryOptions&)>;

/// The record type that a sink is given for a query that compiled.
TypeRef row_type_of(const Query& query);

/// A query that can be run on some of a set's records.
struct ScanQuery {
  std::shared_ptr<const Query> query;
  std::vector<Driver> drivers;

  /// One that does not compile has its diagnostics. Throws an Error of kind kUsage, with the
  /// reason, if it does not work record by record.
  static ScanQuery prepare(const Prepare& prepare, QueryOptions options);
};

struct ScanOptions {
  /// By default those of the cursor, or else all.
  std::optional<Partitions> partitions;
  std::optional<std::vector<std::string>> keys;
  std::optional<uint64_t> page_size;
  std::optional<Cursor> cursor;  ///< Where to go on from.
  double records_per_second =
      0;  ///< Of the set's records, however many rows they give; 0 for no cap.
};

/// One run of a query over some records, or one page of its rows (docs/scans.md). As with
/// exec::Run, no work goes on between calls, so a slow reader holds up nothing.
class Scan {
 public:
  /// `snapshot` is the id of the dataset's. The sink must outlive this. Throws an Error of kind
  /// kUsage for a cursor that is for something else.
  Scan(ScanQuery query, Dataset data, const std::string& snapshot, RowSink& sink,
       ScanOptions options, const exec::RunOptions& run);
  ~Scan();

  /// As exec::Run::advance.
  bool advance();

  /// The rate allows the next call from then on.
  Rate::Clock::time_point due() const { return rate_.used_until(); }

  /// Where the next page starts, once this one has ended.
  const Cursor& cursor() const { return cursor_; }

  uint64_t rows() const { return rows_; }
  double progress() const;

 private:
  struct Piece;

  void adopt(const Cursor& given, const ScanOptions& options);
  void start_piece();
  void end_piece(uint64_t rows);

  ScanQuery query_;
  Dataset data_;
  RowSink& sink_;
  exec::RunOptions run_;
  RecordChoice choice_;
  std::optional<uint64_t> page_size_;
  Rate rate_;
  uint32_t records_ = 0;  ///< In the largest set.
  Cursor cursor_;
  std::unique_ptr<Piece> piece_;
  uint64_t rows_ = 0;
  bool begun_ = false;
};

}  // namespace trawl::engine
