# What `find_package(dxkiln)` reads: the targets dxkiln::dxkiln, dxkiln::shared and dxkiln::static, and one function.
include(${CMAKE_CURRENT_LIST_DIR}/dxkiln-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddShaders.cmake)
