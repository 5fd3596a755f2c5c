target_sources(throng PRIVATE
  animator.cpp animator_step.cpp clips.cpp curves.cpp players.cpp sources.cpp targets.cpp track.cpp)
