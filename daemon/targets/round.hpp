#pragma once

#include "daemon/os/toml.hpp"
#include "daemon/targets/spec.hpp"

#include <functional>
#include <memory>
#include <mutex>
#include <typeindex>

namespace awagc {

/// The targets that one request covers, or that the schedule runs at about the same time. What they have in common,
/// such as the list of open files, is read once for all of them. Thread-safe.
class Round {
public:
    using Specs = std::function<std::vector<TargetSpec>()>;

    Round(std::vector<TargetSpec> its_members, Specs all_enrolled)
        : members(std::move(its_members)), enrolled(std::move(all_enrolled)) {}

    /// The round's one `T`, which the first caller makes from these arguments. Making it must not wait for a disk.
    template <class T, class... Arguments>
    T& shared(Arguments&&... arguments) {
        const std::scoped_lock lock(mutex_);
        auto& slot = shared_[typeid(T)];
        if (!slot) slot = std::make_shared<T>(std::forward<Arguments>(arguments)...);
        return *static_cast<T*>(slot.get());
    }

    const std::vector<TargetSpec> members;
    /// Lists every enrolled target, with its recorded options.
    const Specs enrolled;

private:
    std::mutex mutex_;
    std::map<std::type_index, std::shared_ptr<void>> shared_;
};

} // namespace awagc
