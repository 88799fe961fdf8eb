#pragma once

#include <span>
#include <string>
#include <vector>

#include "ingest/capture/file_role.h"
#include "ingest/report.h"

namespace trawl::ingest {

/// What one file holds of one device. Only a terminal log can have several parts.
struct FilePart {
  size_t file = 0;  ///< Within the source tree.
  const FileRole* role = nullptr;
  std::string label;     ///< What messages call the file.
  std::string host;      ///< The Capture::host that it is made of; empty if it is the whole file.
  std::string hostname;  ///< From its configuration, or else from its prompts.
  bool has_config = false;
  bool is_log = false;          ///< Whether it has prompts.
  bool recognised = true;       ///< See FileCaptures.
  bool is_show_output = false;  ///< The same.
};

struct DeviceFiles {
  std::string name;
  std::vector<const FilePart*> parts;
};

struct Grouping {
  std::vector<DeviceFiles> devices;  ///< No two have the same name.
  std::vector<Note> notes;
};

/// Decides which parts are of one device, and what each device is called (docs/snapshots.md).
/// `top_name` is for a device in the top folder that has no host name.
Grouping group_into_devices(std::span<const FilePart> parts, std::string_view top_name);

}  // namespace trawl::ingest
