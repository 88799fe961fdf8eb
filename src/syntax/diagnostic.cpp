#include "syntax/diagnostic.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace trawl::syntax {

std::string code_text(Code code) {
  constexpr std::string_view kLetters = "SNTQLWR";
  return fmt::format("{}{:03}", kLetters[static_cast<size_t>(topic_of(code))],
                     static_cast<int>(code) % 100);
}

void Diagnostics::report(Diagnostic diagnostic) {
  const auto same = [&](const Diagnostic& other) {
    return other.code == diagnostic.code && other.span == diagnostic.span &&
           (other.code != Code::kBadArgument || other.message == diagnostic.message);
  };
  if (std::ranges::any_of(all_, same)) return;
  if (!diagnostic.is_error()) {
    if (all_.size() - errors_ < kMostWarnings) all_.push_back(std::move(diagnostic));
    return;
  }
  if (errors_ == kMostErrors) {
    refuse({Code::kTooManyErrors, diagnostic.span,
            fmt::format("stopped after {} errors", kMostErrors)});
  }
  ++errors_;
  all_.push_back(std::move(diagnostic));
}

void Diagnostics::refuse(Diagnostic diagnostic) {
  ++errors_;
  all_.push_back(std::move(diagnostic));
  throw Refusal{};
}

std::vector<Diagnostic> Diagnostics::take() {
  std::ranges::sort(all_, {}, [](const Diagnostic& diagnostic) {
    return std::tuple(diagnostic.code == Code::kTooManyErrors, diagnostic.span.file,
                      diagnostic.span.begin, diagnostic.span.end,
                      std::string_view(diagnostic.message));
  });
  return std::move(all_);
}

}  // namespace trawl::syntax
