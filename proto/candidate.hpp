#pragma once

#include "base/time.hpp"
#include "proto/reasons.hpp"

namespace awagc::proto {

/// Names a target in a result or a notification.
struct TargetRef {
    std::string type;
    std::string root;
    std::optional<std::string> name;
    /// What people call its type, such as "rule".
    std::string title;
    AWAGC_PART(type, root, name, title)
};

struct Candidate {
    Kind kind{};
    Action action{};
    Reason reason{};
    std::optional<std::string> id;
    std::string path;
    std::string message;
    /// What a person knows it by, such as a checkpoint's message.
    std::optional<std::string> description;
    std::optional<Time> time;
    /// It goes into the undo window, and is not freed at once.
    Flag waits;
    std::uint64_t bytes = 0;
    std::uint64_t disk_bytes = 0;
    AWAGC_FIELDS(kind, action, reason, id, path, message, description, time, waits, bytes, disk_bytes)
};

struct Setting {
    std::string name;
    std::string value;
    std::string source;
    AWAGC_FIELDS(name, value, source)
};

/// An item that has left its target, or is pinned in it.
struct Item {
    Kind kind{};
    std::optional<std::string> id;
    std::optional<std::string> path;
    std::optional<std::string> description;
    std::optional<Time> time;
    std::optional<Reason> reason;
    std::optional<std::uint64_t> disk_bytes;
    AWAGC_FIELDS(kind, id, path, description, time, reason, disk_bytes)
};

/// Which request and target a notification is about. The request's `id` is added beside these.
struct About {
    std::uint64_t target = 0;
    TargetRef ref;
    AWAGC_PART(target, ref)
};

struct Progress {
    About about;
    std::string phase;
    std::uint64_t done = 0;
    /// 0 if it is not known.
    std::uint64_t total = 0;
    AWAGC_FIELDS(about, phase, done, total)
};

} // namespace awagc::proto
