target_sources(throng PRIVATE
  animator.cpp animator_step.cpp archive.cpp clips.cpp curves.cpp players.cpp requests.cpp root_motion.cpp sources.cpp
  targets.cpp track.cpp)
