#pragma once

#include "daemon/gc/setting.hpp"
#include "proto/params.hpp"

namespace awagc {

/// Names one target.
struct TargetId {
    /// The token of its type.
    std::string type;
    std::string root;
    /// For a type that has several targets in one place, or whose targets can move.
    std::optional<std::string> name;
    /// A named target that belongs to the project at `root`, and not to the user.
    Flag in_project;
    AWAGC_PART(type, root, name, in_project)

    [[nodiscard]] bool is_project() const { return !name || in_project; }
    /// What people know it by.
    [[nodiscard]] const std::string& subject() const { return name && !in_project ? *name : root; }
    /// The same for as long as the target is: a rule keeps it when its root changes.
    [[nodiscard]] std::string key() const { return type + ':' + (name && in_project ? *name + ':' : "") + subject(); }
    /// For messages.
    [[nodiscard]] std::string title() const { return type + ' ' + (name && in_project ? *name + ' ' : "") + subject(); }
};

/// How to collect a target.
struct Options {
    proto::Flags flags;
    /// The user's; the daemon's own says nothing about it.
    std::optional<Environment> environment;
    /// What `add` recorded, for a request that brings flags and an environment of its own. A target applies each of
    /// these only where that keeps more, and where the request does not say otherwise.
    proto::Flags enrolled_flags;
    Environment enrolled_environment;
    /// Counts as the tool that `gc` replaces does.
    bool compatible = false;
    /// Nothing will be planned, so its rule or its project need not exist any more.
    bool is_for_undo = false;

    /// The age below which nothing goes, with its source. For targets whose limits `--older-than` only lengthens.
    [[nodiscard]] std::optional<gc::Sourced<Duration>> least_age() const {
        const auto source = gc::Source::flag("--older-than");
        if (flags.older_than) return {{*flags.older_than, source}};
        if (enrolled_flags.older_than) return {{*enrolled_flags.older_than, source.as_enrolled()}};
        return std::nullopt;
    }
};

struct TargetSpec {
    TargetId id;
    Options options;
};

} // namespace awagc
