#include "daemon/targets/awa/temps.hpp"

#include "daemon/gc/own_folder.hpp"
#include "daemon/os/processes.hpp"
#include "daemon/targets/awa/policy.hpp"

#include <algorithm>
#include <atomic>

namespace awagc::awa {
namespace {

/// Adds the trash in a folder, and returns its other entries.
std::vector<os::DirEntry> list_without_trash(const os::Dir& store, const os::Dir& folder, Facts& facts) {
    auto entries = folder.list();
    std::erase_if(entries, [&](const os::DirEntry& entry) {
        if (gc::is_trash(entry.name)) facts.trash.push_back(relative_to(folder.path_of(entry.name), store.path()));
        return gc::is_trash(entry.name);
    });
    return entries;
}

void observe_folder(const os::Dir& store, const std::string& relative, const os::Halt& halt, Facts& facts) {
    const auto folder = store.descend_within(relative);
    if (!folder) return;
    auto entries = list_without_trash(store, *folder, facts); // 0.1.0 kept its trash among the temps
    std::ranges::sort(entries, {}, &os::DirEntry::name);
    for (const auto& [name, type] : entries) {
        const auto survey = type != os::FileType::symlink ? os::survey(*folder, name, halt) : std::nullopt;
        if (survey) facts.temps.push_back({{relative, name, *survey}, survey->top.modified});
    }
}

void find_users(const os::Dir& store, const os::Halt& halt, std::vector<Temp>& temps) {
    std::optional<os::OpenFiles> open;
    for (Temp& temp : temps) {
        if (judge_temp({}, {wall_clock()}, temp.modified) != Reason::temp_stale) continue;
        try {
            if (!open) open = os::OpenFiles::scan();
            std::atomic<pid_t> user = open->user_within(store.path_of(temp.relative())).value_or(0);
            const auto folder = store.descend(temp.folder);
            const auto again = !folder ? std::nullopt
                                       : os::survey(*folder, temp.name, halt,
                                                    [&](const os::Dir&, const std::string&, const os::Stat& stat) {
                                                        if (const auto process = open->user_of(stat.id))
                                                            user = *process;
                                                    });
            if (again && again->error) temp.survey.error = again->error;
            if (user != 0) temp.user = user;
        } catch (const Failure& failure) {
            temp.survey.error = failure.what();
        }
    }
}

} // namespace

void observe_temps(const os::Dir& store, const os::Halt& halt, Facts& facts) {
    const auto attempt = [&](const std::function<void()>& observe) {
        try {
            observe();
        } catch (const Failure& failure) {
            facts.warnings.push_back(std::string("temps are not collected: ") + failure.what());
        }
    };
    for (const char* relative : {"store/tmp", "runs/tmp", "restores/tmp"})
        attempt([&] { observe_folder(store, relative, halt, facts); });
    attempt([&] {
        list_without_trash(store, store.again(), facts); // where a full disk has had it put
        if (const auto own = gc::open_own_folder(store)) list_without_trash(store, *own, facts);
    });
    find_users(store, halt, facts.temps);
}

} // namespace awagc::awa
