cmake_minimum_required(VERSION 3.25)
project(dxkiln VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A compiler from HLSL or LLVM IR to DXIL")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Toolchain.cmake)
include(cmake/Tuning.cmake)
include(cmake/Library.cmake)

foreach(folder support dxil ir hlsl passes validate reflect execute driver)
  add_subdirectory(src/${folder})
endforeach()
add_subdirectory(tools/dxkiln)
add_subdirectory(tools/libdxkiln)
add_subdirectory(tools/libdxcompiler)

include(cmake/AddShaders.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()

option(DXKILN_TESTS "Build the unit tests" ${PROJECT_IS_TOP_LEVEL})
if(DXKILN_TESTS)
  add_subdirectory(tests/unit)
  add_subdirectory(tests/fuzz)
endif()
