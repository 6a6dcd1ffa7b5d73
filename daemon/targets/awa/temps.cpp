#include "daemon/targets/awa/temps.hpp"

#include "daemon/gc/trash.hpp"

#include <algorithm>

namespace awagc::awa {
namespace {

void observe_folder(const os::Dir& store, const std::string& relative, const os::Halt& halt, Facts& facts) {
    const auto folder = store.descend_within(relative);
    if (!folder) return;
    auto entries = folder->list();
    std::ranges::sort(entries, {}, &os::DirEntry::name);
    for (const auto& [name, type] : entries) {
        if (gc::is_trash(name)) {
            facts.trash.push_back({.folder = relative, .name = name});
        } else if (!relative.empty() && type != os::FileType::symlink) {
            const auto survey = os::survey(*folder, name, halt);
            if (survey) facts.temps.push_back({{relative, name, *survey}, survey->top.modified});
        }
    }
}

} // namespace

void observe_temps(const os::Dir& store, const os::Halt& halt, Facts& facts) {
    // `.awa` itself holds no temps, but takes the trash when its usual home is unfit.
    for (const char* relative : {"store/tmp", "runs/tmp", "restores/tmp", ""}) {
        try {
            observe_folder(store, relative, halt, facts);
        } catch (const Failure& failure) {
            facts.warnings.push_back(std::string("temps are not collected: ") + failure.what());
        }
    }
}

} // namespace awagc::awa
