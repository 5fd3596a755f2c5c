target_sources(throng PRIVATE archive.cpp brush.cpp cpu_canvas.cpp cuda.cpp images.cpp mask.cpp scans.cpp tiles.cpp trails.cpp)
target_link_libraries(throng PRIVATE throng_gpu)
