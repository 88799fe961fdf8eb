#include "server/http/message.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/blanks.h"
#include "base/decode_text.h"
#include "base/letter_case.h"
#include "base/number_text.h"
#include "value/text_form.h"

namespace trawl::server::http {
namespace {

/// 0 if the range does not cover the type; otherwise more for a narrower one.
int closeness(std::string_view range, std::string_view type) {
  if (equal_ignoring_case(range, type)) return 3;
  if (range == "*/*") return 1;
  const size_t start = type.find('/') + 1;
  return range.size() == start + 1 && range.ends_with("/*") &&
                 equal_ignoring_case(range.substr(0, start), type.substr(0, start))
             ? 2
             : 0;
}

/// The quality of the narrowest range that covers the type, and how narrow that is.
std::pair<double, int> liking(std::string_view accept, std::string_view type) {
  std::pair<double, int> best;
  while (!accept.empty()) {
    const std::string_view entry = take_until(accept, ',');
    const int close = closeness(trim(entry.substr(0, entry.find(';'))), type);
    if (close > best.second)
      best = {parse_decimal(header_parameter(entry, "q")).value_or(1), close};
  }
  return best;
}

std::string_view part_name(std::string_view headers) {
  while (!headers.empty()) {
    std::string_view line = take_line(headers);
    if (equal_ignoring_case(take_until(line, ':'), "Content-Disposition")) {
      return header_parameter(line, "name");
    }
  }
  return {};
}

}  // namespace

std::string_view Request::header(std::string_view name) const {
  for (const auto& [key, value] : headers) {
    if (equal_ignoring_case(key, name)) return value;
  }
  return {};
}

std::string Request::parameter(std::string_view name) const {
  std::string_view rest = target;
  take_until(rest, '?');
  while (!rest.empty()) {
    std::string_view pair = take_until(rest, '&');
    if (take_until(pair, '=') != name) continue;
    std::string value(pair);
    std::ranges::replace(value, '+', ' ');
    return percent_decoded(value);
  }
  return {};
}

Response error_response(const Request& request, int status, std::string_view message,
                        std::string_view members) {
  const auto quoted = [](std::string_view text) {
    return json_string(decode_text(std::string(text)));
  };
  return {.status = status,
          .body = fmt::format(R"({{"httpMethod":{},"apiUrl":{},"message":{}{}}})",
                              quoted(request.method), quoted(request.path()), quoted(message),
                              members)};
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (const char* at = text.begin(); at != text.end(); ++at) {
    unsigned char byte = 0;
    const bool escaped = *at == '%' && text.end() - at > 2 &&
                         std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3;
    bytes += escaped ? static_cast<char>(byte) : *at;
    if (escaped) at += 2;
  }
  return decode_text(std::move(bytes));
}

std::string_view header_parameter(std::string_view header, std::string_view name) {
  take_until(header, ';');
  while (!header.empty()) {
    std::string_view value = trim(take_until(header, ';'));
    if (!equal_ignoring_case(take_until(value, '='), name)) continue;
    const bool quoted = value.size() > 1 && value.starts_with('"') && value.ends_with('"');
    return quoted ? value.substr(1, value.size() - 2) : value;
  }
  return {};
}

std::optional<std::string_view> negotiate(std::string_view accept,
                                          std::span<const std::string_view> offered) {
  if (accept.empty()) return offered.front();
  const std::string_view best =
      std::ranges::max(offered, {}, [&](std::string_view type) { return liking(accept, type); });
  return liking(accept, best).first > 0 ? std::optional(best) : std::nullopt;
}

std::optional<std::string_view> form_part(std::string_view body, std::string_view boundary,
                                          std::string_view name) {
  constexpr std::string_view kBlankLine = "\r\n\r\n";
  const std::string delimiter = fmt::format("\r\n--{}", boundary);
  // The first needs no line end before it.
  size_t start = body.find(std::string_view(delimiter).substr(2));
  while (start != body.npos) {
    const size_t end = body.find(delimiter, start + 1);
    const std::string_view part = body.substr(start, end - start);
    const size_t blank = part.find(kBlankLine);
    if (end != body.npos && blank != part.npos && part_name(part.substr(0, blank)) == name) {
      return part.substr(blank + kBlankLine.size());
    }
    start = end;
  }
  return std::nullopt;
}

}  // namespace trawl::server::http
