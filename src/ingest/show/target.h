#pragma once

#include "ingest/model/device_model.h"
#include "ingest/show/request.h"
#include "ingest/show/row.h"

namespace trawl::ingest::show {

/// What lasts from one output of a device to the next.
struct DeviceState {
  DeviceModel& model;
  bool has_config = false;
  std::map<std::string, std::string, std::less<>> vrf_by_id = {};
};

/// Where the rows of one output go.
class Target {
 public:
  Target(DeviceState& state, const Request& command, size_t position)
      : device(state), model(state.model), request(command), rank(position) {}

  /// The VRF that a row or else its command names; empty if neither does. Nothing for one that the
  /// system keeps for itself, or that cannot be told, which is reported.
  std::optional<std::string_view> vrf_name(const Row& row) const;

  /// Finds or adds a row's `interface`, and puts it in the row's VRF. Null if there is none, or if
  /// the system keeps it for itself.
  Interface* interface(const Row& row) {
    // Rows of one interface come together.
    const bool in_no_vrf =
        request.vrf.empty() && !row.has("vrf") && !row.has("table") && !row.has("vrf_id");
    return in_no_vrf && row["interface"] == last_name_ ? last_interface_ : place_interface(row);
  }

  /// The same by name, and without the VRF.
  Interface* interface_named(std::string_view name);

  DeviceState& device;
  DeviceModel& model;
  const Request& request;
  size_t rank;  ///< Among the device's outputs; 0 is the most trusted.

 private:
  Interface* place_interface(const Row& row);

  std::string last_name_;
  Interface* last_interface_ = nullptr;
};

/// A Junos table's name taken apart: `blue.inet.0` is the table `inet.0` of the instance `blue`.
struct TableName {
  std::string_view instance;
  std::string_view family;
};

TableName split_table_name(std::string_view table);

/// Sets `to` if there is a value.
template <typename Value>
void update(std::optional<Value>& to, const std::optional<Value>& value) {
  if (value) to = value;
}

template <typename To>
void update(To& to, std::string_view text) {
  if (!text.empty()) to = text;
}

}  // namespace trawl::ingest::show
