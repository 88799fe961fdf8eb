#include <fmt/core.h>

#include <algorithm>

#include "base/utf8.h"
#include "server/api/handlers.h"
#include "server/api/page.h"
#include "server/api/submission.h"
#include "server/sql_access.h"

namespace trawl::server {
namespace {

SqlParameters read_parameters(const Fields& body) {
  constexpr std::string_view kWanted = "an array of strings, numbers, Booleans and nulls";
  const json::value* given = body.find("parameters");
  if (given == nullptr) return {};
  if (!given->is_array()) body.refuse("parameters", kWanted);
  SqlParameters parameters;
  for (const json::value& value : given->get_array()) {
    if (value.is_structured()) body.refuse("parameters", kWanted);
    const json::object holder{{"value", value}};
    parameters.push_back(Fields(&holder).scalar("value"));
  }
  return parameters;
}

[[noreturn]] void refuse_sql(const semantic::Mistake& mistake, std::string_view sql) {
  const std::string_view before = sql.substr(0, mistake.offset());
  const json::object place{{"line", std::ranges::count(before, '\n')},
                           {"character", count_characters(before.substr(before.rfind('\n') + 1))}};
  const json::object error{{"message", mistake.what()},
                           {"location", {{"start", place}, {"end", place}}}};
  throw Rejection(Rejection::kBadRequest, std::string("The query failed: ") + mistake.what(),
                  fmt::format(R"(,"errors":[{}])", to_json(error)));
}

SqlResult result_of(Call& call, const SnapshotRef& snapshot, const StopSignal& stop) {
  const std::string sql = call.body().required_text("sql");
  try {
    return run_sql({call.site, call.user(), snapshot}, sql, read_parameters(call.body()), stop);
  } catch (const semantic::Mistake& mistake) {
    refuse_sql(mistake, sql);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::kCancelled) throw;
    throw Rejection(Rejection::kBadRequest, "The query was aborted.");
  }
}

void answer_sql(Call& call, const StopSignal& stop) {
  const SnapshotRef snapshot = chosen_snapshot(call);
  const bool explain = call.body().flag("explain").value_or(false);
  const SqlResult result = result_of(call, snapshot, stop);
  call.confirm_login();
  json::array columns;
  for (const semantic::ResultColumn& column : result.columns) {
    columns.push_back({{"name", column.name}, {"type", to_string(scalar_type(column.type))}});
  }
  std::string members = fmt::format(R"(,"columns":{},"trawl":{{"resultCache":"{}"}})",
                                    to_json(columns), name_of(result.result_cache));
  if (explain) members += R"(,"plan":)" + to_json(json::value(result.plan));
  reply_with_page(call, result.rows, {}, http::kJson, snapshot->id, members);
}

}  // namespace

void run_logical_sql(Call& call) {
  const auto stop = std::make_shared<StopSignal>();
  call.exchange().on_abandon([stop] { stop->raise(); });
  call.continue_on(call.site.sql_runners, [&call, stop] { answer_sql(call, *stop); });
}

void list_subject_areas(Call& call) {
  const bool names_one = !call.request().parameter("networkId").empty() ||
                         !call.request().parameter("snapshotId").empty();
  const SqlCaller caller{
      call.site, call.user(),
      names_one ? chosen_snapshot(call) : call.site.networks.atlas()->networks.front().latest()};
  json::array areas;
  for (const semantic::SubjectArea& area : visible_areas(call.site, call.user())) {
    json::array columns;
    for (const semantic::SubjectArea::Item& item : area.items) {
      const bool is_measure =
          call.site.model.columns[item.column].kind != semantic::Column::Kind::kAttribute;
      json::object column{{"name", item.full_name()}, {"measure", is_measure}};
      if (const auto type = item_type(caller, area, item)) {
        column["type"] = to_string(scalar_type(*type));
      }
      columns.emplace_back(std::move(column));
    }
    areas.push_back({{"name", area.name}, {"columns", columns}});
  }
  call.reply(areas);
}

}  // namespace trawl::server
