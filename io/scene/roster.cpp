#include "io/scene/roster.hpp"

#include <algorithm>

namespace throng::io {

void Roster::enter(Character character, std::uint64_t id, std::size_t crowd) {
    if (character.index >= entries_.size()) entries_.resize(std::size_t{character.index} + 1);
    entries_[character.index] = {id, character.generation, static_cast<std::uint32_t>(crowd)};
    idLimit_ = id + 1;
}

void Roster::add(std::size_t crowd, std::span<const Character> characters) {
    for (const Character character : characters) enter(character, idLimit_, crowd);
    all_.insert(all_.end(), characters.begin(), characters.end());
    crowds_[crowd].insert(crowds_[crowd].end(), characters.begin(), characters.end());
}

void Roster::follow(std::span<const Character> recorded) {
    for (const Character character : recorded) {
        if (find(character) == nullptr)
            enter(character, std::max<std::uint64_t>(idLimit_, character.index), 0);
    }
}

void Roster::prune(const World& world) {
    const auto isGone = [&](Character character) { return !world.contains(character); };
    if (std::erase_if(all_, isGone) == 0) return;
    for (std::vector<Character>& members : crowds_) std::erase_if(members, isGone);
}

void Roster::markStart() {
    starters_ = all_;
    for (const std::vector<Character>& members : crowds_) startSizes_.push_back(members.size());
}

void Roster::describe(Progress& progress) const {
    if (idLimit_ == starters_.size() && all_.size() == starters_.size()) return;
    progress.idLimit = idLimit_;
    progress.members.reserve(all_.size());
    for (const Character character : all_)
        progress.members.push_back(
            {character, entries_[character.index].id, entries_[character.index].crowd});
}

bool Roster::fits(const Progress& progress) const {
    std::uint64_t least = 0;
    for (const auto& [character, id, crowd] : progress.members) {
        if (id < least || id >= progress.idLimit || crowd >= crowds_.size()) return false;
        least = id + 1;
    }
    return true;
}

void Roster::resume(const Progress& progress, const World& world) {
    const bool isAsAtStart = progress.idLimit == 0;
    if (isAsAtStart && idLimit_ == starters_.size() && all_.size() == starters_.size()) return;
    all_.clear();
    entries_.clear();
    for (std::vector<Character>& members : crowds_) members.clear();
    idLimit_ = 0;
    for (std::size_t crowd = 0; isAsAtStart && crowd < crowds_.size(); ++crowd)
        add(crowd, std::span(starters_).subspan(all_.size(), startSizes_[crowd]));
    for (const auto& [character, id, crowd] : progress.members) {
        if (!world.contains(character) || find(character) != nullptr) continue;
        idLimit_ = id;
        add(crowd, {&character, 1});
    }
    idLimit_ = std::max(idLimit_, progress.idLimit);
}

}  // namespace throng::io
