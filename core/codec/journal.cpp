#include "core/codec/journal.hpp"

namespace throng::detail {

bool Journal::append(ByteArray& entries, std::string_view name, std::initializer_list<Argument> arguments) {
    const std::size_t start = entries.size();
    try {
        Encoder encoder(entries);
        encoder.name(name);
        const std::size_t opened = encoder.open();
        for (const Argument& argument : arguments) encoder.value(argument.shape(), argument.value);
        encoder.close(opened);
        return encoder.metCallback;
    } catch (const std::bad_alloc&) {
        entries.resize(start);
        throw;
    }
}

Defined::Defined(Journal* journal, std::uint64_t Fingerprints::* kind, std::string_view name, Argument def)
    : journal_(journal), kind_(kind), name_(name) {
    if (journal == nullptr) return;
    start_ = journal->definitions.size();
    hasCallback_ = Journal::append(journal->definitions, name, {def});
}

Defined::~Defined() {
    if (journal_ != nullptr) journal_->definitions.resize(start_);
}

void Defined::keep() {
    if (journal_ == nullptr) return;
    Journal& journal = *std::exchange(journal_, nullptr);
    const ByteView entry = ByteView(journal.definitions).subspan(start_);
    journal.fingerprints.*kind_ = checksumOf(entry, journal.fingerprints.*kind_);
    if (hasCallback_ && journal.hasCallbackIn.empty()) journal.hasCallbackIn = name_;
    journal.attempt([&] { Encoder(journal.calls).raw(entry.data(), entry.size()); });
}

}  // namespace throng::detail
