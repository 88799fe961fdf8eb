#include "ingest/topology/links.h"

#include <algorithm>

#include "ingest/capture/command.h"
#include "ingest/model/interface_name.h"

namespace trawl::ingest {
namespace {

/// A name that more devices than this share, such as `Router`, tells nothing.
constexpr size_t kMostNamesakes = 32;

/// In lower case, without the `(serial number)` that NX-OS adds.
std::string plain_name(std::string_view announced) {
  return lower_case(announced.substr(0, announced.find('(')));
}

std::string_view without_domain(std::string_view name) {
  return parse_ip_address(name) ? name : name.substr(0, name.find('.'));
}

class NameIndex {
 public:
  explicit NameIndex(const std::vector<Outline>& devices) {
    for (uint32_t i = 0; i < devices.size(); ++i) {
      const Outline& device = devices[i];
      for (const std::string& name : {lower_case(device.hostname), lower_case(device.name)}) {
        add(whole_, name, i);
        add(shortened_, std::string(without_domain(name)), i);
      }
      if (!device.domain.empty()) add(whole_, lower_case(device.hostname + '.' + device.domain), i);
    }
  }

  /// The devices that an announced name may stand for.
  std::span<const uint32_t> find(std::string_view announced) const {
    std::string name = plain_name(announced);
    const bool has_domain = without_domain(name) != name;
    while (true) {
      if (const auto found = whole_.find(name); found != whole_.end()) return found->second;
      if (without_domain(name) == name) break;
      name.resize(name.rfind('.'));
    }
    // Two names that have different domains are different.
    const auto found = has_domain ? shortened_.end() : shortened_.find(name);
    return found == shortened_.end() ? std::span<const uint32_t>() : found->second;
  }

 private:
  using Index = std::unordered_map<std::string, std::vector<uint32_t>>;

  static void add(Index& index, const std::string& name, uint32_t device) {
    if (name.empty()) return;
    std::vector<uint32_t>& devices = index[name];
    if (devices.empty() || devices.back() != device) devices.push_back(device);
  }

  Index whole_;
  Index shortened_;
};

class CableFinder {
 public:
  explicit CableFinder(const std::vector<Outline>& devices)
      : devices_(devices), names_(devices), cables_(devices.size()) {}

  std::vector<std::vector<Cable>> find() && {
    for (uint32_t i = 0; i < devices_.size(); ++i) {
      for (const Outline::Sighting& sighting : devices_[i].sightings) add(i, sighting);
    }
    for (std::vector<Cable>& cables : cables_) {
      std::ranges::sort(cables);
      cables.erase(std::unique(cables.begin(), cables.end()), cables.end());
    }
    return std::move(cables_);
  }

 private:
  void add(uint32_t near, const Outline::Sighting& sighting) {
    const std::optional<uint32_t> far = far_device(near, sighting);
    if (!far) return;
    // A port may be missing from the far device's files; its name is then taken as announced.
    const std::string* known = devices_[*far].find_port(sighting.port);
    if (known == nullptr && type_from_name(sighting.port).empty()) return;
    const std::string_view parent = parent_name(sighting.port);
    const std::string port(known != nullptr ? *known : parent.empty() ? sighting.port : parent);
    cables_[near].push_back({*far, sighting.local_port, port});
    cables_[*far].push_back({near, port, sighting.local_port});
  }

  /// Of devices with one name, the one that sees this port in turn.
  std::optional<uint32_t> far_device(uint32_t near, const Outline::Sighting& sighting) const {
    const std::span<const uint32_t> namesakes = names_.find(sighting.device);
    if (namesakes.size() == 1) return namesakes.front();
    if (namesakes.size() > kMostNamesakes) return std::nullopt;
    std::optional<uint32_t> chosen;
    for (const uint32_t far : namesakes) {
      if (far == near || !sees(devices_[far], near, sighting)) continue;
      if (chosen) return std::nullopt;
      chosen = far;
    }
    return chosen;
  }

  bool sees(const Outline& far, uint32_t near, const Outline::Sighting& sighting) const {
    const std::string* far_port = far.find_port(sighting.port);
    return far_port != nullptr && std::ranges::any_of(far.sightings, [&](const auto& back) {
             if (back.local_port != *far_port) return false;
             const std::string* port = devices_[near].find_port(back.port);
             return port != nullptr && *port == sighting.local_port &&
                    std::ranges::binary_search(names_.find(back.device), near);
           });
  }

  const std::vector<Outline>& devices_;
  NameIndex names_;
  std::vector<std::vector<Cable>> cables_;
};

}  // namespace

std::vector<std::vector<Cable>> find_cables(const std::vector<Outline>& devices) {
  return CableFinder(devices).find();
}

}  // namespace trawl::ingest
