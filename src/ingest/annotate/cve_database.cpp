#include "ingest/annotate/cve_database.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/plural.h"
#include "ingest/annotate/cve_matching.h"
#include "ingest/capture/os_detection.h"
#include "ingest/record_builder.h"
#include "value/time.h"

namespace trawl::ingest {
namespace {

constexpr std::string_view kNvdPage = "https://nvd.nist.gov/vuln/detail/";
constexpr std::string_view kCisaPage =
    "https://www.cisa.gov/known-exploited-vulnerabilities-catalog?field_cve=";

std::optional<double> base_score(const NvdEntry& entry) {
  return entry.score_v4 ? entry.score_v4 : entry.score_v3 ? entry.score_v3 : entry.score_v2;
}

std::string_view severity_of(const NvdEntry& entry) {
  const double score = base_score(entry).value_or(0);
  // Version 2 of CVSS has no band above HIGH.
  if (score >= 9 && (entry.score_v3 || entry.score_v4)) return "CRITICAL";
  return score >= 7 ? "HIGH" : score >= 4 ? "MEDIUM" : score > 0 ? "LOW" : "NONE";
}

Word score_word(std::optional<double> score) { return score ? make_float(*score) : kNull; }

/// What an entry says of one vendor's products.
struct Products {
  std::set<std::string_view> systems;
  std::set<std::string_view> hardware;
};

Word criteria_of(std::string_view vendor, const Products& products, Arena& arena) {
  return RecordBuilder("CveProductCriteria", arena)
      .set_constant("vendor", vendor)
      .set_each("osCriteria", products.systems,
                [&](std::string_view os) {
                  return RecordBuilder("CveOsCriteria", arena).set_constant("os", os).build();
                })
      .set_each("hardwareCriteria", products.hardware,
                [&](std::string_view name) {
                  return RecordBuilder("CveHardwareCriteria", arena).set_text("name", name).build();
                })
      .build();
}

Word vendor_info_of(const NvdEntry& entry, std::string_view vendor, Word criteria, Arena& arena) {
  const std::optional<Date> day = parse_date(entry.published.substr(0, entry.published.find('T')));
  return RecordBuilder("VendorCveInfo", arena)
      .set_constant("vendor", vendor)
      .set("publicationDate", day ? day->days : kNull)
      .set_text("url", std::string(kNvdPage) + entry.id)
      .set_constant("severity", severity_of(entry))
      .set("hasKnownExploit", entry.exploited ? 1 : kNull)
      .set("baseScore", score_word(base_score(entry)))
      .set("baseScoreV2", score_word(entry.score_v2))
      .set("baseScoreV3", score_word(entry.score_v3))
      .set("baseScoreV4", score_word(entry.score_v4))
      .set_known_text("description", entry.description)
      .set_list("criteria", std::array{criteria})
      .build();
}

Word cve_of(const NvdEntry& entry, Arena& arena) {
  std::map<std::string_view, Products> by_vendor;
  for (const AffectedProduct& product : entry.products) {
    for (const std::string_view os : systems_of(product)) {
      Products& products = by_vendor[vendor_of(os)];
      products.systems.insert(os);
      products.hardware.insert(product.hardware.begin(), product.hardware.end());
    }
  }
  std::vector<Word> criteria;
  std::vector<Word> infos;
  for (const auto& [vendor, products] : by_vendor) {
    criteria.push_back(criteria_of(vendor, products, arena));
    infos.push_back(vendor_info_of(entry, vendor, criteria.back(), arena));
  }
  RecordBuilder cve("Cve", arena);
  if (base_score(entry)) cve.set_constant("severity", severity_of(entry));
  if (entry.exploited) {
    RecordBuilder listing("CisaExploitationEntry", arena);
    cve.set("cisaKevEntry", listing.set_text("url", std::string(kCisaPage) + entry.id).build());
  }
  return cve.set_text("cveId", entry.id)
      .set_known_text("description", entry.description)
      .set_texts("weaknesses", entry.weaknesses)
      .set_list("criteria", criteria)
      .set_list("vendorInfos", infos)
      .build();
}

}  // namespace

CveDatabase::CveDatabase(const Options& options) : label_(options.cves.front()) {
  for (const std::string& path : options.cves) {
    for (NvdEntry& entry : read_nvd_feed(path, options.files->read(path))) {
      NvdEntry& slot = entries_[entry.id];
      slot = std::move(entry);
    }
  }
  for (const auto& [id, entry] : entries_) {
    for (const AffectedProduct& product : entry.products) {
      for (const std::string_view os : systems_of(product))
        by_os_[os].emplace_back(&entry, &product);
    }
  }
}

Word CveDatabase::findings(std::string_view device, std::string_view os, std::string_view version) {
  const std::scoped_lock lock(mutex_);
  const auto found = releases_.try_emplace({std::string(os), std::string(version)}).first;
  Release& release = found->second;
  if (release.devices++ == 0) match(found->first.first, version, release);
  if (release.devices == 1 || device < release.first_device) release.first_device = device;
  return release.findings;
}

void CveDatabase::match(std::string_view os, std::string_view version, Release& release) {
  std::map<std::string_view, Affected> answers;
  for (const auto& [entry, product] : by_os_[os]) {
    Affected& answer = answers[entry->id];
    if (answer != Affected::kYes) answer = std::max(answer, match_version(*product, os, version));
  }
  std::erase_if(answers, [](const auto& each) { return each.second == Affected::kNo; });
  const NewWords list = allocate_list(arena_, answers.size());
  auto next = list.parts.begin();
  for (const auto& [id, answer] : answers) {
    RecordBuilder finding("CveFinding", arena_);
    answer == Affected::kYes ? void(finding.set_constant("basis", "PLATFORM"))
                             : void(++release.undecided);
    *next++ = finding.set_text("cveId", id).set("isVulnerable", 1).build();
  }
  release.findings = list.word;
}

Word CveDatabase::record() {
  return RecordBuilder("CveDatabase", arena_)
      .set_each("cves", entries_, [&](const auto& each) { return cve_of(each.second, arena_); })
      .build();
}

std::vector<Note> CveDatabase::notes() const {
  std::vector<Note> notes;
  for (const auto& [key, release] : releases_) {
    const auto& [os, version] = key;
    std::string devices = release.first_device;
    if (release.devices > 1) devices += fmt::format(" and {} more", release.devices - 1);
    if (!has_cpe_name(os)) {
      notes.push_back(
          {.file = label_,
           .reason = fmt::format("no CVE can be matched to the OS {} of {}", os, devices)});
    } else if (release.undecided > 0) {
      notes.push_back({.file = label_,
                       .reason = fmt::format(
                           "cannot compare {} {} of {} with {}, so none of those is ruled out", os,
                           version.empty() ? "of unknown version" : version, devices,
                           count_of(release.undecided, "CVE"))});
    }
  }
  const auto names_nothing = [](const auto& each) { return each.second.products.empty(); };
  if (const size_t count = std::ranges::count_if(entries_, names_nothing)) {
    notes.push_back(
        {.file = label_,
         .reason = count_of(count, "CVE") + " cannot be matched: no software is named"});
  }
  return notes;
}

}  // namespace trawl::ingest
