find_package(GTest REQUIRED)

# One program a folder, run as one CTest test: a process for each case is slow under qemu and ASan.
function(throng_add_tests name)
  add_executable(${name}_tests ${ARGN})
  throng_configure_target(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE throng_test_support GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

add_subdirectory(movement)
add_subdirectory(spatial)
if(THRONG_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
