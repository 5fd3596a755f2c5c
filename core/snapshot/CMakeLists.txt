target_sources(throng PRIVATE
  abilities.cpp animation.cpp build_abilities.cpp calls.cpp crowd.cpp images.cpp lane_fields.cpp level.cpp
  recorder.cpp replayer.cpp snapshot.cpp space.cpp trails.cpp)
