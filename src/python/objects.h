#pragma once

#include <pybind11/pytypes.h>

#include "python/column.h"

namespace trawl::python {

/// Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
pybind11::str text_object(std::string_view text);

/// Makes Python's values of the columns of one shape. Everything here needs the GIL.
class ObjectMaker {
 public:
  enum class Addresses : uint8_t { kAsObjects, kAsText };

  ObjectMaker(const Shape& shape, Addresses addresses);

  /// The values from `first` up to `last`. Throws an Error of kind kRun for a time that Python
  /// cannot hold.
  pybind11::list list(const Column& column, size_t first, size_t last);

 private:
  struct Remembered {
    std::string text;
    pybind11::object value;
  };

  pybind11::list items(const Column& column, size_t first, size_t last);
  pybind11::object make(const Column& column, size_t index);
  pybind11::object from_text(std::string_view text);
  pybind11::object parse(std::string_view text) const;
  pybind11::object time(int64_t seconds) const;
  pybind11::object record(const Column& column, size_t index);
  pybind11::object alternative(const Column& column, size_t index);

  const Shape* shape_;
  std::vector<ObjectMaker> children_;
  std::vector<pybind11::object> names_;  ///< Of fields or alternatives.
  pybind11::object blank_;               ///< A record with its keys, or the time that 0 stands for.
  pybind11::object parser_;              ///< Of texts that stand for something else.
  std::vector<Remembered> recent_;       ///< By the hash of the text. Networks repeat themselves.
  size_t misses_ = 0;
};

}  // namespace trawl::python
