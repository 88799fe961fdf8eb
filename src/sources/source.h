#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "base/error.h"
#include "value/word.h"

namespace trawl::remote {
class Table;
}

/// Files and databases outside the store (docs/sources.md).
namespace trawl::sources {

/// Its message names the source, and holds no password.
class SourceError : public Error {
 public:
  SourceError(Kind kind, const std::string& source, const std::string& reason)
      : Error(kind, "the source `" + source + "` failed: " + reason) {}
};

/// A source's data at one moment.
struct State {
  /// The same again only if results that were computed from the data still hold.
  std::string version;
  std::optional<std::chrono::system_clock::time_point> expires;
  /// The whole value, which lasts as long as the arena and this function.
  std::function<Word(Arena&)> load;
};

/// What compiling needs to know of a source. It holds none of the data.
class Schema {
 public:
  virtual ~Schema() = default;

  virtual const Type* type() const = 0;

  /// Null unless the source can do some of a query's work.
  virtual const remote::Table* table() const { return nullptr; }

  /// All that a plan relies on, apart from the type.
  virtual std::string version() const { return ""; }

  /// Throws a SourceError, also if the data is known to have another type by now.
  virtual State state() const = 0;
};

/// One extension. Nothing is read before it is opened. Safe on any thread.
struct Source {
  std::string name;
  /// Finds the schema as it is now. Throws a SourceError.
  std::function<std::shared_ptr<const Schema>()> open;
};

// Each throws an Error of kind kUsage for a declaration that is wrong.

/// Those of a TOML file.
std::vector<Source> read_sources(const std::string& path);

/// The one that `NAME=FILE` or `NAME=FILE#PART` declares.
std::vector<Source> source_from_option(std::string_view text);

}  // namespace trawl::sources
