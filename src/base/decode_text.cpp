#include "base/decode_text.h"

#include <unicode/ucnv.h>

#include "base/error.h"
#include "base/vectorize.h"

namespace trawl {
namespace {

/// ICU counts in 32 bits, and a byte may become three.
constexpr size_t kMostBytes = size_t{512} << 20;

}  // namespace

TRAWL_VECTORIZE bool is_ascii(std::string_view bytes) noexcept {
  unsigned char bits = 0;
  for (const char byte : bytes) bits |= byte;
  return bits < 0x80;
}

std::string decode_text(std::string bytes) {
  if (is_ascii(bytes)) return bytes;
  if (bytes.size() > kMostBytes) {
    throw Error(Error::Kind::kInput, "a text that is not ASCII cannot be longer than 512 MB");
  }
  const auto size = static_cast<int32_t>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  int32_t mark = 0;
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  std::string text(bytes.size() * 3, '\0');
  text.resize(ucnv_convert("UTF-8", encoding != nullptr ? encoding : "UTF-8", text.data(), size * 3,
                           bytes.data() + mark, size - mark, &status));
  if (U_FAILURE(status)) throw Error(Error::Kind::kInput, "the text's encoding is not supported");
  text.shrink_to_fit();
  return text;
}

}  // namespace trawl
