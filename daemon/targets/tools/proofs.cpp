#include "daemon/targets/tools/proofs.hpp"

#include "base/codec.hpp"
#include "base/text.hpp"
#include "daemon/os/deadline.hpp"
#include "daemon/os/platform.hpp"

#include <regex>
#include <unistd.h>

namespace awagc::tools {
namespace {

using gc::Decision;
using Objection = std::optional<Decision>;

constexpr std::size_t witness_size_limit = 16 << 20;

/// The members of Claude Code's `sessions/PID.json` that matter here.
struct LiveSession {
    std::optional<std::int64_t> pid;
    std::optional<std::string> sessionId; // NOLINT(readability-identifier-naming)
    std::optional<std::string> cwd;
    std::optional<double> startedAt; // NOLINT(readability-identifier-naming): in milliseconds
    AWAGC_FIELDS(pid, sessionId, cwd, startedAt)

    /// Its id goes stale at `/clear`, so whatever its project has written since it began may be its own too.
    [[nodiscard]] bool may_own(const std::string& path, Time modified) const {
        if (!sessionId || path.contains('/' + *sessionId)) return true;
        std::string project = cwd.value_or("");
        std::ranges::replace_if(project, [](unsigned char next) { return std::isalnum(next) == 0; }, '-');
        const bool names_no_session = name_of(parent_of(parent_of(path))) == project;
        const bool is_since =
            startedAt ? std::chrono::duration<double, std::milli>(modified.time_since_epoch()).count() >= *startedAt
                      : names_no_session;
        return cwd && is_since && path.contains('/' + project + '/');
    }
};

Objector by_live_sessions(const std::string& folder) {
    std::vector<LiveSession> live;
    os::LivePids pids;
    const auto records = os::Dir::open(folder);
    for (const auto& [name, type] : records ? records->list() : std::vector<os::DirEntry>()) {
        const bool is_record = records && type == os::FileType::regular && name.ends_with(".json");
        const auto file = is_record ? records->file(name) : std::nullopt;
        if (!file) continue;
        const std::string text = file->contents(witness_size_limit);
        LiveSession session;
        try {
            session = decode<LiveSession>(parse_json(text));
        } catch (const Failure&) { // NOLINT(bugprone-empty-catch): without an id, it may own anything
        }
        if (!session.pid) session.pid = whole_number(name.substr(0, name.find('.')));
        if (session.pid && (!os::sees_all_processes() || pids.contains(*session.pid)))
            live.push_back(std::move(session));
    }
    return [live](const std::string& path, Time modified) -> Objection {
        for (const LiveSession& session : live) {
            if (!session.may_own(path, modified)) continue;
            return Decision{Reason::in_use,
                            "its session may still be running, as pid " + std::to_string(session.pid.value_or(0)),
                            "That session ending."};
        }
        return std::nullopt;
    };
}

Objector by_list(const std::string& list) {
    const auto file = os::File::open(list);
    return [list, text = file ? file->contents(witness_size_limit) : ""](const std::string& path, Time) -> Objection {
        if (!text.contains(name_of(path))) return std::nullopt;
        return Decision{Reason::in_use, list + " names it", "Uninstalling that."};
    };
}

using Version = std::array<std::int64_t, 3>;

/// Nothing for a name that no installer gives, such as that of a copy which a person has made.
std::optional<Version> version_in(const std::string& name) {
    static const std::regex form(
        R"((\d{1,9})\.(\d{1,9})\.(\d{1,9})(-(alpha|beta)(\.\d+)*)?(-(x86_64|aarch64)(-(unknown|linux|musl|gnu|apple|darwin))+)?)");
    std::smatch parts;
    if (!std::regex_match(name, parts, form)) return std::nullopt;
    return Version{std::stol(parts[1]), std::stol(parts[2]), std::stol(parts[3])};
}

/// What the symlinks beside a launcher lead to, and the text of the scripts there that are named after it. People keep
/// an old version at hand in both ways.
void add_neighbours(const std::string& launcher, std::map<std::string, std::string>& targets) {
    constexpr std::size_t script_size_limit = 64 << 10;
    const auto folder = ::access(parent_of(launcher).c_str(), R_OK) == 0 && os::peek(parent_of(launcher) + "/.")
                            ? os::Dir::open(parent_of(launcher))
                            : std::nullopt;
    if (!folder) return;
    for (const auto& [name, type] : folder->list()) {
        const bool is_namesake = name.contains(name_of(launcher));
        const std::string held = type == os::FileType::symlink ? folder->link(name).value_or("") : "";
        if (type == os::FileType::symlink &&
            (is_namesake || held.contains("/versions/") || held.contains("/releases/"))) {
            targets.emplace(folder->path_of(name), os::real_path_if_answering(folder->path_of(name)));
        } else if (const auto script =
                       is_namesake && type == os::FileType::regular ? folder->file(name) : std::nullopt) {
            if (script->stat().size <= script_size_limit)
                targets.emplace(script->path(), script->contents(script_size_limit));
        }
    }
}

Objector by_launchers(const std::vector<std::string>& launchers) {
    std::map<std::string, std::string> targets;
    for (const std::string& launcher : launchers) add_neighbours(launcher, targets);
    const std::string& launcher = launchers.at(0);
    const std::string launched = os::stat_path(launcher) ? os::real_path(launcher) : "";
    return [targets, launcher, launched](const std::string& path, Time) -> Objection {
        const std::string versions = parent_of(path);
        const auto current = is_within(launched, versions) && launched != versions
                                 ? version_in(split(relative_to(launched, versions), '/').front())
                                 : std::nullopt;
        if (!current)
            return Decision{Reason::version_needed,
                            launcher + " is no symlink to a version here, so any of them may be the one in use"};
        for (const auto& [link, target] : targets) {
            const bool is_script = target.starts_with("#!") && target.contains(name_of(path));
            if (is_script || is_within(target, path)) return Decision{Reason::version_needed, link + " leads to it"};
        }
        const auto version = version_in(name_of(path));
        if (!version) return Decision{Reason::version_needed, "the installer did not give it this name"};
        return *version < *current
                   ? Objection()
                   : Decision{Reason::version_needed, "no older than the one that the launcher leads to"};
    };
}

Objector by_repository_use(const os::OpenFiles& open) {
    return [&open](const std::string& path, Time) -> Objection {
        const auto repository = os::stat_path(parent_of(parent_of(parent_of(path))));
        const auto user = repository ? open.user_of(repository->id) : std::nullopt;
        return user ? Objection({Reason::in_use, os::used_by(*user)}) : std::nullopt;
    };
}

} // namespace

Objector objector_for(Proof proof, const std::vector<std::string>& witnesses, const tree::OpenFilesSource& open_files) {
    switch (proof) {
    case Proof::session_has_ended: return by_live_sessions(witnesses.at(0));
    case Proof::not_listed: return by_list(witnesses.at(0));
    case Proof::superseded: return by_launchers(witnesses);
    case Proof::repository_is_idle: return by_repository_use(open_files());
    case Proof::none: break;
    }
    return [](const std::string&, Time) { return Objection(); };
}

} // namespace awagc::tools
