# Only the preprocessor and the diagnostic printer are taken from Clang's libraries.
foreach(name Frontend Edit Lex Basic)
  find_library(CLANG_${name} libclang${name}.a HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
  list(APPEND clang_libraries ${CLANG_${name}})
endforeach()
dxkiln_library(hlsl PRECOMPILED clang USES support dxil ir
               LINKS ${clang_libraries} LLVMCore LLVMFrontendOpenMP LLVMTargetParser)
