#include "builtins/signature.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "base/error.h"

namespace trawl::builtins {
namespace {

class SignatureParser {
 public:
  explicit SignatureParser(const Builtin& builtin)
      : rest_(builtin.signature.substr(builtin.name().size())) {}

  Signature parse() {
    Signature signature;
    require("(");
    do {
      signature.parameters.push_back(parameter());
    } while (take(", "));
    require(") -> ");
    signature.result = type();
    expect(rest_.empty(), "nothing after a signature's result");
    return signature;
  }

 private:
  Parameter parameter() {
    Parameter result{.name = label(), .type = type()};
    result.key_function = take(" -> ");
    if (result.key_function) result.type = type();
    return result;
  }

  TypePattern type() {
    TypePattern result;
    if (take("{")) {
      result.name = "{}";
      while (!take("}")) {
        const std::string_view field = label();
        result.parts.push_back(type());
        result.parts.back().field = field;
        take(", ");
      }
    } else if (take("Set<IpAddress>")) {
      result.name = "Set<IpAddress>";
    } else {
      result.name = word();
      if (take("<")) {
        result.parts.push_back(type());
        require(">");
      }
    }
    result.nullable = take("?");
    return result;
  }

  std::string_view label() {
    const std::string_view name = word();
    require(": ");
    return name;
  }

  std::string_view word() {
    const std::string_view name = rest_.substr(0, rest_.find_first_of(" ,:?<>)}"));
    expect(!name.empty(), "a name in a signature");
    rest_.remove_prefix(name.size());
    return name;
  }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  void require(std::string_view text) { expect(take(text), "a well-formed signature"); }

  std::string_view rest_;
};

}  // namespace

const Signature& signature_of(const Builtin& builtin) {
  static std::mutex mutex;
  static std::unordered_map<const Builtin*, Signature> parsed;
  const std::scoped_lock lock(mutex);
  const auto [entry, added] = parsed.try_emplace(&builtin);
  if (added) entry->second = SignatureParser(builtin).parse();
  return entry->second;
}

}  // namespace trawl::builtins
