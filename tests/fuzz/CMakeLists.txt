# Built only on request, and of use only with the `fuzz` preset, which instruments the libraries.
add_executable(container_fuzzer EXCLUDE_FROM_ALL container_fuzzer.cpp)
set_target_properties(container_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(container_fuzzer PRIVATE dxkiln_validate)
target_link_options(container_fuzzer PRIVATE -fsanitize=fuzzer)
