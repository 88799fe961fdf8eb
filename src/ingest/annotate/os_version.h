#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trawl::ingest {

/// A release of a network OS, read by its vendor's rules.
class OsVersion {
 public:
  /// `os` is a constant of the enum OS. `text` is as a device or a CPE name gives it.
  static std::optional<OsVersion> parse(std::string_view os, std::string_view text);

  /// Whether it names only a family of releases, as IOS `15.2` and Junos `21.4` do.
  bool is_family() const { return family_; }

  /// Whether `other` is this or a refinement of it.
  bool covers(const OsVersion& other) const;

  /// Unordered for parallel trains of one release, such as IOS `15.2(4)M3` and `15.2(4)S1`.
  std::partial_ordering operator<=>(const OsVersion& other) const;

 private:
  /// A run of digits or of letters. Letters come before numbers, so 1.2a is below 1.2.1.
  struct Part {
    uint64_t number = 0;
    std::string letters;

    friend auto operator<=>(const Part&, const Part&) = default;
  };

  Part part(size_t index) const { return index < parts_.size() ? parts_[index] : Part(); }

  std::vector<Part> parts_;
  std::string train_;
  bool family_ = false;
};

}  // namespace trawl::ingest
