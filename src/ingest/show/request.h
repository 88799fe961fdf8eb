#pragma once

#include <optional>
#include <string>

#include "ingest/model/device_model.h"

namespace trawl::ingest::show {

/// A show command, taken apart.
struct Request {
  enum class Pipe : uint8_t {
    kWhole,   ///< None, or such as `| json` and `| no-more`.
    kCut,     ///< `| begin`: a run of lines is kept.
    kSifted,  ///< `| include`: any line may be missing.
    kOther,   ///< Such as `| xml` and `| count`.
  };

  /// What follows the verb, in lower case and with hyphens as spaces, without the VRF and without
  /// arguments such as an interface or an address.
  std::string words;
  std::string vrf;  ///< Empty for none or all.
  bool all_vrfs = false;
  bool v6 = false;
  size_t arguments = 0;
  Pipe pipe = Pipe::kWhole;
};

/// Nothing for a command that shows nothing. A VRF's name is looked up in `model`, since a file's
/// name does not tell an underscore from a space.
std::optional<Request> parse_request(std::string_view command, const DeviceModel& model);

}  // namespace trawl::ingest::show
