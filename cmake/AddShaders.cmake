# dxkiln_add_shaders(<target> PROFILE <profile> SOURCES <file>... [ENTRY <name>] [OUTPUT_DIRECTORY <folder>] [HEADERS]
#                    [DEFINES <macro>...] [INCLUDE_DIRECTORIES <folder>...] [OPTIONS <option>...])
#
# Compiles each source to <stem>_<entry>.dxil, and again whenever it or a file that it includes changes. HEADERS also
# writes <stem>_<entry>.h, with the array g_<stem>_<entry>. Linking <target> makes those headers available.
function(dxkiln_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "HEADERS" "PROFILE;ENTRY;OUTPUT_DIRECTORY"
                        "SOURCES;DEFINES;INCLUDE_DIRECTORIES;OPTIONS")
  if(NOT ARG_PROFILE OR NOT ARG_SOURCES OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "dxkiln_add_shaders(${target}) needs PROFILE and SOURCES, and takes only named arguments")
  endif()
  if(NOT ARG_ENTRY)
    set(ARG_ENTRY main)
  endif()
  if(NOT ARG_OUTPUT_DIRECTORY)
    set(ARG_OUTPUT_DIRECTORY ${target})
  endif()
  cmake_path(ABSOLUTE_PATH ARG_OUTPUT_DIRECTORY BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  list(TRANSFORM ARG_DEFINES PREPEND -D)
  set(options -T ${ARG_PROFILE} -E ${ARG_ENTRY} ${ARG_DEFINES} ${ARG_OPTIONS})
  foreach(folder IN LISTS ARG_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND options -I ${folder})
  endforeach()

  set(all_outputs)
  foreach(source IN LISTS ARG_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM LAST_ONLY stem)
    string(MAKE_C_IDENTIFIER ${stem}_${ARG_ENTRY} name)
    set(base ${ARG_OUTPUT_DIRECTORY}/${name})
    set(outputs ${base}.dxil)
    set(header_options)
    if(ARG_HEADERS)
      list(APPEND outputs ${base}.h)
      set(header_options -Fh ${base}.h -Vn g_${name})
    endif()
    add_custom_command(OUTPUT ${outputs} DEPENDS ${source} dxkiln::dxkiln DEPFILE ${base}.d VERBATIM
      COMMAND ${CMAKE_COMMAND} -E make_directory ${ARG_OUTPUT_DIRECTORY}
      COMMAND dxkiln::dxkiln ${options} -Fo ${base}.dxil -MF ${base}.d ${header_options} -- ${source}
      COMMENT "Compiling shader ${name}")
    list(APPEND all_outputs ${outputs})
  endforeach()
  add_library(${target} INTERFACE ${all_outputs})
  target_include_directories(${target} INTERFACE ${ARG_OUTPUT_DIRECTORY})
endfunction()
