target_sources(throng PRIVATE culler.cpp gaits.cpp)
