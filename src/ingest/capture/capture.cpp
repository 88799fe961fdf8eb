#include "ingest/capture/capture.h"

#include <algorithm>

#include "base/blanks.h"
#include "base/decode_text.h"
#include "ingest/capture/command.h"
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
  size_t odd = 0;
  for (size_t i = 0; i < sample.size(); ++i) {
    const auto byte = static_cast<unsigned char>(sample[i]);
    if (byte >= ' ' && byte < 0x80) continue;
    const bool control = byte < ' ' && kUsualControls.find(sample[i]) == kUsualControls.npos;
    if (control || std::string_view(sample).substr(i).starts_with(kReplacementCharacter)) ++odd;
  }
  return odd * 10 > std::min(bytes.size(), kSampleBytes);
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
      if (std::optional<std::string> text = read_text()) split(*text);
    } catch (const Error& error) {
      note(Note::Kind::kWarning, error.what());
      if (role_.command.empty() || command_type(role_.command) == kConfigCommand) {
        add(kConfigCommand, {}).failure = BackupFailure{"IO_ERROR", "the backup cannot be read"};
      }
    }
    return std::move(result_);
  }

 private:
  std::optional<std::string> read_text() {
    std::string bytes = tree_.read(file_, kSampleBytes);
    if (is_binary(bytes)) {
      note(Note::Kind::kSkipped, "binary, or UTF-16 without a byte-order mark");
      return std::nullopt;
    }
    if (file_.size > kLargestFile) throw Error(Error::Kind::kInput, "larger than 512 MB");
    if (bytes.size() == kSampleBytes) bytes = tree_.read(file_, kLargestFile);
    std::string text = remove_terminal_residue(decode_text(std::move(bytes)));
    if (const size_t bad = text.find(kReplacementCharacter); bad != text.npos) {
      note(Note::Kind::kWarning, "bytes that are not UTF-8 were replaced; save the file as UTF-8",
           1 + std::count(text.data(), text.data() + bad, '\n'));
    }
    return text;
  }

  void split(std::string_view text) {
    const std::vector<LogSection> sections = split_at_prompts(text);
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
    } else if (role_.suggests_config || tree_.is_one_file || looks_like_config(whole.output) ||
               backup_failure(whole.output)) {
      add(kConfigCommand, whole);
    } else {
      const std::string_view stem = stem_of(file_.path);
      std::string command = "show " + std::string(stem);
      std::ranges::replace(command, '_', ' ');
      const std::string_view type = command_type(command);
      whole.command = stem;
      add(type == kConfigCommand ? kCustomCommand : type, whole);
      result_.recognised = false;
    }
  }

  Capture& add(std::string_view type, const LogSection& section) {
    const bool config = type == kConfigCommand || shows_startup_config(section.command);
    return result_.captures.emplace_back(
        Capture{.type = type,
                .command = decode_text(std::string(section.command)),
                .text = config ? std::string(section.output) : with_plain_spaces(section.output),
                .host = std::string(section.host),
                .file = label_,
                .first_line = section.first_line,
                .failure = config ? backup_failure(section.output) : std::nullopt});
  }

  void note(Note::Kind kind, std::string reason, uint64_t line = 0) {
    result_.notes.push_back({label_, line, kind, std::move(reason)});
  }

  const SourceTree& tree_;
  const SourceFile& file_;
  const FileRole& role_;
  std::string label_;
  FileCaptures result_;
};

}  // namespace

bool Capture::is_good_config() const { return type == kConfigCommand && !failure; }

FileCaptures read_captures(const SourceTree& tree, const SourceFile& file, const FileRole& role) {
  return FileReader(tree, file, role).read();
}

}  // namespace trawl::ingest
