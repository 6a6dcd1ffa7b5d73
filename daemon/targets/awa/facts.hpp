#pragma once

#include "daemon/gc/plan.hpp"
#include "daemon/os/survey.hpp"
#include "daemon/targets/awa/formats.hpp"
#include "daemon/targets/awa/manifest.hpp"

#include <memory>

namespace awagc::awa {

/// Something that stands in the way of a sweep, and is no record.
struct Blocker {
    Kind kind;
    Reason reason;
    gc::Label label;
};

/// A file or folder in the store that a sweep would move as one.
struct Item {
    /// Below `.awa`.
    std::string folder;
    std::string name;
    os::Survey survey;

    [[nodiscard]] std::string relative() const { return join(folder, name); }
};

/// A checkpoint, a run or a restore.
struct Record : Item {
    enum class Health : std::uint8_t { whole, unpublished, corrupt, incompatible, gone };

    Kind kind{};
    Health health = Health::whole;
    std::string problem;
    Summary summary;
    /// Of its JSON file, if what was read from that may be remembered.
    std::optional<os::Stamp> stamp;

    /// Null until it is needed, and if it cannot be read.
    std::shared_ptr<const Manifest> manifest;
    std::optional<os::Stamp> manifest_stamp;
    /// Whether `manifest` has been compared with the file since the record was listed.
    bool manifest_current = false;

    [[nodiscard]] bool holds_blobs() const {
        return (kind == Kind::checkpoint || kind == Kind::restore) && health == Health::whole;
    }
    [[nodiscard]] const char* json_name() const { return kind == Kind::checkpoint ? "header.json" : "meta.json"; }
    [[nodiscard]] const char* manifest_name() const {
        return kind == Kind::checkpoint ? "manifest.jsonl" : "before.manifest.jsonl";
    }
};

struct Temp : Item {
    Time modified;
    /// A process that is using it. Only one that is old enough to go is looked up.
    std::optional<pid_t> user;
};

/// One look at a store, but for its blobs.
struct Facts {
    std::vector<Blocker> blockers;
    /// Checkpoints, newest first; then runs and restores, by id.
    std::vector<Record> records;
    std::vector<Temp> temps;
    /// Relative to `.awa`.
    std::vector<std::string> trash;
    std::vector<std::string> warnings;

    void misshapen(const std::string& path, std::string problem) {
        blockers.push_back({Kind::store, Reason::store_corrupt, {.path = path, .message = std::move(problem)}});
    }
};

} // namespace awagc::awa
