# Optimisation by the two files that `./dev tune` records. Code that has changed since is built as if without them.

option(DXKILN_COUNTING "Build a program that records a profile, instead of following the recorded one" OFF)

set(profile ${CMAKE_CURRENT_LIST_DIR}/tuning/branches.profdata)
# Otherwise a static function's record is named after the path of its checkout.
set(short_names "SHELL:-mllvm -static-func-full-module-prefix=false")
if(DXKILN_COUNTING)
  add_compile_options(-fprofile-generate ${short_names})
  add_link_options(-fprofile-generate)
elseif(CMAKE_BUILD_TYPE STREQUAL "Release")
  # The definition makes a new profile rebuild everything.
  file(MD5 ${profile} profile_hash)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profile})
  add_compile_options(-fprofile-use=${profile} ${short_names} -Wno-backend-plugin -DDXKILN_PROFILE=${profile_hash})
endif()

# Puts the functions that usually run side by side, so that a short run maps about half of the code and not all of it.
function(dxkiln_order_functions target)
  set(order ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tuning/functions.txt)
  target_link_options(${target} PRIVATE LINKER:--symbol-ordering-file=${order} LINKER:--no-warn-symbol-ordering)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${order})
endfunction()
