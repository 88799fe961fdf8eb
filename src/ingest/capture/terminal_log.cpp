#include "ingest/capture/terminal_log.h"

#include <re2/re2.h>

#include <optional>
#include <set>

#include "base/blanks.h"
#include "ingest/capture/command.h"
#include "ingest/capture/config_signs.h"
#include "ingest/capture/text_search.h"

namespace trawl::ingest {
namespace {

/// A line that may be a prompt. Whether it is depends on the rest of the text.
struct Prompt {
  std::string_view host;
  std::string_view command;
  size_t start = 0;
  size_t end = 0;  ///< Where the next line starts.
  uint32_t line = 0;
};

bool has_prompt_mark(std::string_view text) { return contains_any(text, "#>$"); }

/// Reads `r1#`, `r1(config)#`, `RP/0/RP0/CPU0:r1#`, `ops@r1>`, `A:admin@r1#`, `fw1 (root) #`,
/// `asa/pri/act#` and `ops@r1:~$`.
std::optional<Prompt> parse_prompt(std::string_view line) {
  static const RE2 kPrompt(R"((?:\w+(?:/\w+)+:|\*?[AB]:)?(?:[\w.-]+@)?([[:alnum:]][\w.-]*))"
                           R"((?:/[\w-]+)*(?::[\w:~/.-]*)?(?: ?\([^()]*\) ?| )?[#>$](.*))");
  constexpr size_t kLongestPrompt = 100;
  if (line.empty() || is_blank(line[0])) return std::nullopt;
  if (!has_prompt_mark(line.substr(0, kLongestPrompt))) return std::nullopt;
  re2::StringPiece host;
  re2::StringPiece command;
  if (!RE2::FullMatch(line, kPrompt, &host, &command)) return std::nullopt;
  return Prompt{{host.data(), host.size()}, trim({command.data(), command.size()})};
}

/// Reads what `show tech-support` and scripts put above each output. It has no host.
std::optional<Prompt> parse_heading(std::string_view line) {
  if (!line.starts_with('`') && !line.starts_with("---") && !line.starts_with("==="))
    return std::nullopt;
  static const RE2 kHeading(R"((?:`|[-=]{3,} *)(show [^`]*?)(?:`| *[-=]{3,}) *)");
  re2::StringPiece command;
  if (!RE2::FullMatch(line, kHeading, &command)) return std::nullopt;
  return Prompt{{}, {command.data(), command.size()}};
}

bool may_have_heading(std::string_view text) {
  return contains(text, "show ") &&
         (text.find('`') != text.npos || contains(text, "---") || contains(text, "==="));
}

std::vector<Prompt> possible_prompts(std::string_view text) {
  std::vector<Prompt> prompts;
  if (!has_prompt_mark(text) && !may_have_heading(text)) return prompts;
  uint32_t line = 0;
  for (std::string_view rest = text; !rest.empty(); ++line) {
    const size_t start = text.size() - rest.size();
    const std::string_view words = take_line(rest);
    std::optional<Prompt> prompt = parse_heading(words);
    if (!prompt) prompt = parse_prompt(words);
    if (prompt) {
      prompts.push_back({prompt->host, prompt->command, start, text.size() - rest.size(), line});
    }
  }
  return prompts;
}

/// The hosts that were asked to show something. In a text that opens with a configuration it is
/// only that device, so that a banner cannot pass for a session.
std::set<std::string_view> real_hosts(std::string_view text, const std::vector<Prompt>& prompts) {
  std::set<std::string_view> hosts;
  if (prompts.empty()) return hosts;
  const std::string hostname = configured_hostname(text.substr(0, prompts.front().start));
  for (const Prompt& prompt : prompts) {
    if (prompt.host.empty() && !hostname.empty()) continue;
    // A prompt may cut a long name short.
    if (hostname.empty() ? is_show_command(prompt.command) : hostname.starts_with(prompt.host)) {
      hosts.insert(prompt.host);
    }
  }
  return hosts;
}

/// Without the line, such as `{master:0}` or `[edit]`, that some systems print above a prompt.
std::string_view without_prompt_heading(std::string_view output) {
  static const RE2 kHeading(R"(\{(?:master|backup|primary|secondary)[:\w]*\}|\[(?:edit.*|/)\])");
  if (output.size() < 2) return output;
  const size_t last_line = output.rfind('\n', output.size() - 2) + 1;
  const std::string_view line = trim(output.substr(last_line));
  const bool heading =
      (line.starts_with('{') || line.starts_with('[')) && RE2::FullMatch(line, kHeading);
  return heading ? output.substr(0, last_line) : output;
}

}  // namespace

std::vector<LogSection> split_at_prompts(std::string_view text) {
  const std::vector<Prompt> prompts = possible_prompts(text);
  const std::set<std::string_view> hosts = real_hosts(text, prompts);
  std::vector<LogSection> sections(1);
  size_t start = 0;
  for (const Prompt& prompt : prompts) {
    if (!hosts.contains(prompt.host)) continue;
    sections.back().output = without_prompt_heading(text.substr(start, prompt.start - start));
    const std::string_view host = prompt.host.empty() ? sections.back().host : prompt.host;
    sections.push_back({host, prompt.command, {}, prompt.line + 1});
    start = prompt.end;
  }
  sections.back().output = without_prompt_heading(text.substr(start));
  return sections;
}

}  // namespace trawl::ingest
