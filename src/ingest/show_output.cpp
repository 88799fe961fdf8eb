#include "ingest/show_output.h"

namespace trawl::ingest {

void read_show_output(const CapturedDevice& /*device*/, Scope /*scope*/, DeviceModel& /*model*/,
                      std::vector<Note>& /*notes*/) {}

}  // namespace trawl::ingest
