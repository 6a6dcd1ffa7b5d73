#include "daemon/service/target_finder.hpp"

#include "base/paths.hpp"
#include "daemon/os/deadline.hpp"

#include <fmt/ranges.h>
#include <set>

namespace awagc::service {
namespace {

using proto::Flags;
using proto::Selection;

bool takes(const TargetType& type, std::string_view flag) { return std::ranges::contains(type.flags, flag); }

/// A target that cannot honour one of the other flags is left out, rather than swept without it.
std::optional<std::string_view> flag_against(const TargetType& type, const Flags& flags) {
    for (const std::string_view flag : flags.given()) {
        if (!takes(type, flag) && flag != "all" && flag != "older_than" && flag != "age_by") return flag;
    }
    return std::nullopt;
}

Flags taken_by(const TargetType& type, Flags flags) {
    each_field(
        [&](std::string_view name, auto& flag) { flag = takes(type, name) ? flag : std::decay_t<decltype(flag)>(); },
        flags);
    return flags;
}

int filters_in(const Flags& flags) {
    return int{flags.runs_only} + int{flags.checkpoints_only} + int{flags.blobs_only};
}

/// Where a target keeps its files was recorded with it; how long to keep them is the caller's to say.
void overlay(Options& recorded, const TargetType& type, const Selection& asked) {
    Flags& flags = recorded.flags;
    if (filters_in(asked.flags) > 0) flags.runs_only = flags.checkpoints_only = flags.blobs_only = false;
    const Flags given = taken_by(type, asked.flags);
    each_field([](std::string_view, auto& flag, const auto& instead) { flag = instead ? instead : flag; }, flags,
               given);
    if (!recorded.environment || !asked.env) return;
    for (const TargetType::Variable& variable : type.variables) {
        const auto found = asked.env->find(variable.name);
        if (variable.role != TargetType::Variable::Role::limit || found == asked.env->end()) continue;
        recorded.environment->insert_or_assign(found->first, found->second);
    }
}

/// A symlink counts, so that it is refused; passing it over would choose the project above.
bool holds(const std::string& folder, const TargetType::Marker& marker) {
    const auto stat = os::stat_path(join(folder, marker.folder), os::Links::keep);
    return stat && (stat->type == os::FileType::folder || stat->type == os::FileType::symlink);
}

std::optional<std::string> nearest_with(const TargetType::Marker& marker, std::string folder,
                                        const std::string& passed_over) {
    for (; !holds(folder, marker) || folder == passed_over; folder = parent_of(folder)) {
        if (folder == "/") return std::nullopt;
    }
    return folder;
}

std::string existing_folder(const std::string& path, const std::optional<proto::FileId>& expected) {
    const auto stat = os::stat_path(path);
    if (expected && (!stat || stat->id != os::FileId{expected->device, expected->inode})) {
        throw Failure(Exit::failed, "the daemon sees another folder at " + path +
                                        ", so it may run in another container; use --ephemeral");
    }
    if (!stat || stat->type != os::FileType::folder) throw Failure(Exit::not_found, path + " is not a folder");
    return os::real_path(path);
}

void append(std::vector<TargetSpec>& specs, std::vector<TargetSpec> more) {
    std::set<std::string> keys;
    for (const TargetSpec& spec : specs) keys.insert(spec.id.key());
    for (TargetSpec& spec : more) {
        if (keys.insert(spec.id.key()).second) specs.push_back(std::move(spec));
    }
}

} // namespace

std::vector<std::pair<std::string, std::string>> names_in(const Selection& selection) {
    std::vector<std::pair<std::string, std::string>> names;
    for (const std::string& name : selection.rule) names.emplace_back("rule", name);
    for (const std::string& name : selection.tool) names.emplace_back("tool", name);
    return names;
}

Selection TargetFinder::checked(Selection selection) const {
    const auto refuse = [](const std::string& why) { throw Failure(Exit::usage, why); };
    std::vector<std::string> paths = selection.root;
    paths.insert(paths.end(), {selection.cwd.value_or("/"), selection.flags.config.value_or("/")});
    for (const std::string& path : paths) {
        if (!path.starts_with('/')) refuse(path + " must be an absolute path");
    }
    if (selection.everywhere && (selection.scan || !selection.root.empty() || !names_in(selection).empty())) {
        refuse("--everywhere cannot be combined with another way of choosing targets");
    }
    if (filters_in(selection.flags) > 1) refuse("--runs-only, --checkpoints-only and --blobs-only exclude one another");

    auto asked_for = names_in(selection);
    if (selection.type) asked_for.emplace_back(*selection.type, "");
    for (const auto& [token, name] : asked_for) {
        const TargetType* type = types_.find(token);
        if (type == nullptr) throw Failure(Exit::usage, "there is no target type " + token);
        if (const std::string wanted = selection.type.value_or(token); wanted != token)
            refuse(fmt::format("{} is no target of type {}", name, wanted));
        if (auto flag = std::string(flag_against(*type, selection.flags).value_or("")); !flag.empty()) {
            std::ranges::replace(flag, '_', '-');
            refuse(fmt::format("--{} does not apply to a target of type {}", flag, token));
        }
    }
    if (selection.flags.older_than == Duration::zero()) selection.flags.older_than.reset();
    if (selection.env) selection.env = types_.needed_of(*selection.env);
    return selection;
}

bool TargetFinder::admits(const Selection& selection, const TargetType& type) const {
    return (!selection.type || types_.find(*selection.type) == &type) && !flag_against(type, selection.flags);
}

User TargetFinder::user_of(const Selection& selection, const Config& config, const TargetType& type) const {
    return {at_, config.section_of(type), selection.env};
}

std::string TargetFinder::home_of(const Selection& selection) const {
    return os::real_path(User{at_, nullptr, selection.env}.home());
}

TargetSpec TargetFinder::spec_of(TargetId id, const Selection& selection) const {
    const TargetType* type = types_.find(id.type);
    Options options{.flags = type != nullptr ? taken_by(*type, selection.flags) : Flags(),
                    .environment = selection.env,
                    .compatible = selection.compatible};
    auto enrolment = enrolments_.find(id);
    if (!enrolment) enrolment = enrolments_.before_renaming(id);
    if (enrolment) {
        if (!options.environment) options.environment = enrolment->options.env;
        options.enrolled_flags = enrolment->options.flags;
        options.enrolled_environment = enrolment->options.env.value_or(Environment());
    } else if (type != nullptr && id.is_project()) {
        // A project that has just appeared in a followed folder is protected before the daily look enrols it.
        options.enrolled_flags = taken_by(*type, enrolments_.flags_followed_at(id.root));
    }
    return {std::move(id), std::move(options)};
}

std::vector<TargetSpec> TargetFinder::nearest(const Selection& selection, const std::string& path) const {
    std::vector<TargetSpec> found;
    for (const TargetType* type : types_) {
        for (const TargetType::Marker& marker : type->markers) {
            if (marker.name || !admits(selection, *type)) continue;
            // In the home folder such a marker is the user's own state, which standing below it does not choose.
            const bool passes_home = type->of_user != nullptr && !selection.type && selection.root.empty();
            const auto root = nearest_with(marker, path, passes_home ? home_of(selection) : "");
            if (root) found.push_back(spec_of({std::string(type->token), *root}, selection));
        }
    }
    return found;
}

std::vector<TargetSpec> TargetFinder::of_user(const Selection& selection, const Config& config) const {
    std::vector<TargetSpec> found;
    for (const TargetType* type : types_) {
        if (type->of_user == nullptr || !admits(selection, *type)) continue;
        for (TargetId& id : type->of_user(user_of(selection, config, *type), std::nullopt)) {
            found.push_back(spec_of(std::move(id), selection));
        }
    }
    return found;
}

std::vector<TargetSpec> TargetFinder::nearest_named(const Selection& selection, const std::string& path) const {
    std::vector<TargetSpec> found;
    for (const TargetType* type : types_) {
        for (const TargetType::Marker& marker : type->markers) {
            const auto root = marker.name && admits(selection, *type) ? nearest_with(marker, path, "") : std::nullopt;
            if (root) found.push_back(spec_of({std::string(type->token), *root, marker.name, true}, selection));
        }
    }
    return found;
}

std::vector<TargetSpec> TargetFinder::around(const Selection& selection, const Config& config,
                                             const std::string& path) const {
    std::vector<TargetSpec> found = nearest_named(selection, path);
    append(found, nearest(selection, path));
    auto users = of_user(selection, config);
    const auto others = std::ranges::stable_partition(
        users, [&](const TargetSpec& spec) { return spec.id.name && is_within(path, spec.id.root); });
    append(found, {users.begin(), others.begin()});
    append(found, nearest(selection, os::real_path(selection.cwd.value_or("/"))));
    append(found, {others.begin(), others.end()});
    return found;
}

std::vector<TargetSpec> TargetFinder::enrolled(const Selection& selection) const {
    std::vector<TargetSpec> found;
    for (TargetSpec& spec : enrolments_.specs()) {
        const TargetType* type = types_.find(spec.id.type);
        if (type != nullptr ? !admits(selection, *type) : selection.type.has_value()) continue;
        if (type != nullptr) overlay(spec.options, *type, selection);
        found.push_back(std::move(spec));
    }
    if (!found.empty()) return found;
    throw Failure(Exit::not_found, "nothing that this applies to is enrolled; `awagc-client add` enrols a project");
}

std::vector<TargetSpec> TargetFinder::named(const Selection& selection, const Config& config, Search& search) const {
    std::vector<TargetSpec> found;
    std::optional<std::vector<TargetId>> in_projects;
    for (const auto& [token, name] : names_in(selection)) {
        const TargetType& type = *types_.find(token);
        auto ids = type.of_user(user_of(selection, config, type), name);
        if (std::ranges::contains(type.markers, name, &TargetType::Marker::name)) {
            if (!in_projects) in_projects = find_projects(home_of(selection), types_, search);
            for (const TargetId& id : *in_projects) {
                if (id.type == token && id.name == name) ids.push_back(id);
            }
        }
        if (ids.empty())
            throw Failure(Exit::not_found, fmt::format("the {} {} has left nothing here", type.title, name));
        for (TargetId& id : ids) append(found, {spec_of(std::move(id), selection)});
    }
    return found;
}

std::vector<TargetSpec> TargetFinder::at_folder(const Selection& selection, const Config& config,
                                                const std::string& folder) const {
    std::vector<TargetSpec> found = nearest(selection, folder);
    const bool searches = selection.root.empty();
    if (!searches) std::erase_if(found, [&](const TargetSpec& spec) { return spec.id.root != folder; });
    // A type that was asked for falls back on the user's own state, which needs no marker.
    if (const TargetType* type = found.empty() && selection.type ? types_.find(*selection.type) : nullptr) {
        const auto ids =
            type->of_user != nullptr ? type->of_user(user_of(selection, config, *type), "") : std::vector<TargetId>();
        if (!ids.empty() && (searches || ids.front().root == folder)) found.push_back(spec_of(ids.front(), selection));
    }
    if (!found.empty()) return found;
    found_none(selection, searches ? "in or above " + folder +
                                         "; run this inside a project, or see what there is with `awagc-client scan`"
                                   : "in " + folder);
}

std::vector<TargetSpec> TargetFinder::below(const Selection& selection, const Config& config, const std::string& folder,
                                            Search& search) const {
    const Environment environment = selection.env.value_or(Environment());
    if (const auto caches = lookup(environment, "XDG_CACHE_HOME")) search.passed_over.push_back(normal(*caches));
    if (const auto data = lookup(environment, "XDG_DATA_HOME"))
        search.passed_over.push_back(join(normal(*data), "Trash"));
    std::vector<TargetSpec> found;
    for (TargetId& id : find_projects(folder, types_, search)) {
        if (admits(selection, *types_.find(id.type))) found.push_back(spec_of(std::move(id), selection));
    }
    if (is_within(home_of(selection), folder)) append(found, of_user(selection, config));
    return found;
}

std::vector<TargetSpec> TargetFinder::choose(const Selection& selection, const Config& config, Search& search) const {
    if (!selection.is_given()) throw Failure(Exit::usage, "name a target with root, cwd, rule, tool or everywhere");
    if (selection.everywhere) return enrolled(selection);
    std::vector<TargetSpec> found;
    for (const std::string& folder : folders_of(selection)) {
        append(found, selection.scan ? below(selection, config, folder, search) : at_folder(selection, config, folder));
    }
    append(found, named(selection, config, search));
    return found;
}

std::vector<std::string> TargetFinder::folders_of(const Selection& selection) const {
    std::vector<std::string> folders = selection.root;
    if (folders.empty() && (selection.scan || !selection.is_explicit()))
        folders = {selection.cwd.value_or(home_of(selection))};
    for (std::string& path : folders)
        path = existing_folder(path, &path == &folders.front() ? selection.root_id : std::nullopt);
    return folders;
}

void TargetFinder::found_none(const Selection& selection, const std::string& where) const {
    std::vector<std::string> sought;
    for (const TargetType* type : types_) {
        for (const TargetType::Marker& marker : type->markers) {
            if (!marker.name && admits(selection, *type)) sought.push_back(marker.folder);
        }
    }
    throw Failure(Exit::not_found, fmt::format("there is no {} folder {}", fmt::join(sought, " or "), where));
}

} // namespace awagc::service
