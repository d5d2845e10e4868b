# The C interface as a shared and a static library. Each holds what it needs of LLVM and shows only `dxkiln_*`, so a
# program may link another LLVM besides.
add_library(dxkiln_api OBJECT api.cpp)
target_include_directories(dxkiln_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(dxkiln_api PUBLIC dxkiln_stages)
target_precompile_headers(dxkiln_api REUSE_FROM precompiled_ir)

add_library(dxkiln_shared SHARED)
add_library(dxkiln::shared ALIAS dxkiln_shared)
target_link_libraries(dxkiln_shared PRIVATE dxkiln_api)
target_include_directories(dxkiln_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(dxkiln_shared PROPERTIES OUTPUT_NAME dxkiln EXPORT_NAME shared VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})
dxkiln_shared_library(dxkiln_shared)

# Windows' linker cannot make the static library's one object.
if(WIN32)
  return()
endif()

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
target_include_directories(dxkiln_static INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(dxkiln_static PROPERTIES OUTPUT_NAME dxkiln EXPORT_NAME static LINKER_LANGUAGE C
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
