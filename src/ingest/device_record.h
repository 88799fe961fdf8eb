#pragma once

#include <optional>

#include "ingest/capture/captured_device.h"
#include "ingest/model/device_model.h"
#include "ingest/model/scope.h"

namespace trawl::ingest {

/// What a device's captures say, as far as a scope reads them.
struct DeviceFacts {
  struct Failure {
    Constant stage;  ///< An alternative of DeviceSnapshotInfo.result,
    Constant error;  ///< and what that carries.
    std::string reason;
  };

  DeviceModel model;
  std::vector<Note> notes;  ///< What was not understood.
  std::optional<Failure> failure;
};

DeviceFacts read_device(const CapturedDevice& device, Scope scope);

/// The boxed Device for what was captured, and read with Scope::kEverything. The notes of the
/// facts, and whatever makes it a failed device, are added to `notes`.
Word build_device_record(const CapturedDevice& device, DeviceFacts facts, Arena& arena,
                         std::vector<Note>& notes);

}  // namespace trawl::ingest
