#pragma once

#include "core/abilities/rules/rulebook.hpp"

namespace throng::detail::gameplay {

/// Adds rules to a book in place, at a cost in proportion to the new ones. Unless they are kept, its
/// destructor puts the book back as it was.
class Transaction {
public:
    /// May throw std::bad_alloc.
    explicit Transaction(Rulebook& book);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    /// Once. May throw std::bad_alloc.
    Status compile(const Rules& rules, bool hasWorld);
    /// After compile() has succeeded. It brings the earlier rules up to date, and cannot fail.
    void keep();

private:
    static constexpr std::size_t kLists = 32;

    Rulebook& book_;
    // The book as it was.
    RuleSummary summary_;
    Pool<AttributeRule> attributes_;  ///< kMaxAttributes at most
    std::array<Id, kLists> sizes_;
    std::pair<Id, Id> testsSize_;
    Id firstEffect_, firstAbility_, firstFollowUp_, firstTrigger_;

    bool hidesTags_ = false, isKept_ = false;
};

}  // namespace throng::detail::gameplay
