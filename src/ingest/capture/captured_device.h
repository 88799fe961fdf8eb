#pragma once

#include "ingest/capture/capture.h"

namespace trawl::ingest {

/// All that was captured of one device: what its record is built from.
struct CapturedDevice {
  std::string name;
  std::string hostname;  ///< Empty if it is not known.
  std::string_view os;   ///< A constant of the enum OS.
  std::vector<Capture> captures;
  /// The index of the capture that is its configuration, or else of the failed attempt at one.
  std::optional<size_t> config;
};

/// Whether a capture is Linux's /etc/network/interfaces, which goes with an frr.conf.
bool is_interfaces_file(const Capture& capture);

/// Chooses the configuration among a device's captures, and detects the OS unless `os` is given.
/// Adds to `notes` if there are configurations to choose from.
CapturedDevice assemble_device(std::string name, std::vector<Capture> captures, std::string_view os,
                               std::vector<Note>& notes);

}  // namespace trawl::ingest
