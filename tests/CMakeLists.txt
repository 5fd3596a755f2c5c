# A cross build has no libraries for its target, so it compiles GoogleTest and goes without RapidCheck.
# Tests that need more sit under if(TARGET rapidcheck) or if(TARGET throng::io).
if(CMAKE_CROSSCOMPILING)
  set(THRONG_GOOGLETEST_DIR /usr/src/googletest CACHE PATH "GoogleTest's sources, for cross builds")
  set(INSTALL_GTEST OFF CACHE BOOL "")
  add_subdirectory(${THRONG_GOOGLETEST_DIR} googletest EXCLUDE_FROM_ALL SYSTEM)
else()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
endif()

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
