#pragma once

#include <string>
#include <vector>

#include "value/type.h"

namespace trawl::python {

/// How values are laid out in a column, and what they become in Python.
enum class Form : uint8_t {
  kNothing,
  kBool,
  kInteger,
  kFloat,
  kDate,
  kTimestamp,
  kDuration,
  kEnum,
  kText,
  kAddress,    ///< As text.
  kSubnet,     ///< As text.
  kRecursive,  ///< As JSON, since an Arrow type cannot contain itself.
  kList,
  kRecord,
  kOneOf,  ///< A record of the alternative, then a field for each that carries a value.
};

/// A type as a finite tree of columns.
struct Shape {
  std::string name;
  Form form = Form::kNothing;
  TypeRef type = nullptr;
  std::vector<Shape> children;

  bool is_text() const { return form >= Form::kText && form <= Form::kRecursive; }
  bool has_offsets() const { return is_text() || form == Form::kList; }

  /// The bytes of each value, or 0 if they are not all of one size.
  size_t width() const;
};

/// The type must outlive it.
Shape shape_of(TypeRef row_type);

}  // namespace trawl::python
