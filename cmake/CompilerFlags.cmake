# In a release build, these folders of a target are one unit. They share most of their headers and templates, which
# are then parsed, instantiated and optimised once.
function(throng_compile_together target first)
  if(CMAKE_BUILD_TYPE STREQUAL "Release")
    foreach(folder IN LISTS ARGN)
      set_property(TARGET ${target} PROPERTY THRONG_GROUP_OF_${folder} ${first})
    endforeach()
  endif()
endfunction()

# In a unity build, a target's sources are compiled a folder at a time.
function(throng_group_by_folder target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    get_target_property(shared_group ${target} THRONG_GROUP_OF_${group})
    if(shared_group)
      set(group ${shared_group})
    endif()
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# Gives a target the project's language level, warnings and floating-point rules. All of it is
# private, so nothing reaches a consumer. The MSVC flags are untested. With UNINSTRUMENTED, sanitizers are only
# linked in, unless the build is for fuzzing.
function(throng_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
                                             CXX_VISIBILITY_PRESET hidden
                                             COMPILE_WARNING_AS_ERROR ${THRONG_WARNINGS_AS_ERRORS})
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]] CALL throng_group_by_folder ${target})")
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /fp:precise /utf-8)
    return()
  endif()
  # A fused multiply-add rounds once where other CPUs round twice, so contraction stays off.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                                           -Wno-missing-field-initializers
                                           -fno-fast-math -ffp-contract=off -fno-math-errno)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 imagines an overlap inside "literal" + std::string.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  if(PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC then starts to collect its garbage at 1 GB instead of 256 MB, which most units never reach.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:--param=ggc-min-heapsize=524288>)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # It spills AVX registers with aligned moves, to a stack that Windows aligns to 16 bytes only.
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
  if(THRONG_SANITIZE)
    target_link_options(${target} PUBLIC -fsanitize=${THRONG_SANITIZE})
  endif()
  if(THRONG_SANITIZE MATCHES fuzzer OR (THRONG_SANITIZE AND NOT "UNINSTRUMENTED" IN_LIST ARGN))
    target_compile_options(${target} PRIVATE -fsanitize=${THRONG_SANITIZE} -fno-sanitize-recover=all
                                             -fno-omit-frame-pointer -Og -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  endif()
endfunction()

# For code outside the tick that is slow to optimise. Instrumented code keeps its own level, which is lower still.
function(throng_optimise_lightly target)
  get_target_property(options ${target} COMPILE_OPTIONS)
  if(NOT MSVC AND NOT "-Og" IN_LIST options)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# A program in strict C99 that uses the C API.
function(throng_add_c_program target source)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE throng::c)
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF
                                             COMPILE_WARNING_AS_ERROR ${THRONG_WARNINGS_AS_ERRORS})
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
  endif()
endfunction()
