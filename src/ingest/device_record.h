#pragma once

#include <memory>

#include "ingest/capture/captured_device.h"
#include "ingest/topology/topology.h"

namespace trawl::ingest {

/// A device as far as Scope::kTopology reads it, which is what other devices may refer to.
struct Sketch {
  DeviceModel model;
  std::vector<Note> notes;
  bool is_whole = false;  ///< Whether the scope left nothing out.
};

std::unique_ptr<Sketch> sketch_device(const CapturedDevice& device);

/// The boxed Device for what was captured, whose outline has `index` in the topology. What was not
/// understood, and whatever makes it a failed device, is added to `notes`. A `whole` sketch, if
/// there is one, saves reading the output again.
Word build_device_record(const CapturedDevice& device, std::unique_ptr<Sketch> whole,
                         const Topology& topology, size_t index, Arena& arena,
                         std::vector<Note>& notes);

}  // namespace trawl::ingest
