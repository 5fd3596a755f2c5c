#include "io/base/descriptor.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#if defined(_WIN32)
#include <io.h>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

namespace throng::io {

#if defined(_WIN32)

// Windows neither removes nor renames a file that is open, which serves as the lock.

Descriptor::~Descriptor() {
    if (number_ >= 0) _close(number_);
}

Descriptor Descriptor::open(const std::filesystem::path& path) {
    return Descriptor(_wopen(path.c_str(), _O_WRONLY | _O_APPEND | _O_BINARY | _O_NOINHERIT));
}

Descriptor Descriptor::duplicate(int number) { return Descriptor(_dup(number)); }

Descriptor Descriptor::createTemporary(const std::filesystem::path& path,
                                       const std::filesystem::path& /*model*/) {
    _wunlink(path.c_str());
    return Descriptor(_wopen(path.c_str(),
                             _O_WRONLY | _O_APPEND | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
                             _S_IREAD | _S_IWRITE));
}

bool Descriptor::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const int written = _write(number_, bytes.data(),
                                   static_cast<unsigned>(std::min<std::size_t>(bytes.size(), 1 << 30)));
        if (written < 0) return false;
        bytes.remove_prefix(written);
    }
    return true;
}

bool Descriptor::sync() const { return _commit(number_) == 0; }

bool Descriptor::truncate(std::uint64_t size) const {
    return _chsize_s(number_, static_cast<long long>(size)) == 0;
}

bool Descriptor::rename(const std::filesystem::path& from, const std::filesystem::path& to) {
    *this = {};
    std::error_code error;
    std::filesystem::rename(from, to, error);
    *this = open(error ? from : to);
    errno = error.default_error_condition().value();
    return !error;
}

void Descriptor::remove(const std::filesystem::path& path) noexcept {
    *this = {};
    _wunlink(path.c_str());
}

#else

namespace {

/// A lock is on a file and not on its name, which may have passed to another since it was opened.
bool isStillNamed(int number, const std::filesystem::path& path) {
    struct stat own = {}, named = {};
    return fstat(number, &own) == 0 && lstat(path.c_str(), &named) == 0 && S_ISREG(own.st_mode) &&
           own.st_dev == named.st_dev && own.st_ino == named.st_ino;
}

/// Only root may give a file away, and some file systems keep neither owners nor permissions.
void takeAccessOf(const struct stat& model, int number) {
    const bool hasGroup = fchown(number, model.st_uid, model.st_gid) == 0 ||
                          fchown(number, static_cast<uid_t>(-1), model.st_gid) == 0;
    fchmod(number, model.st_mode & (hasGroup ? 0777 : 0707));
}

}  // namespace

Descriptor::~Descriptor() {
    const int cause = errno;
    if (number_ >= 0) close(number_);
    errno = cause;
}

Descriptor Descriptor::open(const std::filesystem::path& path) {
    return Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
}

Descriptor Descriptor::duplicate(int number) { return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, 0)); }

Descriptor Descriptor::createTemporary(const std::filesystem::path& path,
                                       const std::filesystem::path& model) {
    struct stat earlier = {};
    const bool replaces = stat(model.c_str(), &earlier) == 0;
    if (replaces && access(model.c_str(), W_OK) != 0) return {};  // renaming would not notice

    if (const Descriptor stale(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
        stale && flock(stale.number_, LOCK_EX | LOCK_NB) == 0 && isStillNamed(stale.number_, path))
        unlink(path.c_str());

    Descriptor temporary(
        ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_CREAT | O_EXCL, replaces ? 0600 : 0666));
    if (!temporary) return temporary;
    // Where there are no locks, nobody takes it for stale either.
    if ((flock(temporary.number_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        !isStillNamed(temporary.number_, path)) {
        errno = EEXIST;
        return {};
    }
    if (replaces) takeAccessOf(earlier, temporary.number_);
    return temporary;
}

bool Descriptor::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(number_, bytes.data(), std::min<std::size_t>(bytes.size(), 1 << 30));
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes.remove_prefix(written);
    }
    return true;
}

bool Descriptor::sync() const { return fsync(number_) == 0 || errno == EINVAL; }

bool Descriptor::truncate(std::uint64_t size) const {
    return ftruncate(number_, static_cast<off_t>(size)) == 0;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): on Windows it reopens
bool Descriptor::rename(const std::filesystem::path& from, const std::filesystem::path& to) {
    return std::rename(from.c_str(), to.c_str()) == 0;
}

void Descriptor::remove(const std::filesystem::path& path) noexcept {
    unlink(path.c_str());
    *this = {};
}

#endif

}  // namespace throng::io
