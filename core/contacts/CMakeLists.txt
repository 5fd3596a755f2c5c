target_sources(throng PRIVATE archive.cpp contacts.cpp overlap.cpp shortening.cpp slide.cpp touches.cpp)
