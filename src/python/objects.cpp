#include "python/objects.h"

#include <datetime.h>
#include <fmt/core.h>
#include <pybind11/pybind11.h>

#include "base/error.h"
#include "base/hash.h"
#include "value/time.h"

namespace trawl::python {
namespace {

namespace py = pybind11;

constexpr size_t kFewestRemembered = 16;
constexpr size_t kMostRemembered = 16'384;
constexpr size_t kLongestRemembered = 128;

py::object owned(PyObject* made) {
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(made);
}

py::object conversion(const char* name) { return py::module_::import("trawl._values").attr(name); }

/// New values have no cycles, yet the collector would walk them again and again as they pile up.
class CollectorPause {
 public:
  CollectorPause() = default;
  CollectorPause(const CollectorPause&) = delete;
  CollectorPause& operator=(const CollectorPause&) = delete;
  ~CollectorPause() {
    if (was_enabled_) PyGC_Enable();
  }

 private:
  bool was_enabled_ = PyGC_Disable() != 0;
};

}  // namespace

py::str text_object(std::string_view text) {
  return owned(PyUnicode_DecodeUTF8(text.begin(), std::ssize(text), "replace"));
}

ObjectMaker::ObjectMaker(const Shape& shape, Addresses addresses) : shape_(&shape) {
  if (PyDateTimeAPI == nullptr) PyDateTime_IMPORT;
  for (const Shape& child : shape.children) children_.emplace_back(child, addresses);
  const bool parses = addresses == Addresses::kAsObjects;
  switch (shape.form) {
    case Form::kDate: blank_ = conversion("FIRST_DATE"); break;
    case Form::kTimestamp: blank_ = conversion("FIRST_TIMESTAMP"); break;
    case Form::kAddress: parser_ = parses ? conversion("address") : py::object(); break;
    case Form::kSubnet: parser_ = parses ? conversion("subnet") : py::object(); break;
    case Form::kRecursive: parser_ = conversion("tree"); break;
    case Form::kEnum: names_.resize(shape.type->fields.size()); break;
    case Form::kOneOf: names_ = {text_object("alternative"), text_object("value")}; break;
    case Form::kRecord:
      blank_ = py::dict();
      for (const Shape& child : shape.children)
        blank_[names_.emplace_back(text_object(child.name))] = py::none();
      break;
    default: break;
  }
}

py::list ObjectMaker::list(const Column& column, size_t first, size_t last) {
  const CollectorPause pause;
  return items(column, first, last);
}

py::list ObjectMaker::items(const Column& column, size_t first, size_t last) {
  py::list values(last - first);
  for (size_t i = first; i < last; ++i)
    PyList_SET_ITEM(values.ptr(), i - first, make(column, i).release().ptr());
  return values;
}

py::object ObjectMaker::make(const Column& column, size_t index) {
  if (column.is_null(index)) return py::none();
  switch (shape_->form) {
    case Form::kNothing: return py::none();
    case Form::kBool: return py::bool_(column.value<uint8_t>(index) != 0);
    case Form::kInteger: return owned(PyLong_FromLongLong(column.value<int64_t>(index)));
    case Form::kFloat: return py::float_(column.value<double>(index));
    case Form::kDate: return time(column.value<int32_t>(index) * kSecondsPerDay);
    case Form::kTimestamp:
    case Form::kDuration: return time(column.value<int64_t>(index));
    case Form::kEnum: {
      const auto which = column.value<int32_t>(index);
      if (!names_[which]) names_[which] = text_object(shape_->type->fields[which].name);
      return names_[which];
    }
    case Form::kList:
      return children_[0].items(column.children[0], column.offsets[index],
                                column.offsets[index + 1]);
    case Form::kRecord: return record(column, index);
    case Form::kOneOf: return alternative(column, index);
    case Form::kRecursive: return parse(column.text(index));  // Mutable, and so never shared.
    default: return from_text(column.text(index));
  }
}

py::object ObjectMaker::from_text(std::string_view text) {
  if (text.size() > kLongestRemembered) return parse(text);
  if (misses_ >= recent_.size() && recent_.size() < kMostRemembered) {
    recent_ = std::vector<Remembered>(std::max(kFewestRemembered, recent_.size() * 4));
    misses_ = 0;
  }
  Remembered& slot = recent_[hash_bytes(text) & (recent_.size() - 1)];
  if (!slot.value || slot.text != text) {
    ++misses_;
    slot.value = parse(text);
    slot.text = text;
  }
  return slot.value;
}

py::object ObjectMaker::parse(std::string_view text) const {
  py::object plain = text_object(text);
  return parser_ ? owned(PyObject_CallOneArg(parser_.ptr(), plain.ptr())) : std::move(plain);
}

py::object ObjectMaker::time(int64_t seconds) const {
  const auto days =
      static_cast<int>(std::clamp<int64_t>(seconds / kSecondsPerDay, INT32_MIN / 2, INT32_MAX / 2));
  try {
    py::object span = owned(PyDelta_FromDSU(days, static_cast<int>(seconds % kSecondsPerDay), 0));
    return blank_ ? blank_ + span : std::move(span);
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_OverflowError)) throw;
    throw Error(Error::Kind::kRun,
                fmt::format("`{}` has a {} beyond the range of Python's datetime module; select "
                            "its `toString`",
                            shape_->name, to_string(shape_->type)));
  }
}

py::object ObjectMaker::record(const Column& column, size_t index) {
  py::object fields = owned(PyDict_Copy(blank_.ptr()));
  for (size_t i = 0; i < children_.size(); ++i) {
    const py::object value = children_[i].make(column.children[i], index);
    if (PyDict_SetItem(fields.ptr(), names_[i].ptr(), value.ptr()) != 0)
      throw py::error_already_set();
  }
  return fields;
}

py::object ObjectMaker::alternative(const Column& column, size_t index) {
  py::dict fields;
  fields[names_[0]] = children_[0].make(column.children[0], index);
  fields[names_[1]] = py::none();
  for (size_t i = 1; i < children_.size(); ++i) {
    if (!column.children[i].is_null(index))
      fields[names_[1]] = children_[i].make(column.children[i], index);
  }
  return fields;
}

}  // namespace trawl::python
