#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/capture/config_signs.h"
#include "ingest/capture/file_role.h"
#include "ingest/capture/source_tree.h"

namespace trawl::ingest {

/// The output of one command on one device. A config backup is the output of the config command.
struct Capture {
  std::string_view type;    ///< A constant of CommandType.
  std::string command;      ///< As typed, or as the file's name has it. Empty for a plain backup.
  std::string text;         ///< Valid UTF-8, without terminal residue.
  std::string host;         ///< From the prompt, if there was one.
  std::string file;         ///< As messages call it.
  uint32_t first_line = 0;  ///< Of `text` in the file, from 0.
  std::optional<BackupFailure> failure;  ///< For a configuration that is none.
  bool ends_at_pager = false;            ///< Whether the file stops at a prompt for more of it.

  bool is_good_config() const;
};

struct FileCaptures {
  std::vector<Capture> captures;
  bool recognised = true;  ///< If not, its one capture is of use only in a device's own folder.
  bool is_show_output = false;  ///< Whether that capture has the headings of a known command.
  bool is_verbatim = false;     ///< Whether it has one capture, whose text is just its bytes.
  std::vector<Note> notes;
};

/// Reads, decodes and splits one file. One that cannot be read gives a failed configuration or a
/// note, never an exception.
FileCaptures read_captures(const SourceTree& tree, const SourceFile& file, const FileRole& role);

/// Whether a file starts with plain text, and with no sign of a prompt or a configuration.
bool opens_as_bare_output(const SourceTree& tree, const SourceFile& file);

/// The text of a file that was found to be verbatim. Nothing if it has since changed its size.
std::optional<std::string> read_verbatim(const SourceTree& tree, const SourceFile& file);

}  // namespace trawl::ingest
