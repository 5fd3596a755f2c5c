# It has its own copy of the C++ library, and hands throng_c objects that the two lay out alike.
add_library(throng_io_c SHARED clips.cpp levels.cpp simulation.cpp ../c/objects.cpp)
add_library(throng::io_c ALIAS throng_io_c)
throng_configure_c_library(throng_io_c)
throng_compile_together(throng_io_c c_io c)
throng_optimise_lightly(throng_io_c)
target_compile_definitions(throng_io_c PRIVATE THRONG_BUILDING_IO_C_API)
target_link_libraries(throng_io_c PUBLIC throng_c PRIVATE throng_io)
