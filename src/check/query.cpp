#include "check/query.h"

#include <fmt/core.h>

#include <algorithm>

#include "check/body_checker.h"
#include "check/query_arguments.h"
#include "check/type_rules.h"

namespace trawl::check {
namespace {

using syntax::Annotation;

/// What a file's annotations say.
struct Marks {
  const Definition* function = nullptr;  ///< The one marked `@query`.
  const Annotation* primary_key = nullptr;
};

void read_primary_key(const Annotation& key, bool on_the_query, Marks& marks,
                      const Reporter& reporter) {
  if (!on_the_query) {
    reporter.report({Code::kBadAnnotation, key.place,
                     "`@primaryKey` belongs on the main expression or the `@query` function"});
  } else if (marks.primary_key != nullptr) {
    reporter.report({Code::kBadAnnotation, key.place, "a query has one `@primaryKey` at most"});
  } else {
    marks.primary_key = &key;
  }
}

Marks read_annotations(const Module& root, const Reporter& reporter) {
  Marks marks;
  for (const syntax::Declaration& declaration : root.tree.declarations) {
    const bool is_query = std::ranges::count(declaration.annotations, Annotation::Kind::kQuery,
                                             &Annotation::kind) > 0;
    for (const Annotation& annotation : declaration.annotations) {
      if (annotation.kind == Annotation::Kind::kPrimaryKey) {
        read_primary_key(annotation, is_query, marks, reporter);
      } else if (marks.function != nullptr || root.tree.main != nullptr) {
        reporter.report({Code::kSeveralQueries, annotation.place,
                         "a file has one query: a main expression or one `@query` function"});
      } else {
        marks.function = root.find_own(declaration.name.text);
      }
    }
  }
  for (const Annotation& annotation : root.tree.main_annotations) {
    if (annotation.kind == Annotation::Kind::kPrimaryKey) {
      read_primary_key(annotation, true, marks, reporter);
    } else {
      reporter.report({Code::kBadAnnotation, annotation.place, "`@query` belongs on a declaration",
                       "as in `@query run(name: String) = ...;`"});
    }
  }
  return marks;
}

/// A query that uses each declaration of a library, for the analyses to go through.
Expr* sample_query(Program& program, const Module& library) {
  std::vector<Field> fields;
  std::vector<Expr*> uses;
  for (const syntax::Declaration& declaration : library.tree.declarations) {
    const Definition& definition = *library.find_own(declaration.name.text);
    if (const auto arguments = make_up_arguments(program, definition)) {
      uses.push_back(program.call(definition, *arguments, declaration.name.place));
      fields.push_back({std::string(definition.name()), uses.back()->type});
    }
  }
  plan::Plan& plan = program.plan;
  Expr* row = plan.make({Op::kRecord, plan.types.record(std::move(fields)), {}, std::move(uses)});
  return plan.make({Op::kList, plan.types.list(row->type), {}, {row}});
}

Expr* lower_main(Program& program, const Module& root, const Definition* function,
                 const Options& options) {
  if (function != nullptr) {
    const Place place = function->syntax->name.place;
    const auto arguments = read_query_arguments(program, function, place, options);
    return arguments ? program.call(*function, *arguments, place) : program.build.error(place);
  }
  if (const syntax::Node* main = root.tree.main) {
    const Place start{main->place.file, main->place.first_token, main->place.first_token};
    read_query_arguments(program, nullptr, start, options);
    return BodyChecker(program, root, nullptr, program.reporter).check(*main);
  }
  if (options.lint) return sample_query(program, root);
  program.reporter.report({Code::kNoQuery, Place{}, "this file has no query to run",
                           "end it with an expression, or mark a function `@query`"});
  return program.build.error({});
}

/// The part of the query that says what its rows are.
Place place_of_rows(const Expr& main) {
  if (main.op == Op::kLimit) return place_of_rows(*main.args[0]);
  return main.op == Op::kComprehension ? main.args.back()->args[0]->place : main.place;
}

/// Null unless the query is a table.
TypeRef row_type(const Expr& main, const Reporter& reporter) {
  const TypeRef row = main.type->is_collection() ? main.type->element : nullptr;
  if (is_error(main.type) || (row != nullptr && is_error(row))) return nullptr;
  if (row != nullptr && (row->is(TypeKind::kRecord) || row->is(TypeKind::kNothing))) return row;
  reporter.report(
      {Code::kNotATable, place_of_rows(main),
       fmt::format("a query must give a List or Bag of records, not {}", describe(main.type)),
       row != nullptr ? "make each row a record: `{value: ...}`"
                      : "to see one value, write `[{value: ...}]`"});
  return nullptr;
}

plan::PrimaryKey resolve_primary_key(const Annotation& written, TypeRef row,
                                     const Reporter& reporter) {
  plan::PrimaryKey key{.place = written.place};
  std::vector<bool> used(row->fields.size());
  for (const syntax::Name& name : written.columns) {
    const auto column = row->find(name.text);
    if (!column) {
      reporter.report({.code = Code::kBadPrimaryKey,
                       .place = name.place,
                       .message = fmt::format("the result has no column `{}`", name.text),
                       .suggestion = nearest_field(row, name.text)});
    } else if (used[*column]) {
      reporter.report(
          {Code::kBadPrimaryKey, name.place, fmt::format("the key names `{}` twice", name.text)});
    } else {
      used[*column] = true;
      key.columns.push_back(*column);
    }
  }
  return key;
}

}  // namespace

void lower_query(Program& program, const Module& root, const Options& options) {
  const Marks marks = read_annotations(root, program.reporter);
  plan::Plan& plan = program.plan;
  plan.main = lower_main(program, root, marks.function, options);
  program.depth.measure(*plan.main);
  const TypeRef row = row_type(*plan.main, program.reporter);
  if (row != nullptr && marks.primary_key != nullptr) {
    plan.primary_key = resolve_primary_key(*marks.primary_key, row, program.reporter);
  }
}

}  // namespace trawl::check
