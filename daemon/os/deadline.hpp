#pragma once

#include "base/failure.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

/// Reading places that may never answer, such as a network mount that has gone silent.
namespace awagc::os {

/// Calls `read(index)` for each place, on other threads, and returns which calls have ended. It gives up on the rest
/// once none has ended for a while, and does not ask a place again until its call has ended. `read` may outlive
/// this call, so it must own all that it uses. It must not throw.
std::vector<bool> ask_each(const std::vector<std::string>& places, std::function<void(std::size_t)> read);

/// The same, with what each call returned: nothing for one that did not end, or threw.
template <class Read, class T = std::invoke_result_t<Read, std::size_t>>
std::vector<std::optional<T>> answers_of(const std::vector<std::string>& places, Read read) {
    const auto slots = std::make_shared<std::vector<std::optional<T>>>(places.size());
    const auto ended = ask_each(places, [slots, read = std::move(read)](std::size_t index) {
        try {
            (*slots)[index] = read(index);
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the slot stays empty
        }
    });
    std::vector<std::optional<T>> answers(places.size());
    for (std::size_t index = 0; index < places.size(); ++index) {
        if (ended[index]) answers[index] = std::move((*slots)[index]);
    }
    return answers;
}

/// `real_path`, or the path as it is written if its file system fails or does not answer.
std::string real_path_if_answering(const std::string& path);

inline Failure no_answer_from(const std::string& path) {
    return {Exit::failed, path + " does not answer; it may be on a mount that has gone silent"};
}

} // namespace awagc::os
