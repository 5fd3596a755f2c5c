// The moments at which a window or a clip starts or ends. They are few, and are met one character at a time.
#pragma once

#include "simd/animation/clip_data.hpp"
#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

class Timeline {
public:
    THRONG_INLINE Timeline(const ClipTables& tables, PlayBlock& block, PlayNotesBlock& notes, int lane)
        : tables_(tables), clip_(tables.clips[notes.clip[lane]]), block_(block), notes_(notes), lane_(lane) {}

    /// Finds the windows that hold its time, and its next edge. Backward, there are none.
    THRONG_INLINE void place() {
        const float time = block_.time[lane_];
        const bool forward = block_.rate[lane_] >= 0;
        const float first = (block_.flags[lane_] & kLoops) != 0 ? min(clip_.loopStart, time) : 0;
        float edge = forward ? clip_.length : first;
        std::int32_t open = 0;
        for (int i = 0; forward && i < clip_.windowCount; ++i) {
            const float start = tables_.windowStarts[clip_.firstWindow + i];
            const float end = tables_.windows[clip_.firstWindow + i].end;
            if (time >= end || start == end) continue;
            open |= time >= start ? 1 << i : 0;
            edge = min(edge, time >= start ? end : start);
        }
        close(block_.open[lane_] & ~open);
        block_.open[lane_] = open;
        block_.edge[lane_] = edge;
    }

    /// For one that has just reached its edge.
    THRONG_INLINE void cross() {
        const bool forward = block_.rate[lane_] >= 0;
        if (!forward || block_.time[lane_] == clip_.length) {
            close(block_.open[lane_]);
            if ((block_.flags[lane_] & kLoops) == 0) {
                block_.flags[lane_] |= kFinished | kHasEvents;
                return;
            }
            const RootPose pose = forward ? RootPose{} : clip_.endPose;
            block_.time[lane_] = forward ? clip_.loopStart : clip_.length;
            block_.pose.x[lane_] = pose.x;
            block_.pose.y[lane_] = pose.y;
            block_.pose.z[lane_] = pose.z;
            block_.pose.yaw[lane_] = pose.yaw;
        }
        place();
    }

private:
    THRONG_INLINE void close(std::int32_t windows) {
        if (const std::int32_t ended = windows & block_.started[lane_]; ended != 0) {
            notes_.ended[lane_] |= ended;
            notes_.easedWindow[lane_] &= ~ended;
            block_.flags[lane_] |= kHasEvents;
        }
        block_.open[lane_] &= ~windows;
        block_.started[lane_] &= ~windows;
        block_.disabled[lane_] &= ~windows;
    }

    const ClipTables& tables_;
    const ClipRow& clip_;
    PlayBlock& block_;
    PlayNotesBlock& notes_;
    int lane_;
};

}  // namespace throng::simd::THRONG_ISA
