// Asks the kernel for huge pages behind large allocations: ours, the decoders', and the targets and textures of
// llvmpipe. Faulting them in 4 KB at a time is otherwise a fifth of a single picture's cost.

// Sanitizers bring their own allocators.
#ifndef TESSERA_SANITIZED

#include <malloc.h>
#include <sys/mman.h>

#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstdlib>

namespace {

constexpr size_t huge_page = size_t{2} << 20;

void* advised(void* block, size_t size) {
  if (block != nullptr && size >= huge_page) {
    const auto start = std::bit_cast<uintptr_t>(block);
    madvise(std::bit_cast<void*>(start / 4096 * 4096), size + start % 4096, MADV_HUGEPAGE);
  }
  return block;
}

}  // namespace

// The C library's own names are reserved ones.
// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, readability-identifier-naming)
extern "C" void* __libc_malloc(size_t size);

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" void* malloc(size_t size) noexcept { return advised(__libc_malloc(size), size); }

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int posix_memalign(void** block, size_t alignment, size_t size) noexcept {
  *block = advised(memalign(size >= 2 * huge_page ? huge_page : alignment, size), size);
  return *block != nullptr ? 0 : ENOMEM;
}

#endif
