#include "server/api/page.h"

#include <fmt/core.h>

#include <utility>

namespace trawl::server {
namespace {

constexpr int64_t kDefaultLimit = 1000;
constexpr int64_t kLargestLimit = 10'000;
constexpr size_t kMostFiltersOrKeys = 100;
constexpr size_t kLongestFilterText = 1000;

std::optional<std::string> filter_text(const Fields& filter, std::string_view name) {
  std::optional<std::string> text = filter.scalar(name);
  if (text && text->size() > kLongestFilterText) {
    filter.refuse(name, fmt::format("at most {} bytes", kLongestFilterText));
  }
  return text;
}

ColumnFilter read_filter(const Fields& fields) {
  ColumnFilter filter{fields.required_text("columnName")};
  if (fields.choice("operator", {"DEFAULT", "IS_BETWEEN"}) != 1U) {
    filter.text = filter_text(fields, "value");
    if (!filter.text) fields.refuse("value", "given");
    return filter;
  }
  filter.lower = filter_text(fields, "lowerBound");
  filter.upper = filter_text(fields, "upperBound");
  if (!filter.lower && !filter.upper) fields.refuse("lowerBound", "given, if `upperBound` is not");
  return filter;
}

json::value or_null(const std::optional<std::string>& text) {
  return text ? json::value(*text) : json::value();
}

RowWriter::MakeLayout layout_for(std::string_view media_type) {
  if (media_type == http::kJson) return output::json_layout;
  if (media_type != "text/csv") return output::json_lines_layout;
  return [](TypeRef row_type) { return output::csv_layout(row_type, false); };
}

/// The rows of a page and all after them, a part at a time.
class PageStream {
 public:
  /// `order` is null for that of the table.
  PageStream(const TableRef& table, std::shared_ptr<const RowOrder> order, const Page& page,
             std::string_view media_type)
      : writer_(table, layout_for(media_type), page.format),
        order_(std::move(order)),
        total_(order_ ? order_->size() : table->size()) {
    std::tie(first_, end_) = page.range(total_);
    next_ = first_;
  }

  size_t total() const { return total_; }
  const output::Layout& layout() const { return writer_.layout(); }
  void end_with(std::string ending) { ending_ = std::move(ending); }

  bool append_part(ByteBuffer& out) {
    while (next_ < end_ && out.size() < http::kPartBytes) append_batch(out);
    if (next_ < end_) return true;
    out.append(first_ < end_ ? layout().footer : layout().footer_if_empty);
    out.append(ending_);
    return false;
  }

 private:
  /// Few, since one row may hold a whole configuration.
  static constexpr size_t kBatchRows = 32;

  void append_batch(ByteBuffer& out) {
    std::array<uint32_t, kBatchRows> rows{};
    const size_t count = std::min(kBatchRows, end_ - next_);
    for (size_t i = 0; i < count; ++i) rows[i] = order_ ? (*order_)[next_ + i] : next_ + i;
    if (std::exchange(next_, next_ + count) > first_)
      return writer_.write({rows.data(), count}, out);
    ByteBuffer first_rows;
    writer_.write({rows.data(), count}, first_rows);
    out.append(first_rows.view().substr(layout().separator_size));
  }

  RowWriter writer_;
  std::shared_ptr<const RowOrder> order_;
  size_t total_;
  size_t first_ = 0;
  size_t next_ = 0;
  size_t end_ = 0;
  std::string ending_;
};

}  // namespace

Arrangement read_arrangement(const Fields& options) {
  Arrangement arrangement;
  for (const Fields& filter : options.objects("columnFilters", kMostFiltersOrKeys)) {
    arrangement.filters.push_back(read_filter(filter));
  }
  for (const std::string_view name : {"sortKeys", "sortBy"}) {
    for (const Fields& key : options.objects(name, kMostFiltersOrKeys)) {
      arrangement.sort_keys.push_back(
          {key.required_text("columnName"), key.choice("order", {"ASC", "DESC"}) == 1U});
    }
  }
  return arrangement;
}

json::object arrangement_json(const Arrangement& arrangement) {
  json::array filters;
  for (const ColumnFilter& filter : arrangement.filters) {
    filters.push_back({{"columnName", filter.column},
                       {"operator", filter.text ? "DEFAULT" : "IS_BETWEEN"},
                       {"value", or_null(filter.text)},
                       {"lowerBound", or_null(filter.lower)},
                       {"upperBound", or_null(filter.upper)}});
  }
  json::array keys;
  for (const SortKey& key : arrangement.sort_keys) {
    keys.push_back({{"columnName", key.column}, {"order", key.descending ? "DESC" : "ASC"}});
  }
  return {{"columnFilters", filters}, {"sortKeys", keys}};
}

Page read_page(const Fields& options) {
  return {read_arrangement(options),
          static_cast<size_t>(options.integer("offset", 0, INT64_MAX).value_or(0)),
          static_cast<size_t>(options.integer("limit", 1, kLargestLimit).value_or(kDefaultLimit)),
          static_cast<ItemFormat>(options.choice("itemFormat", {"JSON", "LEGACY"}).value_or(0))};
}

void check_arrangement(const Arrangement& arrangement, TypeRef row_type) {
  if (!arrangement.empty()) arrange(output::Table(row_type), arrangement);
}

void reply_with_page(Call& call, const TableRef& table, const Page& page,
                     std::string_view media_type, std::string_view snapshot_id,
                     std::string_view members) {
  std::shared_ptr<const RowOrder> order;
  if (!page.arrangement.empty()) {
    order = call.site.orders.get(table, nullptr, page.arrangement,
                                 [&] { return arrange(*table, page.arrangement); });
  }
  const auto stream = std::make_shared<PageStream>(table, std::move(order), page, media_type);
  http::Response response{
      .content_type = media_type == "text/csv" ? "text/csv; charset=utf-8" : media_type,
      .more = [stream](ByteBuffer& out) { return stream->append_part(out); }};
  if (media_type == http::kJson) {
    response.body = fmt::format(R"({{"snapshotId":"{}","items":)", snapshot_id);
    stream->end_with(fmt::format(R"(,"totalNumItems":{}{}}})", stream->total(), members));
  }
  response.body += stream->layout().header;
  call.reply(std::move(response));
}

}  // namespace trawl::server
