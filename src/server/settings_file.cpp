#include <fmt/core.h>
#include <toml++/toml.h>

#include "base/decode_text.h"
#include "base/file_system.h"
#include "server/settings.h"

namespace trawl::server {
namespace {

constexpr size_t kLargestFile = size_t{1} << 20;

[[noreturn]] void refuse_at(const std::string& path, const toml::source_region& place,
                            std::string_view reason) {
  throw Error(Error::Kind::kUsage,
              fmt::format("{}:{}:{}: {}", path, place.begin.line, place.begin.column, reason));
}

/// As it would be written after `--set NAME=`.
std::string text_of(const toml::node& node, std::string_view name) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return fmt::format("{}", flag->get());
  if (const auto* integer = node.as_integer()) return fmt::format("{}", integer->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  throw Error(Error::Kind::kUsage,
              fmt::format("`{}` cannot be an array, a date or a time of day", name));
}

void apply_table(Settings& settings, const std::string& path, const toml::table& table,
                 const std::string& prefix) {
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    if (const toml::table* inner = node.as_table()) {
      apply_table(settings, path, *inner, name + '.');
      continue;
    }
    try {
      apply_setting(settings, {name, text_of(node, name), path.substr(0, path.rfind('/') + 1)});
    } catch (const Error& error) {
      refuse_at(path, key.source(), error.what());
    }
  }
}

}  // namespace

void apply_settings_file(Settings& settings, const std::string& path) {
  std::string bytes = local_files().open(path).read_rest(kLargestFile + 1);
  if (bytes.size() > kLargestFile) throw Error(Error::Kind::kUsage, path + " is larger than 1 MB");
  try {
    apply_table(settings, path, toml::parse(decode_text(std::move(bytes))), "");
  } catch (const toml::parse_error& error) {
    refuse_at(path, error.source(), error.description());
  }
}

}  // namespace trawl::server
