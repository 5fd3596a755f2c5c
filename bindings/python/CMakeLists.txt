find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The build folder holds a package that can be imported as it is.
set(package ${PROJECT_BINARY_DIR}/python/throng)
file(COPY throng/py.typed DESTINATION ${package})
foreach(name IN ITEMS __init__ _blocks _records _space)
  configure_file(throng/${name}.py ${package}/${name}.py COPYONLY)
endforeach()

nanobind_add_module(throng_python STABLE_ABI NB_SUPPRESS_WARNINGS
  abilities.cpp animation.cpp animation_defs.cpp avoidance.cpp callbacks.cpp character_def.cpp characters.cpp
  coverage.cpp drawing.cpp files.cpp generated.cpp level.cpp mask.cpp module.cpp morton.cpp navigation.cpp network.cpp octree.cpp reports.cpp
  simulation.cpp snapshot.cpp world.cpp)
throng_configure_target(throng_python)
throng_optimise_lightly(throng_python)
target_link_libraries(throng_python PRIVATE throng::io)
set_target_properties(throng_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
set(draft ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi)
nanobind_add_stub(throng_python_draft MODULE _core OUTPUT ${draft} PYTHON_PATH ${package} DEPENDS throng_python)
add_custom_command(OUTPUT ${package}/_core.pyi DEPENDS throng_python_draft ${draft} complete_stub.cmake
  COMMAND ${CMAKE_COMMAND} -DFROM=${draft} -DTO=${package}/_core.pyi -P ${CMAKE_CURRENT_SOURCE_DIR}/complete_stub.cmake)
add_custom_target(throng_python_stub ALL DEPENDS ${package}/_core.pyi)

if(SKBUILD)
  install(TARGETS throng_python LIBRARY DESTINATION throng)
  install(FILES ${package}/_core.pyi DESTINATION throng)
  install(TARGETS throng_command RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
