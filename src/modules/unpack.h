#pragma once

#include <cstdint>
#include <string_view>

/// All that the program and its modules know of each other.
namespace trawl::modules {

/// Takes the entries of an archive or a revision. Any call may throw.
class EntrySink {
 public:
  /// Returns whether its content is wanted, which then comes through `append`. A size that is not
  /// known is 0.
  virtual bool begin_file(std::string_view path, uint64_t size) = 0;
  virtual void append(std::string_view bytes) = 0;

  /// Returns whether what it holds is wanted.
  virtual bool add_folder(std::string_view path) = 0;

  /// A second name for an earlier file.
  virtual void add_copy(std::string_view path, std::string_view original) = 0;

  virtual void leave_out(std::string_view path, std::string_view reason) = 0;

 protected:
  ~EntrySink() = default;
};

}  // namespace trawl::modules

/// Reads what is at `path`; only git uses `revision`. Throws a std::runtime_error with the reason.
extern "C" [[gnu::visibility("default")]] void trawl_unpack(const char* path, const char* revision,
                                                            trawl::modules::EntrySink& sink);
