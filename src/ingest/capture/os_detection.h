#pragma once

#include <string_view>

namespace trawl::ingest {

inline constexpr std::string_view kUnknownOs = "UNKNOWN";

/// The constant of the enum OS for a device. Either text may be empty.
std::string_view detect_os(std::string_view version_output, std::string_view config);

/// The constant of the enum Vendor that goes with one of OS.
std::string_view vendor_of(std::string_view os);

/// The constant of OS that a user means by `name`, whatever its case and hyphens. Throws an Error
/// of kind kUsage if there is none.
std::string_view os_named(std::string_view name);

}  // namespace trawl::ingest
