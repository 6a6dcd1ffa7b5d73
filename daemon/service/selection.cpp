#include "daemon/service/selection.hpp"

#include "daemon/os/walk.hpp"
#include "daemon/targets/agents/layout.hpp"
#include "daemon/targets/agents/plans.hpp"

#include <algorithm>
#include <array>

namespace awagc::service {
namespace {

constexpr std::array<std::pair<Type, const char*>, 2> markers{
    {{Type::awa, ".awa"}, {Type::agents, agents::data_folder_name}}};

/// A symlink counts, so that it is refused; passing it over would choose the project above.
bool holds(const std::string& folder, const char* marker) {
    const auto stat = os::stat_path(join(folder, marker), os::Links::keep);
    return stat && (stat->type == os::FileType::folder || stat->type == os::FileType::symlink);
}

class ProjectFinder final : public os::Visitor {
public:
    os::Step visit(const os::Place& place) override {
        const auto& [name, type] = place.entry;
        if (type != os::FileType::folder || name == ".git" || agents::sandbox_suffix(name)) return os::Step::pass;
        const auto* marker = std::ranges::find(markers, name, &std::pair<Type, const char*>::second);
        if (marker == markers.end()) return os::Step::enter;
        found.emplace(place.above, marker->first);
        return os::Step::pass;
    }
    void found_mount(const os::Place& /*place*/) override {}
    void failed(const os::Place& /*place*/, const Failure& /*failure*/) override {}

    std::set<std::pair<std::string, Type>> found;
};

/// Where a project keeps its files was recorded with it; how long to keep them is the caller's to say.
Options overlay(Options recorded, const Options& asked) {
    if (asked.keep_last) recorded.keep_last = asked.keep_last;
    if (asked.older_than) recorded.older_than = asked.older_than;
    if (asked.only) recorded.only = asked.only;
    if (!asked.config.empty()) recorded.config = asked.config;
    recorded.committed |= asked.committed;
    recorded.all |= asked.all;
    if (!recorded.environment) return recorded;
    for (const auto& [name, value] : asked.environment.value_or(Environment())) {
        const bool is_place = !name.starts_with("CLEVERAGENTS_") || name.ends_with("_DIR") || name.ends_with("_URL");
        if (!is_place) (*recorded.environment)[name] = value;
    }
    return recorded;
}

Chosen with_recorded_environment(const Context& context, Chosen chosen) {
    if (chosen.options.environment) return chosen;
    const auto enrolment = context.roster.enrolment(chosen.address.key());
    if (enrolment) chosen.options.environment = enrolment->options.environment;
    return chosen;
}

} // namespace

Selection::Selection(Params& params)
    : cwd(params.path("cwd")), root(params.path("root")), rule(params.text("rule")),
      everywhere(params.flag("everywhere")), root_id(params.file_id("root_id")), options(params.options()) {
    if (const std::string name = params.text("type"); !name.empty()) {
        type = type_named(name);
        if (!type) Params::reject("type", R"("awa", "agents" or "rule")");
    }
    if (std::ranges::count(std::array{everywhere, !root.empty(), !rule.empty()}, true) > 1) {
        throw Failure(Exit::usage, "--root, --rule and --everywhere exclude one another");
    }
    if ((!rule.empty() && !admits(Type::rule)) || (type && !admits(*type))) {
        throw Failure(Exit::usage,
                      "--keep-last, --committed, --config and the --*-only flags apply only to awa stores");
    }
}

bool Selection::admits(Type candidate) const {
    return type.value_or(candidate) == candidate && (candidate == Type::awa || !options.for_awa_alone());
}

std::string Selection::start() const {
    const std::string& path = root.empty() ? cwd : root;
    if (path.empty()) throw Failure(Exit::usage, "name a target with root, cwd, rule or everywhere");
    const auto stat = os::stat_path(path);
    if (root_id && (!stat || stat->id != *root_id)) {
        throw Failure(Exit::failed, "the daemon sees another folder at " + path +
                                        ", so it may run in another container; use --ephemeral");
    }
    if (!stat || stat->type != os::FileType::folder) throw Failure(Exit::not_found, path + " is not a folder");
    return os::real_path(path);
}

void Selection::found_none(const std::string& where) const {
    const std::string sought = !admits(Type::agents) ? ".awa"
                               : admits(Type::awa)   ? ".awa or .cleveragents"
                                                     : ".cleveragents";
    throw Failure(Exit::not_found, "there is no " + sought + " folder " + where);
}

Chosen Selection::home_agents(const Context& context) const {
    const auto home = options.environment ? lookup(*options.environment, "HOME") : std::nullopt;
    return with_recorded_environment(context, {{Type::agents, os::real_path(home.value_or(context.at.home))}, options});
}

std::vector<Chosen> Selection::nearest(const Context& context, const std::string& path) const {
    std::vector<Chosen> found;
    for (const auto& [kind, marker] : markers) {
        for (std::string folder = path; admits(kind); folder = parent_of(folder)) {
            const auto is_home = [&] { return folder == home_agents(context).address.root; };
            if (holds(folder, marker) && (kind == Type::awa || type || !root.empty() || !is_home())) {
                found.push_back(with_recorded_environment(context, {{kind, folder}, options}));
                break;
            }
            if (folder == "/") break;
        }
    }
    return found;
}

std::vector<Chosen> Selection::enrolled(const Context& context) const {
    std::vector<Chosen> found;
    for (const Enrolment& enrolment : context.roster.enrolments()) {
        if (admits(enrolment.address.type)) found.push_back({enrolment.address, overlay(enrolment.options, options)});
    }
    if (found.empty())
        throw Failure(Exit::not_found, "nothing that this applies to is enrolled; `awagc-client add` enrols a project");
    return found;
}

std::vector<Chosen> Selection::choose(const Context& context, const Config& config) const {
    if (everywhere) return enrolled(context);
    if (!rule.empty()) return {{{Type::rule, config.rule(rule).root, rule}, options}};
    const std::string folder = start();
    std::vector<Chosen> found = nearest(context, folder);
    if (!root.empty()) std::erase_if(found, [&](const Chosen& chosen) { return chosen.address.root != folder; });

    // The home folder's state needs no marker, since the sandboxes are elsewhere.
    if (found.empty() && type == Type::agents) {
        const Chosen home = home_agents(context);
        if (root.empty() || folder == home.address.root) return {home};
    }
    if (found.empty())
        found_none(root.empty() ? "in or above " + folder +
                                      (options.for_awa_alone() ? ", and a flag given applies only to awa stores"
                                                               : "; run this inside a project")
                                : "in " + folder);
    return found;
}

std::vector<Chosen> Selection::scan(const Context& context, const os::Halt& halt) const {
    if (everywhere || !rule.empty()) throw Failure(Exit::usage, "--scan needs a folder to search");
    const std::string folder = start();
    ProjectFinder finder;
    if (const auto top = os::Dir::open(folder)) os::walk(*top, finder, halt);
    const std::string home = home_agents(context).address.key();
    std::vector<Chosen> found;
    for (const auto& [relative, kind] : finder.found) {
        const Address address{kind, join(folder, relative)};
        if (admits(kind) && address.key() != home)
            found.push_back(with_recorded_environment(context, {address, options}));
    }
    if (found.empty()) found_none("below " + folder);
    return found;
}

} // namespace awagc::service
