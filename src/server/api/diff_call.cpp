#include <fmt/core.h>

#include "engine/difference.h"
#include "server/api/handlers.h"
#include "server/api/page.h"
#include "server/api/submission.h"

// The order of a diff has two numbers for each change: its row before, and its row after.

namespace trawl::server {
namespace {

using output::Table;

constexpr uint32_t kNoRow = UINT32_MAX;

std::string_view change_type(bool has_before, bool has_after) {
  return !has_before ? "ADDED" : !has_after ? "DELETED" : "MODIFIED";
}

/// What filters and sort keys see. A query's own `ChangeType` is hidden by the one in front.
TypeRef with_change_type(TypeRef row_type, TypePool& types) {
  std::vector<Field> fields{{"ChangeType", scalar_type(TypeKind::kString)}};
  for (Field field : row_type->fields) {
    if (field.name == fields[0].name) field.name += '\0';
    fields.push_back(std::move(field));
  }
  return types.record(std::move(fields));
}

/// A changed row is filtered and sorted by its new values.
RowOrder order_changes(const Table& before, const Table& after, std::vector<uint32_t> key,
                       const Arrangement& arrangement) {
  if (key.empty()) key = engine::Difference::leftmost_key(before, after);
  const engine::Difference difference(before, after, std::move(key));
  TypePool types;
  Arena arena;
  Table changes(with_change_type(after.row_type(), types));
  std::vector<Word> row(changes.fields().size());
  for (const auto& [old_row, new_row] : difference.changes()) {
    row[0] = make_bytes(arena, change_type(old_row.has_value(), new_row.has_value()));
    for (size_t i = 1; i < row.size(); ++i) {
      row[i] = new_row ? after.at(*new_row, i - 1) : before.at(*old_row, i - 1);
    }
    changes.add(row);
  }
  RowOrder order;
  for (const uint32_t index : arrange(changes, arrangement)) {
    order.push_back(difference.changes()[index].before.value_or(kNoRow));
    order.push_back(difference.changes()[index].after.value_or(kNoRow));
  }
  return order;
}

class ChangeStream {
 public:
  ChangeStream(const TableRef& before, const TableRef& after, std::shared_ptr<const RowOrder> order,
               const Page& page)
      : before_(before, output::json_lines_layout, page.format),
        after_(after, output::json_lines_layout, page.format),
        order_(std::move(order)) {
    std::tie(next_, end_) = page.range(order_->size() / 2);
  }

  bool append_part(ByteBuffer& out) {
    for (; next_ < end_ && out.size() < http::kPartBytes; ++next_) {
      const uint32_t old_row = (*order_)[2 * next_];
      const uint32_t new_row = (*order_)[2 * next_ + 1];
      out.append(R"({"type":")");
      out.append(change_type(old_row != kNoRow, new_row != kNoRow));
      out.push_back('"');
      append_side(R"(,"before":)", before_, old_row, out);
      append_side(R"(,"after":)", after_, new_row, out);
      out.append(next_ + 1 < end_ ? "},\n" : "}");
    }
    if (next_ == end_) out.append("]}");
    return next_ < end_;
  }

 private:
  static void append_side(std::string_view key, RowWriter& writer, uint32_t row, ByteBuffer& out) {
    if (row == kNoRow) return;
    out.append(key);
    writer.write({&row, 1}, out);
    out.truncate(out.size() - 1);  // The line's end.
  }

  RowWriter before_;
  RowWriter after_;
  std::shared_ptr<const RowOrder> order_;
  size_t next_ = 0;
  size_t end_ = 0;
};

void reply_with_changes(Call& call, const engine::Query& query, const engine::Answer& before,
                        engine::Answer after, const Page& page) {
  const auto order = call.site.orders.get(before.rows, after.rows, page.arrangement, [&] {
    return order_changes(*before.rows, *after.rows, query.plan().primary_key.columns,
                         page.arrangement);
  });
  const auto stream = std::make_shared<ChangeStream>(before.rows, after.rows, order, page);
  after.runtime += before.runtime;
  if (before.result_cache == engine::CacheUse::kMiss) after.result_cache = before.result_cache;
  call.reply(
      http::Response{.body = fmt::format(R"({{"totalNumRows":{0},"totalNumValues":{0}{1},"rows":[)",
                                         order->size() / 2, cache_report(query, after)),
                     .more = [stream](ByteBuffer& out) { return stream->append_part(out); }});
}

void start_diff(Call& call) {
  const std::shared_ptr<const Atlas> atlas = call.site.networks.atlas();
  const SnapshotRef earlier = atlas->snapshot(call.path_value(0));
  const SnapshotRef later = atlas->snapshot(call.path_value(1));
  const Fields body = call.body();
  const Fields options = body.object(body.find("options") != nullptr ? "options" : "queryOptions");
  const Page page = read_page(options);
  Submission submission = read_submission(call, options);
  compile(call, submission, later.get());
  TypePool types;
  check_arrangement(page.arrangement, with_change_type(submission.row_type(), types));
  run(call, submission, earlier, [&call, submission, later, page](const engine::Answer& before) {
    run(call, submission, later, [&call, submission, before, page](const engine::Answer& after) {
      reply_with_changes(call, *submission.query, before, after, page);
    });
  });
}

}  // namespace

void diff_query(Call& call) {
  try {
    start_diff(call);
  } catch (Rejection& rejection) {
    if (rejection.status == Rejection::kNotFound) rejection.status = Rejection::kBadRequest;
    throw;
  }
}

}  // namespace trawl::server
