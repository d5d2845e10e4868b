# Finds LLVM, and sets the compiler and linker options that every target shares.

option(DXKILN_STATIC "Link the program fully statically, which halves its start-up time" OFF)

find_package(LLVM 22.1 REQUIRED CONFIG)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
include_directories(${PROJECT_SOURCE_DIR}/src)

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
