# Finds LLVM, and sets the compiler and linker options that every target shares.

option(DXKILN_STATIC "Link the program fully statically, which halves its start-up time" OFF)

find_package(LLVM 22.1 REQUIRED CONFIG QUIET)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
include_directories(${PROJECT_SOURCE_DIR}/src)

# LLVM's package names shared libraries that we never call, and Clang's asks for libLLVM.so. Loading those would take
# longer than most compiles, so the archives are named here.
find_library(DXKILN_ZLIB libz.a REQUIRED)
find_library(DXKILN_ZSTD libzstd.a REQUIRED)
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "LLVMDemangle;${DXKILN_ZLIB};${DXKILN_ZSTD}")

function(dxkiln_import_clang_library name)
  add_library(${name} STATIC IMPORTED)
  set_target_properties(${name} PROPERTIES
    IMPORTED_LOCATION ${LLVM_LIBRARY_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX}
    INTERFACE_LINK_LIBRARIES "${ARGN}")
endfunction()
dxkiln_import_clang_library(clangBasic LLVMSupport LLVMTargetParser LLVMFrontendOpenMP LLVMFrontendHLSL)
dxkiln_import_clang_library(clangLex clangBasic)

# Hidden symbols make position-independent code as quick as any, so the program and the shared library share objects.
add_compile_options(-fPIC -fvisibility=hidden -fvisibility-inlines-hidden)
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -fno-exceptions -fno-rtti
                    -ffunction-sections -fdata-sections)
add_link_options(-fuse-ld=lld -Wl,--gc-sections -Wl,--as-needed)

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths and timeless precompiled headers let every checkout share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()
