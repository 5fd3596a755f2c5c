# Lets a target's sources write: constexpr char kText[] = {
#                                #include "NAME.inc"
#                                };
# where NAME is the file's name. The text ends in a zero.
function(throng_embed_text target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters ${bytes})
    file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "${characters}0\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
