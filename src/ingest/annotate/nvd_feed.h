#pragma once

#include <optional>
#include <string>
#include <vector>

namespace trawl::ingest {

/// A CPE match that NVD calls vulnerable. Its texts have no escapes, and are empty for "any".
struct AffectedProduct {
  std::string vendor;
  std::string product;
  std::string version;
  std::string update;  ///< `-` for the release without any.
  std::string from;
  bool from_excluded = false;
  std::string to;
  bool to_excluded = false;
  bool negated = false;
  std::vector<std::string> hardware;  ///< What it must run on.
};

struct NvdEntry {
  std::string id;
  std::string description;
  std::string published;
  std::optional<double> score_v2;
  std::optional<double> score_v3;
  std::optional<double> score_v4;
  bool exploited = false;  ///< By CISA's list.
  std::vector<std::string> weaknesses;
  std::vector<AffectedProduct> products;
};

/// The entries of a file in the JSON of NVD's API 2.0, apart from rejected ones. Throws an Error of
/// kind kInput that names `path`.
std::vector<NvdEntry> read_nvd_feed(const std::string& path, std::string bytes);

}  // namespace trawl::ingest
