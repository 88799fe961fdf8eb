#pragma once

/// Marks a function whose loops the compiler should vectorize. It is compiled for several
/// instruction sets, and the loader picks the best that the machine has.
///
/// Such a function must be `noexcept`: GCC assumes that its dispatcher never throws.
#if defined(__clang__) || defined(__SANITIZE_THREAD__)
#define TRAWL_VECTORIZE
#elif defined(__x86_64__)
#define TRAWL_VECTORIZE \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define TRAWL_VECTORIZE
#endif

namespace trawl {

/// Whether a vector holds eight words. Code that spells such vectors out is slower where none does.
inline bool has_wide_vectors() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx512vl") != 0;
#else
  return false;
#endif
}

}  // namespace trawl
