#include "ingest/cisco/config_wrapping.h"

#include "base/blanks.h"
#include "ingest/config/words.h"

namespace trawl::ingest::cisco {
namespace {

constexpr size_t kScreenWidth = 80;

bool continues(std::string_view first, std::string_view previous, std::string_view line) {
  const std::string_view text = trim(line);
  if (text.empty()) return false;
  if (text.front() <= '9' && text.find_first_not_of("0123456789,-") == text.npos) {
    return first.find("vlan ") != first.npos;
  }
  if (previous.size() != kScreenWidth || is_blank(line.front()) || line.front() == '!')
    return false;
  return take_token(first) == "description" &&
         !is_one_of(take_token(line), "interface|ip|ipv6|router|vlan|vrf|line|exit|end");
}

}  // namespace

std::optional<std::string> join_wrapped_lines(std::string_view text) {
  std::optional<std::string> joined;
  std::string_view first;
  std::string_view previous;
  size_t lines_owed = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (continues(first, previous, line)) {
      if (!joined) joined.emplace(text.begin(), previous.end());
      *joined += trim(line);
      ++lines_owed;
    } else {
      if (joined) joined->append(lines_owed + 1, '\n').append(line);
      lines_owed = 0;
      first = line;
    }
    previous = line;
  }
  return joined;
}

}  // namespace trawl::ingest::cisco
