#include "ingest/capture/capture.h"

#include <algorithm>

#include <utility>
#include "base/blanks.h"
#include "base/decode_text.h"
#include "ingest/capture/command.h"
#include "ingest/capture/output_signs.h"
#include "ingest/capture/terminal_log.h"
#include "ingest/capture/terminal_residue.h"

namespace trawl::ingest {
namespace {

constexpr size_t kLargestFile = size_t{512} << 20;
constexpr size_t kSampleBytes = 4096;
constexpr std::string_view kReplacementCharacter = "\xef\xbf\xbd";

/// Whether more than a tenth of a file's start is neither text nor what terminals send.
bool is_binary(std::string_view bytes) {
  constexpr std::string_view kUsualControls = "\t\n\r\f\b\a\x03\x1b";
  const std::string sample = decode_text(std::string(bytes.substr(0, kSampleBytes)));
  const auto is_unusual = [](char c) { return c != '\n' && static_cast<signed char>(c) < ' '; };
  const size_t most = std::min(bytes.size(), kSampleBytes) / 10;
  if (std::cmp_less_equal(std::ranges::count_if(sample, is_unusual), most)) return false;
  size_t odd = 0;
  for (size_t i = 0; i < sample.size(); ++i) {
    const auto byte = static_cast<unsigned char>(sample[i]);
    if (byte >= ' ' && byte < 0x80) continue;
    const bool control = byte < ' ' && kUsualControls.find(sample[i]) == kUsualControls.npos;
    if (control || std::string_view(sample).substr(i).starts_with(kReplacementCharacter)) ++odd;
  }
  return odd > most;
}

/// Output that was pasted from a page or a mail has no-break spaces between its columns.
std::string with_plain_spaces(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
  std::string plain;
  plain.reserve(text.size());
  for (size_t at = 0; (at = text.find(kNoBreakSpace)) != text.npos;) {
    plain.append(text.substr(0, at)) += ' ';
    text.remove_prefix(at + kNoBreakSpace.size());
  }
  plain += text;
  return plain;
}

bool is_worth_keeping(const LogSection& section) {
  if (is_show_command(section.command)) return true;
  return !section.command.empty() && !is_session_command(section.command) &&
         !trim(section.output).empty();
}

std::string_view type_of(const LogSection& section) {
  if (is_show_command(section.command)) return command_type(section.command);
  // Such as `write terminal` and `more system:running-config`.
  return looks_like_config(section.output) ? kConfigCommand : kCustomCommand;
}

class FileReader {
 public:
  FileReader(const SourceTree& tree, const SourceFile& file, const FileRole& role)
      : tree_(tree), file_(file), role_(role), label_(tree.label(file)) {}

  FileCaptures read() && {
    try {
      if (read_text()) split();
      if (ends_at_pager_) mark_last_as_cut();
    } catch (const Error& error) {
      note(Note::Kind::kWarning, error.what());
      if (role_.command.empty() || command_type(role_.command) == kConfigCommand) {
        add(kConfigCommand, {}).failure = BackupFailure{"IO_ERROR", "the backup cannot be read"};
      }
    }
    return std::move(result_);
  }

 private:
  bool read_text() {
    constexpr size_t kLargestReadAtOnce = size_t{1} << 20;
    const bool at_once = file_.size <= kLargestReadAtOnce;
    text_ = tree_.read(file_, at_once ? kLargestFile : kSampleBytes);
    if (is_binary(text_)) {
      note(Note::Kind::kSkipped, "binary, or UTF-16 without a byte-order mark");
      return false;
    }
    if (file_.size > kLargestFile) throw Error(Error::Kind::kInput, "larger than 512 MB");
    if (!at_once) text_ = tree_.read(file_, kLargestFile);
    was_recoded_ = !is_ascii(text_) || text_.find('\n') == text_.npos;
    if (was_recoded_) text_ = decode_text(std::move(text_));
    ends_at_pager_ = ends_at_pager_prompt(text_);
    text_ = remove_terminal_residue(std::move(text_));
    if (const size_t bad = was_recoded_ ? text_.find(kReplacementCharacter) : text_.npos;
        bad != text_.npos) {
      note(Note::Kind::kWarning, "bytes that are not UTF-8 were replaced; save the file as UTF-8",
           1 + std::count(text_.data(), text_.data() + bad, '\n'));
    }
    return true;
  }

  void split() {
    const std::vector<LogSection> sections = split_at_prompts(text_);
    const LogSection& opening = sections.front();
    if (std::ranges::none_of(sections, is_worth_keeping) || looks_like_config(opening.output)) {
      add_whole(opening);
    }
    for (const LogSection& section : sections) {
      if (is_worth_keeping(section)) add(type_of(section), section);
    }
  }

  /// For a text that no prompt explains.
  void add_whole(LogSection whole) {
    whole.command = role_.command;
    if (!role_.command.empty()) {
      add(command_type(role_.command), whole);
    } else if (tree_.is_one_file || looks_like_config(whole.output) ||
               backup_failure(whole.output) ||
               (role_.suggests_config && command_that_prints(whole.output).empty())) {
      add_configs(whole);
    } else {
      add_unnamed(whole);
    }
  }

  /// Backups that were joined into one file are as good as a log of several devices.
  void add_configs(LogSection whole) {
    const std::vector<std::string_view> configs = split_joined_configs(whole.output);
    if (configs.size() == 1) return void(add(kConfigCommand, whole));
    for (const std::string_view config : configs) {
      whole.output = config;
      add(kConfigCommand, whole).host = configured_hostname(config);
      whole.first_line += std::ranges::count(config, '\n');
    }
  }

  /// For output whose file has a name such as `inventory.txt` or `capture2.txt`.
  void add_unnamed(LogSection whole) {
    const std::string_view stem = stem_of(file_.path);
    std::string spelled = "show " + std::string(stem);
    std::ranges::replace(spelled, '_', ' ');
    const std::string_view printed = command_that_prints(whole.output);
    whole.command = printed.empty() ? stem : printed;
    if (const std::string_view type = command_type(spelled);
        printed.empty() && type != kConfigCommand && type != kCustomCommand) {
      whole.command = spelled;
    }
    add(printed.empty() && whole.command == stem ? kCustomCommand : command_type(whole.command),
        whole);
    result_.recognised = false;
    result_.is_show_output = !printed.empty();
  }

  void mark_last_as_cut() {
    if (result_.captures.empty()) return;
    Capture& last = result_.captures.back();
    last.ends_at_pager = true;
    if (last.type == kConfigCommand) return;
    note(Note::Kind::kWarning, "the output stops at a pager's prompt, so the rest is missing",
         last.first_line + 1 + std::ranges::count(last.text, '\n'));
  }

  Capture& add(std::string_view type, const LogSection& section) {
    const bool config = type == kConfigCommand || shows_startup_config(section.command);
    Capture& added = result_.captures.emplace_back(
        Capture{.type = type,
                .command = decode_text(std::string(section.command)),
                .host = std::string(section.host),
                .file = label_,
                .first_line = section.first_line,
                .failure = config ? backup_failure(section.output) : std::nullopt});
    // A section that is all of the text is the only one.
    const bool is_all = section.output.size() == text_.size();
    std::string text = is_all ? std::move(text_) : std::string(section.output);
    if (!config && was_recoded_) text = with_plain_spaces(text);
    added.text = config ? without_log_messages(std::move(text)) : std::move(text);
    result_.is_verbatim = is_all && added.text.size() == file_.size && !was_recoded_;
    return added;
  }

  void note(Note::Kind kind, std::string reason, uint64_t line = 0) {
    result_.notes.push_back({label_, line, kind, std::move(reason)});
  }

  const SourceTree& tree_;
  const SourceFile& file_;
  const FileRole& role_;
  std::string label_;
  std::string text_;
  bool was_recoded_ = false;  ///< Whether it may differ from the bytes and still be of their size.
  bool ends_at_pager_ = false;
  FileCaptures result_;
};

}  // namespace

bool Capture::is_good_config() const { return type == kConfigCommand && !failure; }

bool opens_as_bare_output(const SourceTree& tree, const SourceFile& file) {
  try {
    const std::string sample = tree.read(file, kSampleBytes);
    if (!is_ascii(sample) || is_binary(sample) || sample.find("name") != sample.npos) return false;
    return split_at_prompts(remove_terminal_residue(sample)).size() == 1;
  } catch (const Error&) {
    return false;
  }
}

std::optional<std::string> read_verbatim(const SourceTree& tree, const SourceFile& file) {
  try {
    std::string text = tree.read(file, kLargestFile);
    if (text.size() == file.size && is_ascii(text)) return text;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): read_captures reports it.
  }
  return std::nullopt;
}

FileCaptures read_captures(const SourceTree& tree, const SourceFile& file, const FileRole& role) {
  return FileReader(tree, file, role).read();
}

}  // namespace trawl::ingest
