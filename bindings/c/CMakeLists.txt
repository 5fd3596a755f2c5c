# A shared library that exports C functions, and nothing of the C++ inside it.
function(throng_configure_c_library target)
  throng_configure_target(${target})
  math(EXPR number "${PROJECT_VERSION_MAJOR} * 1000000 + ${PROJECT_VERSION_MINOR} * 1000 + ${PROJECT_VERSION_PATCH}")
  target_compile_definitions(${target} PRIVATE THRONG_VERSION="${PROJECT_VERSION}" THRONG_VERSION_NUMBER=${number})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  # Its users need no C++ compiler.
  set_target_properties(${target} PROPERTIES INTERFACE_COMPILE_FEATURES "" VERSION ${PROJECT_VERSION} SOVERSION 0)

  if(NOT MSVC)
    # The two APIs' handles are laid out alike, and lists of them are passed on as they are.
    target_compile_options(${target} PRIVATE -fno-strict-aliasing)
  endif()
  if(WIN32 AND THRONG_WITH_TBB)
    set(pin ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pin_module.cpp)
    target_sources(${target} PRIVATE ${pin})
    set_source_files_properties(${pin} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  if(MINGW)
    set_target_properties(${target} PROPERTIES PREFIX "")
    target_link_options(${target} PRIVATE -static)
  elseif(APPLE)
    target_link_options(${target} PRIVATE LINKER:-exported_symbol,_throng_*)
  elseif(UNIX)
    target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    if(NOT THRONG_SANITIZE)
      # Otherwise a missing function shows only when a host first calls it.
      target_link_options(${target} PRIVATE LINKER:--no-undefined)
    endif()
    if(THRONG_WITH_TBB)
      # oneTBB's threads outlive the last context, so their code must stay loaded.
      target_link_options(${target} PRIVATE LINKER:-z,nodelete)
    endif()
  endif()
endfunction()

add_library(throng_c SHARED
  abilities.cpp animation.cpp characters.cpp client.cpp context.cpp drawing.cpp generated.cpp level.cpp
  mask.cpp morton.cpp navigation.cpp objects.cpp read_back.cpp server.cpp snapshot.cpp spatial.cpp world.cpp)
add_library(throng::c ALIAS throng_c)
throng_configure_c_library(throng_c)
target_compile_definitions(throng_c PRIVATE THRONG_BUILDING_C_API)
target_link_libraries(throng_c PRIVATE throng throng_rule_files)
