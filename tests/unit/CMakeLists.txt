find_package(GTest REQUIRED)
dxkiln_precompiled_header(test ${test_headers})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit_tests EXCLUDE_FROM_ALL ${sources})
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} BUILD_RPATH_USE_ORIGIN ON)
# Only the libraries' files: their targets add definitions that the precompiled header was not built with.
target_link_libraries(unit_tests PRIVATE dxkiln_stages $<TARGET_OBJECTS:dxkiln_api> LLVMAsmParser LLVMBitReader 
                      $<LINK_ONLY:GTest::gtest_main> $<LINK_ONLY:dxkiln_libdxcompiler>)
target_precompile_headers(unit_tests REUSE_FROM precompiled_test)
target_include_directories(unit_tests PRIVATE ${PROJECT_SOURCE_DIR}/include)
