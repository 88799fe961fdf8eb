#include "engine/sql/step_inputs.h"

#include "store/overlay.h"

namespace trawl::engine {
namespace {

Word list_of(std::span<const StepInputs::Part> parts, size_t width, Arena& arena) {
  size_t count = 0;
  for (const StepInputs::Part& part : parts) count += part.rows->size();
  const NewWords list = allocate_list(arena, count);
  Word* next = list.parts.data();
  for (const auto& [rows, snapshot] : parts) {
    for (size_t row = 0; row < rows->size(); ++row) {
      const NewWords record = allocate_record(arena, width);
      for (size_t column = 0; column < width; ++column)
        record.parts[column] = column < rows->fields().size() ? rows->at(row, column) : snapshot;
      *next++ = record.word;
    }
  }
  return list.word;
}

}  // namespace

void StepInputs::add(std::string name, TypeRef row_type, std::vector<Part> parts, bool numbered) {
  std::vector<Field> fields;
  fields.reserve(row_type->fields.size() + 1);
  for (const Field& field : row_type->fields) fields.push_back({field.name, field.type, true});
  if (numbered) fields.push_back({"snapshot", scalar_type(TypeKind::kInteger)});
  const auto types = std::make_shared<TypePool>();
  extensions_.push_back({std::move(name), types->list(types->record(std::move(fields))), types});
  parts_.push_back(std::move(parts));
  catalog_ = extended_catalog(extensions_, {});
}

Dataset StepInputs::over(const Dataset& base) const {
  store::Overlay overlay{.catalog = catalog_};
  for (size_t i = 0; i < parts_.size(); ++i) {
    const size_t width = extensions_[i].type->element->fields.size();
    overlay.extensions.emplace_back([parts = parts_[i], width](Arena& arena) {
      return std::vector{list_of(parts, width, arena)};
    });
  }
  return {.view = store::with_overlay(base.view, std::move(overlay)), .catalog = catalog_};
}

}  // namespace trawl::engine
