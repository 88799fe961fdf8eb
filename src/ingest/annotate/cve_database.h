#pragma once

#include <map>
#include <mutex>

#include "ingest/annotate/nvd_feed.h"
#include "ingest/options.h"
#include "ingest/report.h"
#include "value/word.h"

namespace trawl::ingest {

/// The CVEs of Options::cves, and what they mean for devices (docs/snapshots.md).
class CveDatabase {
 public:
  explicit CveDatabase(const Options& options);

  /// The boxed `cveFindings` of a device, which last as long as this. `version` is empty if it is
  /// not known. Safe on any thread.
  Word findings(std::string_view device, std::string_view os, std::string_view version);

  /// The boxed `cveDatabase`.
  Word record();

  /// What could not be matched.
  std::vector<Note> notes() const;

 private:
  /// What holds for all the devices of one OS and version.
  struct Release {
    Word findings = kNull;
    size_t undecided = 0;
    size_t devices = 0;
    std::string first_device;  ///< By name.
  };

  void match(std::string_view os, std::string_view version, Release& release);

  std::string label_;
  std::map<std::string, NvdEntry> entries_;
  /// For each OS, in order of entry.
  std::map<std::string_view, std::vector<std::pair<const NvdEntry*, const AffectedProduct*>>>
      by_os_;
  std::mutex mutex_;  ///< For the rest.
  std::map<std::pair<std::string, std::string>, Release> releases_;
  Arena arena_;
};

}  // namespace trawl::ingest
