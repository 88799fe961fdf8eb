#include "engine/sets/sets_read.h"

#include <algorithm>

#include "plan/walk.h"

namespace trawl::engine {
namespace {

using plan::Expr;
using plan::Op;

/// Empty for a type that is no set's.
std::string_view set_of(TypeRef record) {
  return record->name == "Device"            ? "devices"
         : record->name == "NetworkEndpoint" ? "endpoints"
                                             : "";
}

bool is_mutable(const Field& field) {
  return field.name == "tagNames" || field.name == "attributes" ||
         field.name.starts_with("location");
}

/// Whether a node may look at every part of its operands, rather than just pass them on.
bool looks_into_operands(const Expr& expr) {
  if (expr.is(Op::kBuiltin))
    return !expr.calls("isPresent") && !expr.calls("length") && !expr.calls("isEmpty");
  if (expr.is(Op::kConvert)) return !same_layout(expr.args[0]->type, expr.type);
  return expr.is(Op::kGroup) || expr.is(Op::kSortKey) || (expr.is(Op::kSelect) && expr.index != 0);
}

class Finder {
 public:
  SetsRead run(const plan::Plan& plan) && {
    read_whole(plan.main->type);
    for (const plan::Body& body : plan::bodies(plan)) {
      plan::for_each_node<const Expr>(*body.expr, [&](const Expr& expr) { visit(expr); });
    }
    return std::move(read_);
  }

 private:
  void visit(const Expr& expr) {
    read_.metadata |= expr.calls("metadata");
    if (expr.is(Op::kField)) {
      const TypeRef owner = expr.args[0]->type;
      const Field& field = owner->fields[expr.index];
      if (owner->name == "NetworkExtensions") add(field.name);
      if (is_mutable(field)) add(set_of(owner));
    } else if (looks_into_operands(expr)) {
      for (const Expr* operand : expr.args) read_whole(operand->type);
    }
  }

  void read_whole(TypeRef type) {
    if (type == nullptr) return;
    if (!type->name.empty()) {
      // No other type of the data model has one of these within it.
      read_.all |= type->name == "Network" || type->name == "NetworkExtensions";
      add(set_of(type));
    } else if (type->element != nullptr) {
      read_whole(type->element);
    } else if (!type->fields.empty() && std::ranges::count(seen_, type) == 0) {
      seen_.push_back(type);
      for (const Field& field : type->fields) read_whole(field.type);
    }
  }

  void add(std::string_view name) {
    if (!name.empty() && std::ranges::count(read_.names, name) == 0) read_.names.emplace_back(name);
  }

  SetsRead read_;
  std::vector<TypeRef> seen_;
};

}  // namespace

bool SetsRead::has(std::string_view name) const {
  return all || std::ranges::count(names, name) > 0;
}

SetsRead find_sets_read(const plan::Plan& plan) { return Finder().run(plan); }

}  // namespace trawl::engine
