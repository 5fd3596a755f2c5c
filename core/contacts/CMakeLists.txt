target_sources(throng PRIVATE archive.cpp contacts.cpp neighbors.cpp overlap.cpp shortening.cpp slide.cpp touches.cpp)
