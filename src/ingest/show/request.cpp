#include "ingest/show/request.h"

#include <algorithm>
#include <vector>

#include "base/blanks.h"
#include "ingest/capture/command.h"
#include "ingest/show/shapes.h"
#include "ingest/show/values.h"

namespace trawl::ingest::show {
namespace {

Request::Pipe kind_of_pipe(std::string_view pipe) {
  const std::string_view verb = take_token(pipe);
  if (is_among(verb, "json* no-m* nomore no")) return Request::Pipe::kWhole;
  if (is_among(verb, "d di dis*") && is_among(trim(pipe), "j*")) return Request::Pipe::kWhole;
  if (is_among(verb, "b be beg* find")) return Request::Pipe::kCut;
  return is_among(verb, "i in inc* e ex exc* grep egrep m mat* sec*") ? Request::Pipe::kSifted
                                                                      : Request::Pipe::kOther;
}

Request::Pipe kind_of_pipes(std::string_view pipes) {
  Request::Pipe kind = Request::Pipe::kWhole;
  // After a filter, `|` belongs to its regex.
  while (!pipes.empty() && kind == Request::Pipe::kWhole) {
    const std::string_view pipe = pipes.substr(1, pipes.find('|', 1) - 1);
    kind = kind_of_pipe(pipe);
    pipes.remove_prefix(pipe.size() + 1);
  }
  return kind;
}

std::string without_separators(std::string_view name) {
  std::string plain = lower_case(name);
  std::ranges::replace_if(plain, [](char c) { return c == '_' || c == '-'; }, ' ');
  return plain;
}

/// Takes the longest run of words that names a VRF of the model, or else one word.
std::string take_vrf(std::string_view& rest, const DeviceModel& model) {
  rest = trim_start(rest);
  const std::string typed = without_separators(rest) + ' ';
  std::string_view best;
  for (const auto& [name, vrf] : model.vrfs) {
    const bool better = name.size() > best.size() || rest.starts_with(name);
    if (better && typed.starts_with(without_separators(name) + ' ')) best = name;
  }
  if (best.empty()) return std::string(take_token(rest));
  rest.remove_prefix(best.size());
  return std::string(best);
}

/// Whether a word narrows a command, of which `before` has been read.
bool is_argument(std::string_view word, std::string_view before) {
  if (fits(before, "ip? ipv6? route ipv4? ipv6? unicast?") &&
      is_among(word, "protocol bgp conn* direct eigrp isis local ospf* rip stat* longer* exact")) {
    return true;
  }
  return std::ranges::any_of(word, is_digit) &&
         !is_among(word, "ipv4 ipv6 vpnv4 vpnv6 l2vpn ospf3 ospfv3 ospf6");
}

}  // namespace

std::optional<Request> parse_request(std::string_view command, const DeviceModel& model) {
  std::string unquoted(command);
  std::erase_if(unquoted, [](char c) { return c == '\'' || c == '"'; });
  std::string_view rest = std::string_view(unquoted).substr(0, unquoted.find('|'));
  Request request{.pipe = kind_of_pipes(std::string_view(unquoted).substr(rest.size()))};
  std::string kept;
  for (std::string_view word; !(word = take_token(rest)).empty();) {
    std::string_view ahead = rest;
    const std::string_view next = take_token(ahead);
    const std::string before = words_after_verb(kept).value_or("");
    // In `show ip vrf` and `show route instance`, the word is what is shown.
    const bool names_vrf = (is_among(word, "vrf") && !fits(before, "ip?")) ||
                           (is_among(word, "instance") && !fits(before, "route"));
    if (names_vrf && (is_among(next, "all") || next == "*")) {
      request.all_vrfs = true;
      rest = ahead;
    } else if (names_vrf) {
      request.vrf = take_vrf(rest, model);
    } else if (is_argument(word, before) ||
               (request.arguments == 0 && fits(before, "route table"))) {
      ++request.arguments;
    } else if (!is_among(word, "json")) {
      request.v6 |= is_among(word, "ipv6");
      kept.append(word) += ' ';
    }
  }
  std::optional<std::string> words = words_after_verb(kept);
  if (!words) return std::nullopt;
  request.words = std::move(*words);
  return request;
}

}  // namespace trawl::ingest::show
