#include "engine/update/changer.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/sets/keys.h"

namespace trawl::engine {
namespace {

using Kind = Operation::Kind;

std::string body_of(const Draft& draft) {
  return std::visit([](const auto& record) { return record.body(); }, draft);
}

FieldTexts texts_of(const Draft& draft, std::optional<int64_t> expires) {
  FieldTexts texts = std::visit([](const auto& record) { return record.texts(); }, draft);
  if (!expires) return texts;
  ByteBuffer time;
  append_timestamp({*expires / 1000}, time);
  texts["(expires)"] = time.view();
  return texts;
}

}  // namespace

std::optional<int64_t> expiry_after(int64_t now, int64_t ttl_seconds) {
  constexpr int64_t kLongest = 100 * 366 * kSecondsPerDay;
  if (ttl_seconds < 0 || ttl_seconds > kLongest)
    throw Error(Error::Kind::kUsage, "a time to live is from 0, for never, to 100 years");
  return ttl_seconds == 0 ? std::nullopt : std::optional(now + ttl_seconds * 1000);
}

Changer::Changer(const UpdateRequest& request, Workspace& workspace, const View& snapshot)
    : request_(request), workspace_(workspace), snapshot_(snapshot) {
  if (request.operations.empty() && request.lua.empty() && !request.ttl)
    throw Error(Error::Kind::kUsage, "the update changes nothing");
  expiry_after(0, request.ttl.value_or(0));
  if (!request.lua.empty()) lua_.emplace(request.lua, snapshot);
}

void Changer::check(const state::Set& set) {
  Draft draft = open(set, std::nullopt, kNull);
  Meta meta;
  try {
    apply_operations(draft, meta);
  } catch (const Error& error) {
    throw Error(Error::Kind::kUsage, fmt::format("in {}, {}", set.name, error.what()));
  }
}

Change Changer::change(const state::Records& records, const state::Set& set, const std::string& key,
                       bool with_texts) {
  const std::optional<state::Record> before = records.find(set.name, key);
  Meta meta{set.name, key, before ? before->generation : 0,
            set.is_table() ? kNull : find_record(snapshot_, set.name, key), request_.ttl};
  if (set.is_table() ? !before : meta.stored == kNull) return {};
  arena_.reset();
  Draft draft = open(set, before, meta.stored);
  const std::string old_body = before ? before->body : body_of(draft);
  const std::optional<int64_t> old_expiry = before ? before->expires : std::nullopt;
  Change change;
  if (with_texts) change.texts_before = texts_of(draft, old_expiry);
  state::Record after{key, "", meta.generation + 1, records.now(), old_expiry};
  try {
    apply_operations(draft, meta);
    if (lua_) lua_->call(draft, meta);
    after.body = body_of(draft);
    if (after.body.size() > kLargestRecord)
      throw Error(Error::Kind::kRun,
                  fmt::format("a record may hold {} MB at most", kLargestRecord >> 20));
    if (!meta.ttl && meta.touched && set.ttl) meta.ttl = *set.ttl / 1000;
    if (meta.ttl) after.expires = expiry_after(records.now(), *meta.ttl);
  } catch (const Error& error) {
    throw Error(Error::Kind::kRun,
                fmt::format("cannot update `{}` in {}: {}", key, set.name, error.what()));
  }
  if (meta.deleted) {
    change.differs = before.has_value();
    if (with_texts && !set.is_table())
      change.texts_after = texts_of(open(set, std::nullopt, meta.stored), std::nullopt);
    return change;
  }
  change.differs = meta.touched || after.body != old_body || after.expires != old_expiry;
  if (with_texts) change.texts_after = texts_of(draft, after.expires);
  change.after = std::move(after);
  return change;
}

Draft Changer::open(const state::Set& set, const std::optional<state::Record>& record,
                    Word stored) {
  if (set.is_table()) {
    if (auto schema = workspace_.schema_of(set); schema != schema_) {
      reader_.emplace(JsonReader::Rules::kArgument);
      schema_ = std::move(schema);
    }
    const RowDraft row = RowDraft::blank(*schema_, arena_);
    if (record)
      std::copy_n(boxed_fields(read_row(*reader_, *schema_, record->body, arena_)),
                  row.cells.size(), row.cells.begin());
    return row;
  }
  NotesDraft draft{record ? Notes::from_json(record->body) : Notes()};
  if (stored == kNull) return draft;
  const auto field = [&](std::string_view name) {
    return field_of(snapshot_, stored, *snapshot_.info(column_of(stored)).type->find(name), arena_);
  };
  for (const Word tag : elements_of(snapshot_, field("tagNames"), arena_))
    draft.own_tags.emplace_back(bytes_of(tag));
  if (const Word location = field("locationName"); location != kNull)
    draft.own_location = bytes_of(location);
  return draft;
}

void Changer::apply_operations(Draft& draft, Meta& meta) const {
  for (const Operation& operation : request_.operations) {
    meta.touched |= operation.kind == Kind::kTouch;
    meta.deleted |= operation.kind == Kind::kDelete;
    if (operation.kind < Kind::kTouch)
      std::visit([&](auto& record) { record.apply(operation); }, draft);
  }
}

}  // namespace trawl::engine
