# What `find_package(dxkiln)` reads: the targets of the program and the libraries, and one function.
include(${CMAKE_CURRENT_LIST_DIR}/dxkiln-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddShaders.cmake)
