#include "core/movement/occupancy.hpp"

#include <cmath>

#include "throng/random.hpp"

namespace throng::detail {
namespace {

/// A cell is a column twice as wide as its largest capsule.
std::int64_t cellAlong(double coordinate, int size) {
    return static_cast<std::int64_t>(std::floor(std::ldexp(coordinate, -size - 2)));
}

std::uint64_t hashOfCell(int size, std::int64_t x, std::int64_t y) {
    return randomBits(randomBits(static_cast<std::uint64_t>(size), x), y);
}

}  // namespace

bool Occupancy::hasRoom(const CharacterDef& character, Vec3d feet, double spacing) const {
    const Vec3d center = feet + Vec3d{0, 0, character.halfHeight};
    const auto overlaps = [&](const Capsule& other) {
        Vec3d apart = other.center - center;
        apart.z =
            std::max(std::abs(apart.z) - other.halfAxis - (character.halfHeight - character.radius), 0.0);
        const double reach = (double{character.radius} + other.radius) * spacing;
        return dot(apart, apart) < reach * reach;
    };
    for (const int size : sizes_) {
        const double reach = (character.radius + std::ldexp(1.0, size)) * spacing;
        for (std::int64_t x = cellAlong(feet.x - reach, size); x <= cellAlong(feet.x + reach, size); ++x) {
            for (std::int64_t y = cellAlong(feet.y - reach, size); y <= cellAlong(feet.y + reach, size);
                 ++y) {
                const auto cell = lastIn_.find(hashOfCell(size, x, y));
                for (std::uint32_t next = cell != lastIn_.end() ? cell->second : 0; next != 0;
                     next = capsules_[next - 1].next) {
                    if (overlaps(capsules_[next - 1])) return false;
                }
            }
        }
    }
    return true;
}

void Occupancy::add(const CharacterDef& character, Vec3d feet) {
    const int size = std::ilogb(character.radius) + 1;
    if (std::ranges::find(sizes_, size) == sizes_.end()) sizes_.push_back(size);
    reserveFor(capsules_, capsules_.size() + 1);
    std::uint32_t& last = lastIn_[hashOfCell(size, cellAlong(feet.x, size), cellAlong(feet.y, size))];
    const Capsule capsule = {feet + Vec3d{0, 0, character.halfHeight}, character.radius,
                             character.halfHeight - character.radius, last};
    // A heap on one point would make its cell's list as long as itself.
    if (last != 0 && capsules_[last - 1].center == capsule.center &&
        capsules_[last - 1].radius >= capsule.radius)
        return;
    capsules_.push_back(capsule);
    last = static_cast<std::uint32_t>(capsules_.size());
}

void Occupancy::truncate(std::size_t count) {
    for (; capsules_.size() > count; capsules_.pop_back()) {
        const Capsule& last = capsules_.back();
        const int size = std::ilogb(last.radius) + 1;
        lastIn_[hashOfCell(size, cellAlong(last.center.x, size), cellAlong(last.center.y, size))] = last.next;
    }
}

void Occupancy::clear() {
    capsules_.clear();
    lastIn_.clear();
    sizes_.clear();
}

}  // namespace throng::detail
