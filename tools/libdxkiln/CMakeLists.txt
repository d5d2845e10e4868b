# The C interface as a shared and a static library. Each holds what it needs of LLVM and shows only `dxkiln_*`, so a
# program may link another LLVM besides.
add_library(dxkiln_api OBJECT api.cpp callback_files.cpp)
target_include_directories(dxkiln_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(dxkiln_api PUBLIC dxkiln_stages)
target_precompile_headers(dxkiln_api REUSE_FROM precompiled_ir)

add_library(dxkiln_shared SHARED)
add_library(dxkiln::shared ALIAS dxkiln_shared)
target_link_libraries(dxkiln_shared PRIVATE dxkiln_api)
target_link_options(dxkiln_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(dxkiln_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      EXPORT_NAME shared LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# A relocatable link joins everything into one object, whose other symbols can then be made local.
add_executable(dxkiln_joined $<TARGET_OBJECTS:dxkiln_api>)
target_link_libraries(dxkiln_joined PRIVATE dxkiln_stages)
set(header ${PROJECT_SOURCE_DIR}/include/dxkiln/dxkiln.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "dxkiln_[a-z_]+\\(" roots "${declarations}")
list(TRANSFORM roots REPLACE "(.+)\\(" "LINKER:--undefined=\\1")
target_link_options(dxkiln_joined PRIVATE -r -nostdlib LINKER:--force-group-allocation ${roots})
find_program(DXKILN_OBJCOPY llvm-objcopy HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_custom_command(OUTPUT dxkiln.o DEPENDS dxkiln_joined VERBATIM
  COMMAND ${DXKILN_OBJCOPY} --strip-debug --wildcard --keep-global-symbol=dxkiln_* $<TARGET_FILE:dxkiln_joined> dxkiln.o)

add_library(dxkiln_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/dxkiln.o)
add_library(dxkiln::static ALIAS dxkiln_static)
target_link_libraries(dxkiln_static INTERFACE stdc++ m)
set_target_properties(dxkiln_static PROPERTIES LINKER_LANGUAGE C EXPORT_NAME static)

foreach(library dxkiln_shared dxkiln_static)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME dxkiln LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
