#pragma once

#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "value/view.h"

namespace trawl::engine {

/// Hides passwords, keys and SNMP communities in what a query selected. Safe on any thread.
///
/// A query may cut a secret out of its line, so the syntax around it is not enough: this also
/// knows the secrets of the snapshot's configurations by value.
class SecretMask {
 public:
  static constexpr std::string_view kMask = "********";

  /// The view must outlive this. It is first read when there is something to mask.
  explicit SecretMask(const View* view) : view_(view) {}

  /// `column` is the name of the field that holds the text, if any.
  std::string apply(std::string_view text, std::string_view column = {}) const;

 private:
  void learn_secrets() const;
  void learn_beneath(std::string_view heading, TypeRef line_type, Word parent) const;
  void append_line(std::string_view line, std::string_view heading, std::string& out) const;

  const View* view_;
  mutable std::once_flag learned_;
  mutable Arena arena_;
  mutable std::unordered_set<std::string_view> known_;
  /// Lines whose secret only their place gives away, each with that part of itself.
  mutable std::unordered_map<std::string_view, std::string_view> known_lines_;
};

}  // namespace trawl::engine
