#include "sources/files/columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/blanks.h"
#include "check/data_literals.h"
#include "sources/spelling.h"

namespace trawl::sources {
namespace {

/// What people spell in two ways: with a decimal point or comma, and with the day or month first.
enum Family : size_t { kNumbers, kTimes, kOther };

std::string_view bare(std::string_view text) {
  constexpr std::string_view kHardSpace = "\u00a0";
  text = trim(text);
  while (text.starts_with(kHardSpace)) text = trim(text.substr(kHardSpace.size()));
  while (text.ends_with(kHardSpace)) text = trim(text.substr(0, text.size() - kHardSpace.size()));
  return text;
}

/// Whether it stands for no value, in a column that is not of Strings.
bool is_missing(std::string_view text) {
  constexpr std::array<std::string_view, 11> kMarks = {
      "", "-", "\u2013", "n/a", "#n/a", "na", "nan", "null", "none", "\\n", "\u2014"};
  return text.size() <= 4 && std::ranges::count(kMarks, lower_case(text)) > 0;
}

/// One column, on its way to a type.
class Survey {
 public:
  Survey(const TextColumn& column, const modules::SourceDeclaration& source)
      : column_(column), texts_(column.entries.size()) {
    const auto& types = source.tables[0].columns;
    if (types.contains(column.name)) declared_ = scalar_type_named(types.at(column.name))->kind;
    if (declared_ == TypeKind::kString) return;
    for (size_t i = 0; i < texts_.size(); ++i) {
      const std::string_view text = bare(column.entries[i].text);
      if (!is_missing(text)) texts_[i] = text;
      if (text.size() <= 5 && (lower_case(text) == "true" || lower_case(text) == "false"))
        texts_[i] = lower_case(text);
    }
    kind_ = declared_.value_or(check::kind_of_items(texts_));
    const bool is_open = !declared_ && kind_ == TypeKind::kString;
    if (is_open || kind_ == TypeKind::kInteger || kind_ == TypeKind::kFloat) try_as(kNumbers);
    if (family == kOther && (is_open || kind_ == TypeKind::kDate || kind_ == TypeKind::kTimestamp))
      try_as(kTimes);
    if (family == kOther && !declared_ &&
        (kind_ == TypeKind::kInteger || kind_ == TypeKind::kFloat))
      kind_ = TypeKind::kString;
  }

  Family family = kOther;
  /// Whether every entry can be read in the family's first way, and in its second.
  std::array<bool, 2> fits{};
  /// The first entry that the two ways do not read alike.
  const Entry* telling = nullptr;

  [[noreturn]] void refuse_as_ambiguous() const {
    refuse_line(
        telling->line,
        fmt::format("`{:.80}` in the column `{}` is ambiguous: {}, or give the column's type "
                    "in `columns`",
                    telling->text, column_.name,
                    family == kTimes ? "the day or the month may come first; with "
                                       "`--sources`, set `dates` to \"dmy\" or \"mdy\""
                                     : "it may have a decimal mark or a separator; with "
                                       "`--sources`, set `decimal` to \",\" or \".\""));
  }

  /// Whether no entry has both marks, so that each could be a list too, as `10,20` can.
  bool could_be_lists() const {
    return !declared_ && std::ranges::none_of(texts_, [](const std::string& text) {
      return text.find_first_not_of("0123456789,") != std::string::npos;
    });
  }

  TypedColumn read(bool second_way, Arena& arena) {
    if (family != kOther) settle(second_way);
    TypedColumn typed{{column_.name, scalar_type(kind_)}, std::vector<Word>(texts_.size(), kNull)};
    for (size_t i = 0; i < texts_.size(); ++i) {
      const Entry& entry = column_.entries[i];
      if (kind_ != TypeKind::kString && texts_[i].empty()) {
        typed.field.nullable = true;
        continue;
      }
      const auto value =
          read_value(kind_ == TypeKind::kString ? bare(entry.text) : texts_[i], kind_, arena);
      if (!value) {
        refuse_line(entry.line, fmt::format("`{}` is of type {}, and cannot be `{:.80}`",
                                            column_.name, to_string(typed.field.type), entry.text));
      }
      typed.values[i] = *value;
    }
    return typed;
  }

 private:
  std::optional<std::string> respell(Family as, size_t row, bool second_way) const {
    second_way = second_way && !column_.entries[row].is_typed;
    return as == kNumbers ? respell_number(texts_[row], second_way)
                          : respell_time(texts_[row], second_way, declared_.has_value());
  }

  void try_as(Family as) {
    fits = {true, true};
    telling = nullptr;
    bool any = false;
    for (size_t row = 0; row < texts_.size() && (fits[0] || fits[1]); ++row) {
      if (texts_[row].empty()) continue;
      const auto first = respell(as, row, false);
      const auto second = respell(as, row, true);
      // With a declared type, `read` refuses it by its line, or takes it as it is.
      if (declared_ && !first && !second) continue;
      any = true;
      fits = {fits[0] && first.has_value(), fits[1] && second.has_value()};
      if (telling == nullptr && first != second) telling = &column_.entries[row];
    }
    if (any && (fits[0] || fits[1])) family = as;
  }

  void settle(bool second_way) {
    for (size_t row = 0; row < texts_.size(); ++row) {
      if (auto text = texts_[row].empty() ? std::nullopt : respell(family, row, second_way))
        texts_[row] = std::move(*text);
    }
    const auto has_time = [](const std::string& text) { return text.ends_with('Z'); };
    kind_ = declared_.value_or(family == kNumbers ? check::kind_of_items(texts_)
                               : std::ranges::any_of(texts_, has_time) ? TypeKind::kTimestamp
                                                                       : TypeKind::kDate);
  }

  const TextColumn& column_;
  std::vector<std::string> texts_;  ///< Empty where there is no value.
  std::optional<TypeKind> declared_;
  TypeKind kind_ = TypeKind::kString;
};

/// Chooses between the two ways of reading each column of a file.
class Habits {
 public:
  Habits(std::span<const Survey> all, const modules::SourceDeclaration& source, char separator)
      : separator_(separator) {
    for (const Survey& one : all) {
      if (one.family != kOther && one.fits[0] != one.fits[1] && !is_doubtful(one))
        seen_[one.family][one.fits[1] ? 1 : 0] = true;
    }
    if (!source.decimal.empty()) given_[kNumbers] = source.decimal == ",";
    if (!source.dates.empty()) given_[kTimes] = source.dates == "mdy";
  }

  bool is_second_way(const Survey& column) const {
    if (column.family == kOther || column.telling == nullptr) return false;
    const auto [first_seen, second_seen] = seen_[column.family];
    const std::optional<bool> given = given_[column.family];
    if (is_doubtful(column) && !given.value_or(second_seen)) column.refuse_as_ambiguous();
    if (column.fits[0] != column.fits[1]) return column.fits[1];
    if (given || first_seen != second_seen) return given.value_or(second_seen);
    // Semicolons go with a decimal comma, and every other separator with a point.
    const bool has_comma = column.telling->text.find(',') != std::string_view::npos;
    if (column.family == kTimes || has_comma != (separator_ == ';')) column.refuse_as_ambiguous();
    return has_comma;
  }

 private:
  bool is_doubtful(const Survey& column) const {
    return column.family == kNumbers && !column.fits[0] && separator_ == ',' &&
           column.could_be_lists();
  }

  char separator_;
  std::array<std::array<bool, 2>, 2> seen_{};
  std::array<std::optional<bool>, 2> given_;
};

}  // namespace

void refuse_line(uint64_t line, const std::string& reason) {
  throw std::runtime_error(fmt::format("line {}: {}", line, reason));
}

std::vector<TypedColumn> read_columns(std::span<const TextColumn> columns,
                                      const modules::SourceDeclaration& source, char separator,
                                      Arena& arena) {
  for (const auto& [name, type] : source.tables[0].columns) {
    if (std::ranges::count(columns, name, &TextColumn::name) == 0)
      throw std::runtime_error("it has no column `" + name + "`");
  }
  std::vector<Survey> surveys;
  surveys.reserve(columns.size());
  for (const TextColumn& column : columns) surveys.emplace_back(column, source);
  const Habits habits(surveys, source, separator);
  std::vector<TypedColumn> typed;
  typed.reserve(columns.size());
  for (Survey& survey : surveys) typed.push_back(survey.read(habits.is_second_way(survey), arena));
  return typed;
}

TypedColumn as_records(std::span<const TypedColumn> columns, size_t count, TypePool& types,
                       Arena& arena) {
  std::vector<Field> fields(columns.size());
  std::vector<Word> values(count);
  const NewRecords records = allocate_records(arena, columns.size(), values);
  for (size_t i = 0; i < columns.size(); ++i) {
    fields[i] = columns[i].field;
    for (size_t row = 0; row < count; ++row) records.field(row, i) = columns[i].values[row];
  }
  return {{"", types.record(std::move(fields))}, std::move(values)};
}

}  // namespace trawl::sources
