#pragma once

#include <optional>
#include <string>
#include <string_view>

/// All that uses libsodium.
namespace trawl::server {

/// Call before any of the rest.
void start_sodium();

std::string random_hex(size_t digits);

/// 40 hex digits of BLAKE2b. It is quick, so alone it hides only what is too random to guess.
std::string digest(std::string_view text, std::string_view key = {});

/// Takes the same time wherever they differ.
bool same_secret(std::string_view a, std::string_view b);

// Argon2id. Each takes 64 MB and some tens of milliseconds.
std::string hash_password(std::string_view password);
bool password_matches(std::string_view password, const std::string& hash);

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

}  // namespace trawl::server
