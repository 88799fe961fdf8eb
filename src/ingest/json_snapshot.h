#pragma once

#include <optional>

#include "ingest/job.h"

namespace trawl::ingest {

inline constexpr std::string_view kDevicesFile = "devices.jsonl";
inline constexpr std::string_view kNetworkFile = "network.json";

/// Reads the two files of a JSON snapshot folder, and finishes the job. Of several mistakes in the
/// devices' lines, the first is the one reported.
void read_json_snapshot(const File& devices, const std::optional<File>& network, Job& job);

}  // namespace trawl::ingest
