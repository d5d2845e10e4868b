# One static library per folder of src/, and the precompiled headers that they share.

function(dxkiln_precompiled_header name)
  set(source ${PROJECT_BINARY_DIR}/precompiled_${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(precompiled_${name} OBJECT EXCLUDE_FROM_ALL ${source})
  list(TRANSFORM ARGN REPLACE "(.+)" "<\\1>")
  target_precompile_headers(precompiled_${name} PRIVATE ${ARGN})
endfunction()

set(base_headers algorithm array bit cmath map memory optional string variant vector
    llvm/ADT/ArrayRef.h llvm/ADT/BitVector.h llvm/ADT/DenseMap.h llvm/ADT/DenseSet.h llvm/ADT/STLExtras.h
    llvm/ADT/SmallString.h llvm/ADT/StringExtras.h llvm/ADT/StringMap.h llvm/ADT/APFloat.h llvm/Support/Error.h
    llvm/Support/FormatVariadic.h llvm/Support/MemoryBuffer.h llvm/Support/raw_ostream.h)
set(ir_headers ${base_headers} llvm/IR/Dominators.h llvm/IR/IRBuilder.h llvm/IR/InstIterator.h
    llvm/IR/IntrinsicInst.h llvm/IR/Module.h llvm/IR/PassManager.h llvm/IR/PatternMatch.h)
set(clang_headers ${ir_headers} clang/Lex/Preprocessor.h)
set(test_headers ${ir_headers} random gtest/gtest.h)
foreach(name base ir clang)
  dxkiln_precompiled_header(${name} ${${name}_headers})
endforeach()

# Every stage, for the programs to link.
add_library(dxkiln_stages INTERFACE)

# dxkiln_library(<folder> PRECOMPILED base|ir|clang [USES <folder>...] [LINKS <library>...])
# A source may include only its own folder and those in USES, so the stages run one way.
function(dxkiln_library name)
  cmake_parse_arguments(ARG "" "PRECOMPILED" "USES;LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include \"[a-z]+/")
    foreach(include IN LISTS includes)
      string(REGEX MATCH "\"([a-z]+)/" _ "${include}")
      if(NOT CMAKE_MATCH_1 STREQUAL name AND NOT CMAKE_MATCH_1 IN_LIST ARG_USES)
        message(SEND_ERROR "${source}: ${name} may not use ${CMAKE_MATCH_1}")
      endif()
    endforeach()
  endforeach()
  add_library(dxkiln_${name} STATIC ${sources})
  set_target_properties(dxkiln_${name} PROPERTIES LINKER_LANGUAGE CXX)
  list(TRANSFORM ARG_USES PREPEND dxkiln_)
  target_link_libraries(dxkiln_${name} PUBLIC ${ARG_USES} ${ARG_LINKS})
  target_precompile_headers(dxkiln_${name} REUSE_FROM precompiled_${ARG_PRECOMPILED})
  target_link_libraries(dxkiln_stages INTERFACE dxkiln_${name})
endfunction()

# Puts a shared library beside the program. It exports what the folder's exports.map lists, or on Windows what an
# exports.def lists or the source marks.
function(dxkiln_shared_library target)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(WIN32)
    file(GLOB exports exports.def)
    target_sources(${target} PRIVATE ${exports})
    set_target_properties(${target} PROPERTIES PREFIX "")
  else()
    target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  endif()
endfunction()
