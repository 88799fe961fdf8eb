#include "store/column_tree.h"

#include <vector>

#include "base/error.h"
#include "pattern/config_tree.h"
#include "value/catalog.h"
#include "value/defaults.h"

namespace trawl::store {
namespace {

Role role_of(TypeRef type, const Field* field) {
  if (type == nullptr) return Role::kScalar;
  if (type->is(TypeKind::kRecord)) return Role::kRecord;
  if (type->is_collection()) return Role::kList;
  if (type->is(TypeKind::kOneOf)) return type->is_enum() ? Role::kScalar : Role::kOneOf;
  const bool body = type->is(TypeKind::kString) && field != nullptr &&
                    std::string_view(field->name).starts_with("response");
  return body ? Role::kBody : Role::kScalar;
}

class TreeBuilder {
 public:
  std::vector<ColumnSpec> build() && {
    specs_.reserve(UINT16_MAX);  // References to specs stay valid, and unused pages cost nothing.
    specs_.push_back({.type = data_model().network(), .role = Role::kRecord});
    for (uint16_t id = 0; id < next_id(); ++id) {
      specs_[id].first_child = next_id();
      switch (specs_[id].role) {
        case Role::kRecord:
        case Role::kOneOf: add_members(id); break;
        case Role::kList: add_list_parts(id); break;
        case Role::kBody: mark_bulky(id); break;
        default: break;
      }
    }
    return std::move(specs_);
  }

 private:
  uint16_t next_id() const { return static_cast<uint16_t>(specs_.size()); }

  ColumnSpec& add(uint16_t parent, TypeRef type, const Field* field) {
    expect(specs_.size() < UINT16_MAX, "fewer than 65,535 places in the data model");
    return specs_.emplace_back(ColumnSpec{.type = type,
                                          .field = field,
                                          .parent = parent,
                                          .table = specs_[parent].table,
                                          .nesting = specs_[parent].nesting,
                                          .role = role_of(type, field)});
  }

  void add_members(uint16_t id) {
    const TypeRef type = specs_[id].type;
    for (const Field& field : type->fields) add(id, field.type, &field);
    for (const Field& field : type->hidden) add(id, field.type, &field);
  }

  void add_list_parts(uint16_t id) {
    ColumnSpec& list = specs_[id];
    const ColumnSpec& owner = specs_[list.parent];
    add(id, scalar_type(TypeKind::kInteger), nullptr).role = Role::kOffsets;
    if (is_too_deep(owner)) {
      list.element = list.parent;
      return;
    }
    list.element = next_id();
    ColumnSpec& element = add(id, list.type->element, nullptr);
    element.table = list.element;
    if (element.type == owner.type) ++element.nesting;
  }

  void mark_bulky(uint16_t id) {
    for (; id != specs_[id].table; id = specs_[id].parent) specs_[id].bulky = true;
    specs_[id].bulky = true;
  }

  std::vector<ColumnSpec> specs_;
};

}  // namespace

std::span<const ColumnSpec> column_tree() {
  static const auto* const kTree = new std::vector(TreeBuilder().build());
  return *kTree;
}

bool is_too_deep(const ColumnSpec& element) { return element.nesting >= pattern::kDeepestConfig; }

ColumnId device_column() {
  const ColumnSpec& network = column_tree()[kNetworkColumn];
  return column_tree()[network.first_child + *network.type->find("devices")].element;
}

std::string column_path(ColumnId column) {
  if (column == kNetworkColumn) return {};
  const ColumnSpec& spec = column_tree()[column];
  std::string path = column_path(spec.parent);
  if (spec.field == nullptr) return path += spec.role == Role::kOffsets ? "#offsets" : "[]";
  if (!path.empty()) path += '.';
  return path += spec.field->name;
}

Word fill_of(const ColumnSpec& spec) {
  if (spec.role == Role::kOffsets) return 0;
  if (spec.role == Role::kRecord || spec.role == Role::kList) {
    return spec.field != nullptr && spec.field->nullable ? kNull : kPresent;
  }
  if (spec.field == nullptr || spec.type == nullptr) return kNull;
  return default_value(*spec.field).value_or(kNull);
}

std::string stored_type_text(const ColumnSpec& spec) {
  switch (spec.role) {
    case Role::kBody: return "body";
    case Role::kRecord: return "record";
    case Role::kList: return "list";
    default: break;
  }
  if (!spec.type->is(TypeKind::kOneOf)) return to_string(spec.type);
  std::string text = "oneof";
  for (const Field& alternative : spec.type->fields) (text += ' ') += alternative.name;
  return text;
}

}  // namespace trawl::store
