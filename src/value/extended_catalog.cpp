#include "value/extended_catalog.h"

#include <algorithm>

namespace trawl {
namespace {

/// Where a type may hold null, which its text leaves out but plans rely on.
void append_nullability(TypeRef type, std::string& out) {
  if (type == nullptr || !type->name.empty()) return;
  out += type->nullable_elements ? '?' : '.';
  append_nullability(type->element, out);
  for (const Field& field : type->fields) {
    out += field.nullable ? '?' : '.';
    append_nullability(field.type, out);
  }
}

class ExtendedCatalog final : public Catalog {
 public:
  ExtendedCatalog(std::vector<Extension> extensions, std::vector<std::string> indexes)
      : extensions_(std::move(extensions)),
        indexes_(std::move(indexes)),
        named_(data_model().named_types().begin(), data_model().named_types().end()) {
    for (const std::string& path : indexes_) version_ += "\nindex " + path;
    if (extensions_.empty()) return;
    Type& holder = replace("NetworkExtensions");
    for (const Extension& extension : extensions_) {
      holder.fields.push_back({extension.name, types_.record({{"value", extension.type}})});
      version_ += '\n' + field_name_text(extension.name) + ": " + to_string(extension.type);
      append_nullability(extension.type, version_);
    }
    holder.sort_fields();
    Type& network = replace("Network");
    network.fields[*network.find("extensions")].type = &holder;
  }

  TypeRef network() const override { return find_type("Network"); }

  TypeRef find_type(std::string_view name) const override {
    const auto own = std::ranges::find(replaced_, name, &Type::name);
    return own != replaced_.end() ? *own : data_model().find_type(name);
  }

  std::span<const TypeRef> named_types() const override { return named_; }
  std::span<const std::string> indexes() const override { return indexes_; }
  std::string_view version() const override { return version_; }

 private:
  /// Puts a copy in the place of one of the data model's types.
  Type& replace(std::string_view name) {
    const TypeRef original = data_model().find_type(name);
    Type& copy = types_.blank() = *original;
    *std::ranges::find(named_, original) = &copy;
    replaced_.push_back(&copy);
    return copy;
  }

  std::vector<Extension> extensions_;
  std::vector<std::string> indexes_;
  TypePool types_;
  std::vector<TypeRef> named_;
  std::vector<TypeRef> replaced_;
  std::string version_;
};

}  // namespace

std::shared_ptr<const Catalog> extended_catalog(std::vector<Extension> extensions,
                                                std::vector<std::string> indexes) {
  return std::make_shared<ExtendedCatalog>(std::move(extensions), std::move(indexes));
}

}  // namespace trawl
