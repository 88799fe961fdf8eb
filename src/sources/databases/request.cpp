#include "sources/databases/request.h"

#include <fmt/core.h>
#include <simdjson.h>

#include "base/arena_vector.h"
#include "base/number_text.h"
#include "sources/databases/sql_writer.h"
#include "sources/spelling.h"
#include "value/text_form.h"
#include "value/time.h"

namespace trawl::sources {
namespace {

using modules::Parameter;

Parameter parameter_of(const View& view, TypeRef type, Word value) {
  const TypeRef scalar = type->is_collection() ? type->element : type;
  Parameter made{scalar->kind, type->is_collection()};
  Arena scratch;
  for (const Word item :
       made.is_list ? elements_of(view, value, scratch) : std::span<const Word>(&value, 1)) {
    if (item == kNull) continue;
    std::string text = scalar->is(TypeKind::kBool)    ? std::to_string(item)
                       : scalar->is(TypeKind::kFloat) ? fmt::format("{}", float_of(item))
                                                      : to_text(view, scalar, item);
    // No text in a database has U+0000.
    if (!made.is_list || text.find('\0') == std::string::npos)
      made.items.push_back(std::move(text));
  }
  return made;
}

Word value_of(const Field& field, const std::optional<std::string_view>& cell, Arena& arena) {
  if (!cell && field.nullable) return kNull;
  if (!cell) throw std::runtime_error(fmt::format("`{}` cannot be null, but is", field.name));
  const TypeKind kind = field.type->kind;
  if (kind == TypeKind::kString && !simdjson::validate_utf8(*cell))
    throw std::runtime_error(fmt::format("`{}` has a text that is not UTF-8", field.name));
  if (const std::optional<Word> value = read_value(*cell, kind, arena)) return *value;
  // SQLite's times are often counts of seconds.
  const std::optional<int64_t> seconds = parse_integer(*cell);
  if (kind == TypeKind::kTimestamp && seconds && checked_timestamp(*seconds)) return *seconds;
  throw std::runtime_error(
      fmt::format("`{}` is of type {}, and cannot be `{:.80}`; `columns` can give it another type",
                  field.name, to_string(field.type), *cell));
}

class SqlRequest final : public remote::Request {
 public:
  SqlRequest(std::shared_ptr<Database> database, const remote::Selection& selection)
      : database_(std::move(database)),
        narrowed_(write_sql(selection, database_->dialect, true)),
        unnarrowed_(write_sql(selection, database_->dialect, false)),
        text_(fmt::format("{}`{}`", database_->declaration.name, narrowed_.sql)),
        values_(selection.values),
        row_(selection.row) {
    if (selection.keys) keys_ = selection.keys->args[1].index;
  }

  std::string_view text() const override { return text_; }

  remote::Fetch bind(const View& view, const Word* values) const override {
    const bool has_many_keys = keys_ && length_of(view, values[*keys_]) > remote::kMostKeys;
    const Statement& statement = has_many_keys ? unnarrowed_ : narrowed_;
    std::vector<Parameter> parameters;
    parameters.reserve(statement.parameters.size());
    for (const size_t i : statement.parameters)
      parameters.push_back(
          parameter_of(view, values_[i], has_many_keys && i == keys_ ? empty_list() : values[i]));
    return
        [this, &statement, bound = std::move(parameters)](Arena& arena, const remote::Poll& poll) {
          return fetch(statement.sql, bound, arena, poll);
        };
  }

 private:
  Word fetch(const std::string& sql, std::span<const Parameter> parameters, Arena& arena,
             const remote::Poll& poll) const {
    ArenaVector<Word> rows(arena);
    const auto add_row = [&](modules::Cells cells) {
      const NewWords row = allocate_record(arena, row_->fields.size());
      for (size_t i = 0; i < row.parts.size(); ++i)
        row.parts[i] = value_of(row_->fields[i], cells[i], arena);
      rows.push_back(row.word);
    };
    database_->use(
        [&](modules::Connection& connection, const modules::Poll& in_time) {
          connection.run(sql, parameters, add_row, in_time);
        },
        poll);
    return make_list(arena, rows.items());
  }

  std::shared_ptr<Database> database_;
  Statement narrowed_;
  Statement unnarrowed_;
  std::string text_;
  std::vector<TypeRef> values_;
  TypeRef row_;
  std::optional<size_t> keys_;
};

}  // namespace

std::shared_ptr<const remote::Request> sql_request(std::shared_ptr<Database> database,
                                                   const remote::Selection& selection) {
  return std::make_shared<SqlRequest>(std::move(database), selection);
}

}  // namespace trawl::sources
