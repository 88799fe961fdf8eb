#pragma once

#include "ingest/annotate/nvd_feed.h"
#include "ingest/annotate/os_version.h"

namespace trawl::ingest {

/// In order: of several answers for one CVE, the greatest holds.
enum class Affected { kNo, kCannotTell, kYes };

/// The constants of the enum OS that a CPE product stands for; none if it is another product.
std::vector<std::string_view> systems_of(const AffectedProduct& product);

/// Whether CVEs can be matched to this OS at all.
bool has_cpe_name(std::string_view os);

/// Whether a device is within a product's versions. `version` is the device's, as it gives it, and
/// is empty if it is not known.
Affected match_version(const AffectedProduct& product, std::string_view os,
                       std::string_view version);

}  // namespace trawl::ingest
