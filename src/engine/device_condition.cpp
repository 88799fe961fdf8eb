#include "engine/device_condition.h"

#include "engine/collect.h"
#include "engine/condition.h"

namespace trawl::engine {

DeviceCondition::DeviceCondition(const std::string& condition,
                                 std::shared_ptr<const Catalog> catalog)
    : query_(compile_condition("foreach device in network.devices select {picked: if ", condition,
                               " == true then 1 else 0}", std::move(catalog))) {}

std::vector<bool> DeviceCondition::test(const View& view, const exec::RunOptions& run) const {
  const output::Table rows = collect_rows(query_, view, run);
  std::vector<bool> picked(rows.size());
  for (size_t i = 0; i < picked.size(); ++i) picked[i] = rows.at(i, 0) == 1;
  return picked;
}

}  // namespace trawl::engine
