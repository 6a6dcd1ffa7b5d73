#pragma once

#include "daemon/gc/target.hpp"
#include "daemon/gc/target_cache.hpp"
#include "daemon/targets/round.hpp"
#include "proto/locations.hpp"

namespace awagc {

/// What a target type is told of the user.
struct User {
    const Locations& at;
    /// The type's own section of the config, or null.
    const os::TomlNode* config;
    /// The request's, or else the recorded one.
    const std::optional<Environment>& environment;

    [[nodiscard]] std::string home() const {
        return (environment ? lookup(*environment, "HOME") : std::nullopt).value_or(at.home);
    }
};

/// What a target is made from. All of it outlives the target.
struct Opening {
    const TargetSpec& spec;
    User user;
    gc::TargetCache& cache;
    Round& round;
};

/// All that the rest of the daemon knows of one type of target.
struct TargetType {
    /// A folder that makes the folder above it a project with a target of this type.
    struct Marker {
        /// Relative to the project, such as ".tool" or ".tool/worktrees".
        std::string folder;
        /// The target's name, if it has one. A target with a name is chosen only by that, or by a scan.
        std::optional<std::string> name;
    };

    struct Variable {
        enum class Role : std::uint8_t {
            place, ///< Says where files are, so an enrolled target keeps the recorded value.
            limit, ///< Says how long to keep them.
        };
        std::string_view name;
        Role role = Role::place;
        /// Takes out what must not be stored, such as a password.
        std::string (*without_secrets)(const std::string& value) = nullptr;
    };

    /// As in the protocol and in stored state.
    std::string_view token;
    std::string_view title;

    /// For targets that belong to a project.
    std::vector<Marker> markers;
    /// Whether a search for projects should pass a folder of this name over.
    bool (*hides_projects)(std::string_view folder_name) = nullptr;
    /// For targets that belong to the user: the one with that name, or with no name all that exist. The empty name
    /// stands for the target that is meant when only the type is asked for.
    std::vector<TargetId> (*of_user)(const User& user, const std::optional<std::string>& name) = nullptr;

    /// Whether one that appears in a followed folder is enrolled unasked.
    bool is_followed = true;

    std::vector<Variable> variables;
    /// The members of `proto::Flags` that it takes.
    std::vector<std::string_view> flags;
    /// The kinds that go only with the flag `all`.
    std::vector<Kind> kinds_under_all;
    /// The top-level key of its section in awagc's config, if it has one.
    std::string_view config_key;
    /// Throws an invalid-config `Failure`. It must not wait for a disk.
    void (*check_config)(const os::TomlNode& section, const std::string& home) = nullptr;

    std::unique_ptr<gc::Target> (*open)(const Opening& opening) = nullptr;
};

/// The target types of one daemon.
class TargetTypes {
public:
    explicit TargetTypes(std::vector<const TargetType*> types) : types_(std::move(types)) {}
    /// Those of this build.
    static TargetTypes all();

    [[nodiscard]] auto begin() const { return types_.begin(); }
    [[nodiscard]] auto end() const { return types_.end(); }
    /// Null if there is none.
    [[nodiscard]] const TargetType* find(std::string_view token) const;
    [[nodiscard]] proto::TargetRef ref(const TargetId& id) const;

    [[nodiscard]] std::vector<std::string> variable_names() const;
    /// The part of an environment that some type reads. The rest, API keys for one, is not kept.
    [[nodiscard]] Environment needed_of(const Environment& environment) const;

private:
    std::vector<const TargetType*> types_;
};

} // namespace awagc
