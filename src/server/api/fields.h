#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <string>
#include <vector>

namespace trawl::server {

namespace json = boost::json;

inline constexpr size_t kDeepestJson = 64;

/// An empty text is an empty object. Throws a Rejection for anything but an object.
json::value parse_object(std::string_view text);

/// The JSON of one member of an object that parses.
std::string member_json(const std::string& object, std::string_view name);

std::string to_json(const json::value& value);

/// Reads the members of a JSON object, which must outlive this. Null counts as missing; a member of
/// the wrong type throws a Rejection that names it.
class Fields {
 public:
  /// `object` may be null.
  explicit Fields(const json::object* object, std::string prefix = {})
      : object_(object), prefix_(std::move(prefix)) {}

  const json::value* find(std::string_view name) const;

  std::optional<std::string> text(std::string_view name) const;
  std::string required_text(std::string_view name) const;
  std::vector<std::string> texts(std::string_view name) const;

  /// A string; or a number or Boolean, as one.
  std::optional<std::string> scalar(std::string_view name) const;

  /// The index of a string among `names`, in any case.
  std::optional<size_t> choice(std::string_view name,
                               std::initializer_list<std::string_view> names) const;

  std::optional<bool> flag(std::string_view name) const;
  std::optional<int64_t> integer(std::string_view name, int64_t least, int64_t most) const;
  std::optional<double> number(std::string_view name) const;  ///< Not negative.

  Fields object(std::string_view name) const;

  /// An array of up to `most` objects, or one alone.
  std::vector<Fields> objects(std::string_view name, size_t most) const;

  void refuse_all_but(std::initializer_list<std::string_view> names) const;
  [[noreturn]] void refuse(std::string_view name, std::string_view wanted) const;

 private:
  const json::object* object_;
  std::string prefix_;
};

}  // namespace trawl::server
