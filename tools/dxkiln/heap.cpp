// A typical compile touches about 300 pages of heap, and their faults take a sixth of its time. One huge page is much
// cheaper, for about 2 MB more memory. Where the kernel grants none, nothing is lost.
#include "heap.h"

#include <llvm/Support/Alignment.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/Compiler.h>

#if defined(__GLIBC__) && !LLVM_ADDRESS_SANITIZER_BUILD
#include <malloc.h>
#include <sys/mman.h>

void dxkiln::tool::prepareHeap() {
  constexpr size_t HugePage = 2 << 20, Reserve = 32 << 20;
  // Large blocks come from the heap too, and freed memory stays there.
  mallopt(M_MMAP_THRESHOLD, Reserve);
  mallopt(M_TRIM_THRESHOLD, 2 * Reserve);
  mallopt(M_TOP_PAD, Reserve);

  // This block is larger than the heap so far, which therefore grows by the reserve. malloc writes at its end, which
  // spoils that huge page, so the end is far off.
  char *block = static_cast<char *>(std::malloc(Reserve / 2));
  if (!block)
    return;
  // Shrunk in place, it fills the way to the first huge page, so that all later blocks lie in such pages.
  const size_t gap = llvm::offsetToAlignedAddr(block, llvm::Align(HugePage));
  madvise(block + gap, Reserve, MADV_HUGEPAGE);
  llvm::BuryPointer(std::realloc(block, gap));
}
#else
void dxkiln::tool::prepareHeap() {}
#endif
