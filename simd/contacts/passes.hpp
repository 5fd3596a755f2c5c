// What the two kinds of Jacobi pass share. The first few take everyone. Later ones take only those near a
// strong push that is still spreading, so one giant does not cost the whole crowd more passes.
#pragma once

#include "simd/contacts/solid_lanes.hpp"
#include "simd/lanes/shared_words.hpp"

namespace throng::simd::THRONG_ISA {

class JacobiPass {
public:
    THRONG_INLINE JacobiPass(const ContactArgs& args, ContactPass pass, SolidMove* const* buffers)
        : from(buffers[pass.number & 1]), to(buffers[~pass.number & 1]), args_(args), pass_(pass) {}

    /// Calls update(first place, contacts, lanes that take part), which returns whether it wrote `to`.
    template <class Update>
    THRONG_INLINE void run(int begin, int end, const Update& update) const {
        forEachSolidVector(args_, begin, end, [&](int first, VectorContacts contacts) THRONG_INLINE_LAMBDA {
            Mask due = firstLanes(kWidth);
            if (!pass_.takesAll) {
                std::int32_t* const marks = args_.marks[pass_.number & 1] + first;
                due = load(marks) != 0;
                if (any(due)) store(marks, Int(0));
            }
            if (contacts.count == 0) return;
            const bool wrote = any(due) && update(first, contacts, due);
            std::uint8_t& isOneAhead = args_.isOneAhead[first / kWidth];
            if (!wrote && isOneAhead != 0) std::memcpy(to + first, from + first, kWidth * sizeof(SolidMove));
            isOneAhead = wrote ? 1 : 0;
        });
    }

    /// Has those of these lanes that moved noticeably, and their neighbours, take part in the next pass.
    THRONG_INLINE void spread(int first, VectorContacts contacts, Mask lanes, const Float3& change) {
        constexpr float kNoticeable = 0.05F;  // cm
        if (!pass_.marks) return;
        std::int32_t* const marks = args_.marks[~pass_.number & 1];
        for (std::uint32_t left = bits(lanes & (lengthSquared(change) > kNoticeable * kNoticeable));
             left != 0;) {
            const int lane = popLane(left);
            raiseShared(marks[first + lane]);
            for (const ContactLanes& contact : contacts) raiseShared(marks[contact.others[lane]]);
            hasMarked = true;
        }
    }

    const SolidMove* from;
    SolidMove* to;
    bool hasMarked = false;

private:
    const ContactArgs& args_;
    ContactPass pass_;
};

}  // namespace throng::simd::THRONG_ISA
