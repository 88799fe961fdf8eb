#pragma once

#include "server/api/call.h"
#include "server/row_writer.h"

namespace trawl::server {

/// The part of a result that a call asks for.
struct Page {
  Arrangement arrangement;
  size_t offset = 0;
  size_t limit = SIZE_MAX;
  ItemFormat format = ItemFormat::kJson;

  /// Where it starts and ends among so many rows.
  std::pair<size_t, size_t> range(size_t total) const {
    const size_t first = std::min(offset, total);
    return {first, first + std::min(limit, total - first)};
  }
};

/// From `columnFilters`, and `sortKeys` or `sortBy`.
Arrangement read_arrangement(const Fields& options);
json::object arrangement_json(const Arrangement& arrangement);

/// From a `queryOptions` object.
Page read_page(const Fields& options);

/// Throws what `arrange` would, so that a query need not run first.
void check_arrangement(const Arrangement& arrangement, TypeRef row_type);

/// The media types of a result; the first is the default.
inline constexpr std::array<std::string_view, 4> kResultTypes{http::kJson, "application/x-ndjson",
                                                              "application/jsonl", "text/csv"};

/// Replies with a page, which is written as the client takes it. For JSON, `members` are more of
/// the object, each after a comma.
void reply_with_page(Call& call, const TableRef& table, const Page& page,
                     std::string_view media_type, std::string_view snapshot_id,
                     std::string_view members);

}  // namespace trawl::server
