#include "store/body_blocks.h"

#include <zstd.h>

#include <algorithm>
#include <utility>
#include "base/hash.h"

namespace trawl::store {
namespace {

/// Small enough that reading one body does not unpack many others. A larger body is on its own.
constexpr size_t kBlockBytes = size_t{32} << 10;
/// zstd is fastest on input that is in one piece.
constexpr size_t kLargestCopied = size_t{1} << 20;
constexpr int kPlaceBits = 16;
constexpr int kCompressionLevel = 1;

/// Followed by a zstd frame, which holds each body after its 4-byte size.
struct BlockHeader {
  uint64_t checksum = 0;  ///< Of the frame.
  uint64_t frame_bytes = 0;
};

template <auto kCreate, auto kFree>
auto* context_of_thread() {
  using Context = std::remove_pointer_t<decltype(kCreate())>;
  thread_local const std::unique_ptr<Context, decltype(kFree)> context(kCreate(), kFree);
  if (!context) throw std::bad_alloc();
  return context.get();
}

ZSTD_CCtx* packer() { return context_of_thread<ZSTD_createCCtx, ZSTD_freeCCtx>(); }

void unpack(const MappedFile& file, uint64_t offset, std::string& plain) {
  const auto header = load_stored<BlockHeader>(file.bytes(offset, sizeof(BlockHeader)).begin());
  const std::string_view frame = file.bytes(offset + sizeof header, header.frame_bytes);
  file.require_checksum(frame, header.checksum);
  const uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  file.require(size <= kLongestBytes + sizeof(uint32_t), "a compressed block has no valid size");
  plain.resize(size);
  const size_t unpacked = ZSTD_decompressDCtx(context_of_thread<ZSTD_createDCtx, ZSTD_freeDCtx>(),
                                              plain.data(), size, frame.data(), frame.size());
  file.require(unpacked == size, "a compressed block cannot be unpacked");
}

}  // namespace

bool BodyBlockWriter::is_full_for(std::string_view body) const {
  return !plain_.empty() && plain_.size() + large_.size() + body.size() > kBlockBytes;
}

Word BodyBlockWriter::add(std::string_view body) {
  const auto place = static_cast<Word>(plain_.size());
  plain_ += bytes_in_one(static_cast<uint32_t>(body.size()));
  if (body.size() > kLargestCopied) {
    large_ = body;
  } else {
    plain_ += body;
  }
  return place;
}

void BodyBlockWriter::pack(std::string_view bytes, bool is_last) {
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  for (size_t unwritten = 1; is_last ? unwritten > 0 : in.pos < in.size;) {
    const size_t room = ZSTD_compressBound(std::min(in.size, kLargestCopied));
    packed_.resize(std::max(packed_.size(), packed_bytes_ + room));
    ZSTD_outBuffer out{packed_.data(), packed_.size(), packed_bytes_};
    unwritten = ZSTD_compressStream2(packer(), &out, &in, is_last ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(unwritten) != 0) throw std::bad_alloc();
    packed_bytes_ = out.pos;
  }
}

Word BodyBlockWriter::flush(Appender& output) {
  ZSTD_CCtx_reset(packer(), ZSTD_reset_session_only);
  ZSTD_CCtx_setParameter(packer(), ZSTD_c_compressionLevel, kCompressionLevel);
  ZSTD_CCtx_setPledgedSrcSize(packer(), plain_.size() + large_.size());
  packed_bytes_ = sizeof(BlockHeader);
  pack(plain_, large_.empty());
  if (!large_.empty()) pack(std::exchange(large_, {}), true);
  plain_.clear();

  const std::string_view block(packed_.data(), packed_bytes_);
  const std::string_view frame = block.substr(sizeof(BlockHeader));
  bytes_in_one(BlockHeader{hash_bytes(frame), frame.size()})
      .copy(packed_.data(), sizeof(BlockHeader));
  return static_cast<Word>(output.append(block) << kPlaceBits);
}

void load_bodies(const MappedFile& file, std::span<Word> words, Arena& arena) {
  std::string plain;
  Word unpacked = kNull;
  for (Word& word : words) {
    if (word == kNull) continue;
    if (word >> kPlaceBits != unpacked) {
      unpacked = word >> kPlaceBits;
      unpack(file, unpacked, plain);
    }
    const size_t start = (word & ((1 << kPlaceBits) - 1)) + sizeof(uint32_t);
    file.require(start <= plain.size(), "a body lies outside its block");
    const auto size = load_stored<uint32_t>(&plain[start - sizeof(uint32_t)]);
    file.require(size <= plain.size() - start, "a body runs past its block");
    word = make_bytes(arena, std::string_view(plain).substr(start, size));
  }
}

}  // namespace trawl::store
