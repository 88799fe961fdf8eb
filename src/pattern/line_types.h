#pragma once

#include <set>

#include "pattern/line_syntax.h"

// Decides what each term of a line pattern yields, and so the type of its captures. Each function
// marks the terms, and throws a SyntaxError.

namespace trawl::pattern {

/// The fields of a record of captures, in order.
class FieldList {
 public:
  void add(Field field, size_t offset);
  size_t size() const { return fields_.size(); }
  TypeRef record(TypePool& types) && { return types.record(std::move(fields_)); }

 private:
  std::vector<Field> fields_;
  std::set<std::string> names_;
};

/// For a line of a block pattern: it yields a record, whose fields are added to `fields`.
void type_block_line(Term& line, FieldList& fields, TypePool& types);

/// For a pattern of one line, which may yield a bare value.
TypeRef type_lone_line(Term& line, TypePool& types);

}  // namespace trawl::pattern
