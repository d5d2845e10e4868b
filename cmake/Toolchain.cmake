# Finds LLVM, and sets the compiler and linker options that every target shares.

option(DXKILN_STATIC "Link the program fully statically, which halves its start-up time" OFF)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22)
  message(FATAL_ERROR "dxkiln needs Clang 22: use a preset, or -DCMAKE_CXX_COMPILER=clang++-22")
endif()

# LLVM's package looks for these, and complains, though we use nothing that needs them.
set(CMAKE_DISABLE_FIND_PACKAGE_CURL ON)
set(CMAKE_DISABLE_FIND_PACKAGE_LibEdit ON)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
include_directories(${PROJECT_SOURCE_DIR}/src)

# LLVM's package names shared libraries that we never call. Loading those would take longer than most compiles.
find_library(DXKILN_ZLIB libz.a REQUIRED)
find_library(DXKILN_ZSTD libzstd.a REQUIRED)
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "LLVMDemangle;${DXKILN_ZLIB};${DXKILN_ZSTD}")

if(WIN32)
  if(NOT MINGW)
    message(FATAL_ERROR "On Windows, dxkiln needs a Clang for MinGW, such as that of MSYS2's UCRT64 environment")
  endif()
  set_property(TARGET LLVMSupport APPEND PROPERTY INTERFACE_LINK_LIBRARIES advapi32 ntdll ole32 psapi shell32 uuid ws2_32)
  add_compile_definitions(LLVM_BUILD_STATIC CLANG_BUILD_STATIC)
  # The files then need no runtime of MinGW's. The stack is the one that our limits on nesting assume.
  add_link_options(-static -pthread LINKER:--stack,8388608)
else()
  # Hidden symbols make position-independent code as quick as any, so the program and the libraries share objects.
  add_compile_options(-fPIC -fvisibility=hidden -fvisibility-inlines-hidden)
  add_link_options(LINKER:--as-needed)
endif()
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -fno-exceptions -fno-rtti
                    -ffunction-sections -fdata-sections)
add_link_options(-fuse-ld=lld -Wl,--gc-sections)

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths and timeless precompiled headers let every checkout share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()
