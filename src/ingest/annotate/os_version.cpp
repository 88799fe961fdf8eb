#include "ingest/annotate/os_version.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/blanks.h"
#include "base/number_text.h"
#include "ingest/capture/command.h"

namespace trawl::ingest {
namespace {

/// Each regex has two groups: what counts of a version in lower case, and within that its train.
struct Syntax {
  std::string_view os;  ///< Empty for any other.
  RE2 release;
};

const RE2& release_syntax(std::string_view os) {
  constexpr const char* kJunos =
      R"((\d+\.\d+(r|f|x\d+)(?:\d+(?:-?[sd]\d+)?|-?d\d+))(?:\.\d+)?(?:-evo)?)";
  static const std::array<Syntax, 8> kSyntaxes{{
      {"IOS", R"((\d+\.\d+\(\d+[a-z]*\)([a-z]*)(?:\d+[a-z]*\d*)?))"},
      {"IOS_XE", R"((\d+\.\d+\.\d+\.?[a-z]*\d*)())"},
      {"NXOS", R"((\d+\.\d+\(\d+[a-z]*\)(?:([a-z]+)\d+\([\d.]+[a-z]*\))?)(?:\(?[mf]\)?)?)"},
      {"ASA", R"((\d+\.\d+(?:\(\d+(?:\.\d+)?\)\d*|(?:\.\d+)+))())"},
      {"ARISTA_EOS", R"((\d+(?:\.\d+){2,})()[fm]?(?:-\d+\.\w+.*)?)"},
      {"JUNOS", kJunos},
      {"SRX", kJunos},
      {"", R"(v?(\d+(?:\.\d+){2,}(?:-h\d+)?)()(?:[ ,\[].*)?)"},
  }};
  return std::ranges::find(kSyntaxes.begin(), kSyntaxes.end() - 1, os, &Syntax::os)->release;
}

}  // namespace

std::optional<OsVersion> OsVersion::parse(std::string_view os, std::string_view text) {
  static const RE2 kFamily(R"((\d+(?:\.\d+)?)())");
  static const RE2 kTrainFamily(R"((\d+\.\d+(x\d+)))");
  static const RE2 kPart(R"((\d+)|([a-z]+))");
  const std::string lower = lower_case(trim(text));
  OsVersion version;
  std::string counted;
  const auto reads = [&](const RE2& syntax) {
    return RE2::FullMatch(lower, syntax, &counted, &version.train_);
  };
  version.family_ = !reads(release_syntax(os));
  if (version.family_ && !reads(kFamily) && !reads(kTrainFamily)) return std::nullopt;
  re2::StringPiece rest(counted);
  for (std::string digits, letters; RE2::FindAndConsume(&rest, kPart, &digits, &letters);) {
    const std::optional<int64_t> number = digits.empty() ? 0 : parse_integer(digits);
    if (!number) return std::nullopt;
    version.parts_.push_back({static_cast<uint64_t>(*number), letters});
  }
  return version;
}

bool OsVersion::covers(const OsVersion& other) const {
  return std::ranges::mismatch(parts_, other.parts_).in1 == parts_.end();
}

std::partial_ordering OsVersion::operator<=>(const OsVersion& other) const {
  const bool one_release = part(0) == other.part(0) && part(1) == other.part(1);
  const auto has_train = [](const OsVersion& each) {
    return !each.family_ || !each.train_.empty();
  };
  if (one_release && has_train(*this) && has_train(other) && train_ != other.train_) {
    return std::partial_ordering::unordered;
  }
  for (size_t i = 0; i < std::max(parts_.size(), other.parts_.size()); ++i) {
    if (const auto order = part(i) <=> other.part(i); order != 0) return order;
  }
  return std::partial_ordering::equivalent;
}

}  // namespace trawl::ingest
