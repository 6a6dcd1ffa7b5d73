#pragma once

#include "daemon/gc/candidate.hpp"
#include "daemon/os/repository.hpp"

#include <map>
#include <mutex>

namespace awagc::tree {

/// What the repositories around entries say of them. Each is read once. Thread-safe.
class EnclosingRepositories {
public:
    /// `top` is the folder that is being collected. A repository below it is somebody's work as a whole.
    explicit EnclosingRepositories(std::string top) : top_(std::move(top)) {}

    std::optional<gc::Decision> objection_to(const std::string& entry, os::FileType type);

private:
    struct Around {
        std::string path;
        bool is_bare = false;
        std::vector<os::TrackedFile> tracked;
        /// Only for a checkout below the top.
        std::optional<os::Repository> repository;
        std::optional<std::string> problem;
    };
    /// Null if there is none.
    std::shared_ptr<const Around> around(std::string_view folder);
    [[nodiscard]] std::shared_ptr<const Around> at(const std::string& folder) const;

    std::string top_;
    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<const Around>, std::less<>> by_folder_;
};

} // namespace awagc::tree
