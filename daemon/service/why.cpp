#include "daemon/service/methods.hpp"
#include "daemon/service/report.hpp"
#include "daemon/service/selection.hpp"
#include "daemon/service/visit.hpp"
#include "proto/json.hpp"
#include "proto/paths.hpp"
#include "proto/text.hpp"

#include <fmt/format.h>

namespace awagc::service {
namespace {

/// What the user typed, in both of its readings.
struct Item {
    std::string text;
    /// Empty unless something is there.
    std::string path;

    enum class Fit : std::uint8_t { none, prefix, exact };

    [[nodiscard]] Fit fit(const gc::Label& label, Kind kind) const {
        const std::string_view bare =
            std::string_view(label.id).substr(kind == Kind::blob ? label.id.find(':') + 1 : 0);
        if (label.id == text || bare == text) return Fit::exact;
        // Every session has the path of its database.
        if (!path.empty() && kind != Kind::session && kind != Kind::policy && is_within(path, label.path))
            return Fit::exact;
        return label.id.starts_with(text) || bare.starts_with(text) ? Fit::prefix : Fit::none;
    }
};

Item item_from(const std::string& text, const std::string& cwd) {
    std::string path = absolute_from(cwd, text);
    while (path.size() > 1 && path.ends_with('/')) path.pop_back();
    const auto stat = path.starts_with('/') ? os::peek(path, os::Links::keep) : std::nullopt;
    if (!stat) return {text, ""};
    const bool is_link = stat->type == os::FileType::symlink; // may be a candidate itself
    return {text, is_link ? join(os::real_path(parent_of(path)), name_of(path)) : os::real_path(path)};
}

/// A path says where to look, so it needs no flag.
std::vector<Chosen> where_to_look(const Context& context, const Config& config, const Selection& selection,
                                  const Item& item) {
    if (selection.is_explicit() || item.path.empty()) return selection.choose(context, config);
    std::vector<Chosen> targets = selection.nearest(context, item.path);
    for (const rules::Rule& rule : config.rules) {
        if (is_within(item.path, rule.root)) targets.push_back({{Type::rule, rule.root, rule.name}, selection.options});
    }
    std::vector<Chosen> others = selection.nearest(context, os::real_path(selection.cwd.empty() ? "/" : selection.cwd));
    others.push_back(selection.home_agents(context));
    for (const Chosen& other : others) {
        const auto is_same = [&](const Chosen& chosen) { return chosen.address.key() == other.address.key(); };
        if (std::ranges::none_of(targets, is_same)) targets.push_back(other);
    }
    return targets;
}

/// The candidates that fit best. A record that is listed twice counts once, as blocked.
std::vector<gc::Index> matches_in(const gc::Plan& plan, const Item& item, Item::Fit& best) {
    std::vector<gc::Index> matches;
    gc::Label scratch;
    for (gc::Index index = 0; index < plan.candidates().size(); ++index) {
        const gc::Label& label = plan.label(index, scratch);
        const Item::Fit fit = item.fit(label, plan[index].kind);
        if (fit == Item::Fit::none || fit < best) continue;
        if (std::exchange(best, fit) < fit) matches.clear();
        if (action_of(plan[index].reason) == Action::blocked) {
            std::erase_if(matches, [&](gc::Index earlier) { return plan.label(earlier).path == label.path; });
        }
        matches.push_back(index);
    }
    return matches;
}

Json explain(gc::Target& target, const gc::Job& job, const gc::Plan& plan, gc::Index index) {
    const ReasonInfo& reason = about(plan[index].reason);
    std::vector<gc::Setting> settings = target.settings();
    std::erase_if(settings,
                  [&](const gc::Setting& setting) { return std::ranges::count(setting.governs, reason.reason) == 0; });
    Json result{{"candidate", candidate_json(plan, index)},
                {"explanation", reason.explanation},
                {"remedy", reason.remedy},
                {"settings", settings_json(settings)},
                {"target_blocked", plan.blocked()}};
    const gc::Holdings holdings = target.holdings(job, plan, index);
    if (plan[index].kind == Kind::blob) result["holders"] = Json::array();
    for (const gc::Index holder : holdings.holders) result["holders"].push_back(candidate_json(plan, holder));
    if (!holdings.file.empty()) result["file"] = holdings.file;
    if (holdings.sole_disk_bytes) result["sole_disk_bytes"] = *holdings.sole_disk_bytes;
    return result;
}

} // namespace

Json why(Context& context, const Call& call) {
    constexpr std::size_t examples = 5;
    Params params(call.params);
    Selection selection(params);
    selection.options.all = true;
    const std::string text = params.text("item");
    params.finish();
    if (text.empty()) Params::reject("item", "an id, the start of one, or a path");

    const Item item = item_from(text, selection.cwd.empty() ? selection.root : selection.cwd);
    const Config config = context.config.read();
    Item::Fit best = Item::Fit::none;
    Json answer;
    std::vector<std::string> names;
    std::string caveats;
    for (const Chosen& chosen : where_to_look(context, config, selection, item)) {
        if (best == Item::Fit::exact) break;
        visit_each(context, config, {chosen}, call.halt, [&](std::size_t, const Chosen&, gc::Target& target) {
            gc::Listener nobody;
            const gc::Job job{call.halt, nobody};
            const gc::Plan plan = target.plan(job);
            const auto matches = matches_in(plan, item, best);
            if (best == Item::Fit::exact) names.clear();
            for (const gc::Index index : matches) {
                if (names.size() < examples)
                    names.push_back(fmt::format("{} {}", token(plan[index].kind), plan.label(index).id));
            }
            for (const std::string& warning : plan.warnings) caveats += "; " + warning;
            if (matches.size() == 1)
                (answer = chosen.address.json()).update(explain(target, job, plan, matches.front()));
            return Json::object();
        });
    }
    if (names.empty()) throw Failure(Exit::not_found, "no candidate has the id or path " + text + caveats);
    if (names.size() == 1) return answer;
    throw Failure(Exit::usage, fmt::format("{} fits more than one candidate; give more of it. Among them: {}", text,
                                           fmt::join(names, ", ")));
}

} // namespace awagc::service
