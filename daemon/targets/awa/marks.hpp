#pragma once

#include "daemon/targets/awa/observer.hpp"
#include "daemon/targets/awa/policy.hpp"

#include <map>

namespace awagc::awa {

/// Which blobs a set of records refers to. Their manifests must have been read before this is made.
class Marks {
public:
    Marks(const os::Dir& store, const Observation& seen, const os::Halt& halt);

    struct Problem {
        std::string text;
        bool is_known_to_awa = false;
        bool is_missing_blob = false;
    };
    /// Marks the record's blobs. Returns what is wrong with its manifest, or nothing.
    std::optional<Problem> add(const Record& record);
    [[nodiscard]] Reach reach(DigestId blob) const { return reach_[blob]; }

private:
    static std::optional<Problem> problem_with(const Record& record);
    std::optional<std::string> missing_blob(const Record& record);

    const os::Dir& store_;
    const Observation& seen_;
    const os::Halt& halt_;
    std::vector<Reach> reach_;
    std::vector<std::uint8_t> stored_;
    /// Filled once a blob is missing.
    std::vector<Digest> digests_;
    std::map<DigestId, std::string> missing_;
};

} // namespace awagc::awa
