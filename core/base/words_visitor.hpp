#pragma once

#include <cstdint>

#include "throng/hash.hpp"

namespace throng::detail {

/// Borrows a function of a character's id and some of its state, without allocating.
class WordsVisitor {
public:
    template <class Function>
    WordsVisitor(const Function& function)
        : function_(&function), call_([](const void* own, std::uint32_t id, const HashedWords& words) {
              (*static_cast<const Function*>(own))(id, words);
          }) {}

    void operator()(std::uint32_t id, const HashedWords& words) const { call_(function_, id, words); }

private:
    const void* function_;
    void (*call_)(const void*, std::uint32_t, const HashedWords&);
};

}  // namespace throng::detail
