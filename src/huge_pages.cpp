// Asks the kernel for huge pages behind large allocations: ours, and the targets and textures of llvmpipe, which uses
// posix_memalign. Faulting them in 4 KB at a time is otherwise a fifth of a single picture's cost.

// Sanitizers bring their own allocators.
#ifndef TESSERA_SANITIZED

#include <malloc.h>
#include <sys/mman.h>

#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <new>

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

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" int posix_memalign(void** block, size_t alignment, size_t size) noexcept {
  *block = advised(memalign(size >= 2 * huge_page ? huge_page : alignment, size), size);
  return *block != nullptr ? 0 : ENOMEM;
}

void* operator new(size_t size) {
  void* block = advised(std::malloc(size), size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*size*/) noexcept { std::free(block); }

#endif
