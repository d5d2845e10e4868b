# libdxcompiler and libdxil, which stand in for DXC's. They differ only in their lists of classes.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "(_classes|exports)\\.cpp$")
add_library(dxkiln_dxc STATIC ${sources})
target_link_libraries(dxkiln_dxc PUBLIC dxkiln_stages "$<$<PLATFORM_ID:Windows>:ole32;oleaut32>")
target_precompile_headers(dxkiln_dxc REUSE_FROM precompiled_ir)

foreach(name dxcompiler dxil)
  # The plain names are likely to be taken in a project that already uses DXC.
  set(target dxkiln_lib${name})
  add_library(${target} SHARED exports.cpp ${name}_classes.cpp)
  add_library(dxkiln::${name} ALIAS ${target})
  target_link_libraries(${target} PRIVATE dxkiln_dxc)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${name})
  dxkiln_shared_library(${target})
endforeach()
