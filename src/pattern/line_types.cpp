#include "pattern/line_types.h"

#include <fmt/core.h>

#include <algorithm>

namespace trawl::pattern {
namespace {

const Term* find_name(const Term& term) {
  if (term.form == Term::kNamed) return &term;
  for (const Term& part : term.parts) {
    if (const Term* named = find_name(part)) return named;
  }
  return nullptr;
}

bool has_kind(const Term& term) {
  return term.form == Term::kToken ||
         (term.form != Term::kNot && std::ranges::any_of(term.parts, has_kind));
}

bool is_repetition(const Term& term) {
  return term.form == Term::kStar || term.form == Term::kPlus;
}

bool has_value(const Term& term) {
  if (term.form == Term::kChoice) return std::ranges::any_of(term.parts, has_value);
  return term.form != Term::kEmpty && term.form != Term::kEof && term.form != Term::kNot;
}

/// The only part that contains a kind; otherwise null.
Term* only_part_with_kind(Term& term) {
  if (std::ranges::count_if(term.parts, has_kind) != 1) return nullptr;
  return &*std::ranges::find_if(term.parts, has_kind);
}

/// Finds the mistakes that do not depend on what is yielded.
void check_forms(const Term& term) {
  for (const Term& part : term.parts) check_forms(part);
  if (term.form == Term::kNot) {
    if (const Term* named = find_name(term)) {
      throw SyntaxError{"nothing under `!` is captured, so it cannot have a name", named->offset};
    }
  }
  if ((term.form == Term::kNamed || is_repetition(term)) && !has_value(term.parts[0])) {
    throw SyntaxError{fmt::format("this has no value, so it cannot be {}",
                                  term.form == Term::kNamed ? "named" : "repeated"),
                      term.parts[0].offset};
  }
}

/// A value's type, which is null if there is no value.
struct Shape {
  TypeRef type = nullptr;
  bool nullable = false;
};

class Typer {
 public:
  explicit Typer(TypePool& types) : types_(types) {}

  void add_fields(Term& term, FieldList& fields) {
    const Term* named = find_name(term);
    if (named == nullptr) return;
    if (term.form == Term::kNamed) {
      const Shape shape = value(term.parts[0]);
      fields.add({.name = term.text, .type = shape.type, .nullable = shape.nullable}, term.offset);
    } else if (term.form == Term::kChoice) {
      const TypeRef left = record(term.parts[0]);
      add_sides(term, left, record(term.parts[1]), fields);
    } else if (is_repetition(term)) {
      throw SyntaxError{fmt::format("`{}` is repeated, so the repetition needs a name too, as in "
                                    "`items:(...)*`",
                                    named->text),
                        named->offset};
    } else {
      for (Term& part : term.parts) add_fields(part, fields);
    }
  }

  TypeRef record(Term& term) {
    FieldList fields;
    add_fields(term, fields);
    return yield_record(term, std::move(fields));
  }

  Shape value(Term& term) {
    if (!has_value(term)) return {};
    term.yield = Term::kOwn;
    if (is_repetition(term)) return {list_of(value(term.parts[0]))};
    if (find_name(term) != nullptr) return {record(term)};
    if (term.form == Term::kToken) return {scalar_type(term.kind->type)};
    if (term.form == Term::kChoice) return choice_value(term);
    if (Term* part = only_part_with_kind(term)) return value(*part);
    term.yield = Term::kTokens;
    return {scalar_type(TypeKind::kString)};
  }

 private:
  TypeRef list_of(const Shape& element) {
    Type& list = types_.blank() = *types_.list(element.type);
    list.nullable_elements = element.nullable;
    return &list;
  }

  /// For two shapes of one type: may be null wherever either may.
  Shape either(const Shape& a, const Shape& b) {
    Shape both{a.type, a.nullable || b.nullable};
    if (a.type->is(TypeKind::kList)) {
      both.type = list_of(either({a.type->element, a.type->nullable_elements},
                                 {b.type->element, b.type->nullable_elements}));
    } else if (a.type->is(TypeKind::kRecord)) {
      std::vector<Field> sides = a.type->fields;
      for (size_t i = 0; i < sides.size(); ++i) {
        sides[i].type = either({sides[i].type}, {b.type->fields[i].type}).type;
      }
      both.type = types_.record(std::move(sides));
    }
    return both;
  }

  TypeRef yield_record(Term& term, FieldList fields) {
    term.yield = Term::kRecord;
    term.fields = fields.size();
    return std::move(fields).record(types_);
  }

  static void add_sides(Term& choice, TypeRef left, TypeRef right, FieldList& fields) {
    choice.adds_sides = true;
    fields.add({.name = "left", .type = left, .nullable = true}, choice.offset);
    fields.add({.name = "right", .type = right, .nullable = true}, choice.offset);
  }

  Shape choice_value(Term& choice) {
    const Shape left = value(choice.parts[0]);
    const Shape right = value(choice.parts[1]);
    if (left.type == nullptr) return {right.type, true};
    if (right.type == nullptr) return {left.type, true};
    if (identical(left.type, right.type)) return either(left, right);
    FieldList fields;
    add_sides(choice, left.type, right.type, fields);
    return {yield_record(choice, std::move(fields))};
  }

  TypePool& types_;
};

}  // namespace

void FieldList::add(Field field, size_t offset) {
  if (!names_.insert(field.name).second) {
    const bool side = field.name == "left" || field.name == "right";
    throw SyntaxError{fmt::format("the field `{}` is captured twice{}", field.name,
                                  side ? "; name a choice, as in `x:(a | b)`, to keep its "
                                         "`left` and `right` apart"
                                       : ""),
                      offset};
  }
  fields_.push_back(std::move(field));
}

void type_block_line(Term& line, FieldList& fields, TypePool& types) {
  check_forms(line);
  const size_t before = fields.size();
  Typer(types).add_fields(line, fields);
  line.yield = Term::kRecord;
  line.fields = fields.size() - before;
}

TypeRef type_lone_line(Term& line, TypePool& types) {
  check_forms(line);
  Term* braces = find_name(line) == nullptr ? only_part_with_kind(line) : nullptr;
  const Term* term = braces != nullptr ? only_part_with_kind(*braces) : nullptr;
  const bool bare = term != nullptr && (term->form == Term::kToken || is_repetition(*term));
  return bare ? Typer(types).value(line).type : Typer(types).record(line);
}

}  // namespace trawl::pattern
