# Only LLVM's core: its analyses and transforms would more than double the start-up time.
dxkiln_library(passes PRECOMPILED ir USES support dxil ir LINKS LLVMCore LLVMAsmParser LLVMBitReader)
