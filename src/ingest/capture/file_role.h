#pragma once

#include <string>
#include <string_view>

namespace trawl::ingest {

/// What a file's path says about it.
struct FileRole {
  enum class Kind : uint8_t {
    kNotDeviceData,  ///< `README.md`, `router.db`
    kOfFolder,       ///< `r1/show_version.txt`, `r1/running-config`, `r1/r1.cfg`
    kOfPrefix,       ///< `r1_show_version.txt`
    kUnknown,        ///< `r1.cfg`, `session.log`: only its content can tell.
  };

  Kind kind = Kind::kUnknown;
  std::string command;  ///< Whose output it is, if the name says.
  /// What the path calls its device: the folder's name, the prefix or else the stem. Empty for a
  /// file that belongs to the top folder.
  std::string label;
  /// The folders above that, without the `configs` and `show` that part one device's files.
  std::string site;
  bool suggests_config = false;  ///< By its extension, or by lying in `configs`.
  std::string_view reason;       ///< For kNotDeviceData.
};

FileRole file_role(std::string_view path);

/// The role of a file whose name says nothing but what its device may be called.
FileRole unknown_role(std::string_view path);

/// A folder such as `r1/2024-05-01` or `r1/flash` is a part of the one above it.
std::string_view device_folder(std::string_view folder);

/// A file's name without an extension such as `.cfg`. Other dots stay, as in `r1.example.net`.
std::string_view stem_of(std::string_view path);

}  // namespace trawl::ingest
