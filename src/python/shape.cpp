#include "python/shape.h"

#include <algorithm>

namespace trawl::python {
namespace {

Form form_of(TypeRef type) {
  switch (type->kind) {
    case TypeKind::kError:
    case TypeKind::kNothing: return Form::kNothing;
    case TypeKind::kBool: return Form::kBool;
    case TypeKind::kInteger: return Form::kInteger;
    case TypeKind::kFloat: return Form::kFloat;
    case TypeKind::kDate: return Form::kDate;
    case TypeKind::kTimestamp: return Form::kTimestamp;
    case TypeKind::kDuration: return Form::kDuration;
    case TypeKind::kIpAddress: return Form::kAddress;
    case TypeKind::kIpSubnet: return Form::kSubnet;
    case TypeKind::kSet:
    case TypeKind::kList:
    case TypeKind::kBag: return Form::kList;
    case TypeKind::kRecord: return Form::kRecord;
    case TypeKind::kOneOf: return type->is_enum() ? Form::kEnum : Form::kOneOf;
    default: return Form::kText;
  }
}

/// `around` has the records and OneOfs that this lies within.
Shape unfold(std::string name, TypeRef type, std::vector<TypeRef>& around) {
  Shape shape{std::move(name), form_of(type), type};
  if (std::ranges::count(around, type->is_collection() ? type->element : type) > 0) {
    shape.form = Form::kRecursive;
  } else if (shape.form == Form::kList) {
    const TypeRef item = type->is_collection() ? type->element : scalar_type(TypeKind::kIpSubnet);
    shape.children.push_back(unfold("item", item, around));
  } else if (shape.form == Form::kRecord || shape.form == Form::kOneOf) {
    if (shape.form == Form::kOneOf) shape.children.push_back({"alternative", Form::kEnum, type});
    around.push_back(type);
    for (const Field& field : type->fields) {
      if (field.type != nullptr) shape.children.push_back(unfold(field.name, field.type, around));
    }
    around.pop_back();
  }
  return shape;
}

}  // namespace

size_t Shape::width() const {
  switch (form) {
    case Form::kBool: return 1;
    case Form::kEnum:
    case Form::kDate: return sizeof(int32_t);
    case Form::kInteger:
    case Form::kFloat:
    case Form::kTimestamp:
    case Form::kDuration: return sizeof(int64_t);
    default: return 0;
  }
}

Shape shape_of(TypeRef row_type) {
  std::vector<TypeRef> around;
  return unfold("", row_type, around);
}

}  // namespace trawl::python
