#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace trawl {

/// Memory that is handed out by moving a pointer, and freed all at once. For one thread at a time.
///
/// An arena's depth says how long it lives: at depth 0, as long as any value that can refer to it,
/// and each level of loop adds one. See `retain` in value/retain.h.
class Arena {
 public:
  /// So many bytes past the end of any allocation may be read, which lets copies move whole blocks.
  static constexpr size_t kPadding = 64;

  explicit Arena(std::pmr::memory_resource* memory = std::pmr::new_delete_resource(),
                 unsigned depth = 0)
      : memory_(memory), depth_(depth) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  unsigned depth() const { return depth_; }
  std::pmr::memory_resource* memory() const { return memory_; }

  /// While it lives, an arena takes its chunks from another resource. Each of the two must be able
  /// to free what the other gave.
  class DrawingOn {
   public:
    DrawingOn(Arena& arena, std::pmr::memory_resource* memory)
        : arena_(arena), before_(std::exchange(arena.memory_, memory)) {}
    DrawingOn(const DrawingOn&) = delete;
    ~DrawingOn() { arena_.memory_ = before_; }

   private:
    Arena& arena_;
    std::pmr::memory_resource* before_;
  };

  /// Uninitialized room for `count` objects, aligned to 8 bytes.
  template <class T>
  T* allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    const size_t bytes = count < kMostBytes / sizeof(T) ? (count * sizeof(T) + 7) & ~size_t{7}  //
                                                        : kMostBytes;
    if (bytes >= static_cast<size_t>(end_ - next_)) [[unlikely]] {
      grow(bytes);
    }
    mark_usable(next_, bytes + kPadding, true);
    return reinterpret_cast<T*>(std::exchange(next_, next_ + bytes));
  }

  /// The same, but on a cache line, so that vector instructions never straddle two.
  template <class T>
  T* allocate_aligned(size_t count) {
    constexpr size_t kLine = 64;
    if (count < kLine) return allocate<T>(count);
    const auto start = reinterpret_cast<uintptr_t>(allocate<T>(count + kLine / sizeof(T)));
    return reinterpret_cast<T*>((start + kLine - 1) & ~(kLine - 1));
  }

  template <class T, class... Args>
  T* make(Args&&... args) {
    return new (allocate<T>(1)) T{std::forward<Args>(args)...};
  }

  /// Holds a share of `object` until the arena is reset.
  void keep(std::shared_ptr<const void> object) { kept_.push_back(std::move(object)); }

  /// Forgets everything, but keeps the newest chunk to use again.
  void reset();

  /// The same, for a use at another depth.
  void reset(unsigned depth) {
    reset();
    depth_ = depth;
  }

 private:
  struct Chunk;
  static constexpr size_t kMostBytes = size_t{1} << 46;

  /// Lets AddressSanitizer catch a value that outlives its arena's reset.
  static void mark_usable([[maybe_unused]] const char* memory, [[maybe_unused]] size_t bytes,
                          [[maybe_unused]] bool usable) {
#ifdef __SANITIZE_ADDRESS__
    (usable ? __asan_unpoison_memory_region : __asan_poison_memory_region)(memory, bytes);
#endif
  }

  void grow(size_t bytes);
  void release(Chunk* chunk);

  char* next_ = nullptr;
  char* end_ = nullptr;
  Chunk* newest_ = nullptr;
  std::pmr::memory_resource* memory_;
  unsigned depth_;
  std::vector<std::shared_ptr<const void>> kept_;
};

}  // namespace trawl
