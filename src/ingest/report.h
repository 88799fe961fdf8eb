#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace trawl::ingest {

/// Something in the input that did not reach the snapshot as it was. Its texts may hold anything
/// that a file's name or content can, control characters included.
struct Note {
  enum class Kind : uint8_t {
    kSkipped,  ///< A file that holds no device's data, such as a hidden or binary one.
    kWarning,  ///< Data that was ignored, renamed or could not be read.
    kFailed,   ///< A device whose `snapshotInfo.result` is a failure.
  };

  std::string file;
  uint64_t line = 0;  ///< From 1; 0 for the whole file.
  Kind kind = Kind::kWarning;
  std::string reason;

  friend auto operator<=>(const Note&, const Note&) = default;
};

/// `file:line: reason`
std::string to_string(const Note& note);

struct Report {
  std::map<std::string, uint64_t> devices_by_os;
  std::vector<Note> notes;  ///< In order of file and line.
};

}  // namespace trawl::ingest
