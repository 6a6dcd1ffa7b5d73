#include "daemon/targets/tree/look.hpp"

#include "daemon/gc/own_folder.hpp"
#include "daemon/gc/protection.hpp"

#include <atomic>
#include <mutex>

namespace awagc::tree {
namespace {

/// Notes what is rare among a survey's files. The survey may call it on several threads.
class Watcher {
public:
    Watcher(const os::Dir& parent, const std::string& name, Time too_new, const OpenFilesSource& source, Look& look)
        : parent_(parent), name_(name), too_new_(too_new), source_(source), look_(look) {}

    void notice(const os::Dir& folder, const std::string& name, const os::Stat& stat) {
        if (stat.modified <= too_new_) {
            if (const os::OpenFiles* open = open_files()) used_by(open->user_of(stat.id));
        }
        if (stat.type == os::FileType::symlink) note_symlink(folder, name);
        if (stat.type == os::FileType::socket && os::is_bound(folder, name)) {
            protect({Reason::in_use, "a program is listening at " + folder.path_of(name)});
        }
        if (stat.type == os::FileType::folder) note_folder(folder);
        if (Repositories::is_of_interest(folder, name, stat)) {
            const std::scoped_lock lock(mutex_);
            look_.repositories.note(folder, name, stat);
        }
    }

    void finish() {
        if (open_ != nullptr) used_by(open_->user_within(entry()));
    }

private:
    [[nodiscard]] std::string entry() const { return parent_.path_of(name_); }

    const os::OpenFiles* open_files() {
        if (asked_.load(std::memory_order_acquire)) return open_;
        const std::scoped_lock lock(mutex_);
        try {
            if (!asked_) open_ = &source_();
        } catch (const Failure& failure) {
            look_.protection = {Reason::unreadable, failure.what()};
        }
        asked_.store(true, std::memory_order_release);
        return open_;
    }

    void protect(gc::Decision decision) {
        const std::scoped_lock lock(mutex_);
        if (!look_.protection) look_.protection = std::move(decision);
    }

    void used_by(std::optional<pid_t> process) {
        if (process && !is_used_.exchange(true)) protect({Reason::in_use, os::used_by(*process)});
    }

    void note_symlink(const os::Dir& folder, const std::string& name) {
        const auto held = folder.link(name);
        const std::string target = held ? normal(absolute_from(folder.path(), *held)) : entry();
        if (is_within(target, entry())) return;
        const std::scoped_lock lock(mutex_);
        look_.symlinks.push_back({folder.path_of(name), target});
    }

    /// An own folder is there only while it has pins, or something that waits.
    void note_folder(const os::Dir& folder) {
        const std::string_view name = std::string_view(folder.path()).substr(folder.path().rfind('/') + 1);
        if (!gc::is_ours(name) || gc::is_trash(name)) return;
        protect({Reason::pinned, folder.path() + " has pins, or items that wait in the undo window",
                 "`awagc-client unpin` and `awagc-client empty` there."});
    }

    const os::Dir& parent_;
    const std::string& name_;
    Time too_new_;
    const OpenFilesSource& source_;
    Look& look_;
    std::mutex mutex_;
    std::atomic<bool> asked_ = false;
    std::atomic<bool> is_used_ = false;
    const os::OpenFiles* open_ = nullptr;
};

} // namespace

std::optional<Look> look_at(const os::Dir& parent, const std::string& name, Time too_new,
                            const OpenFilesSource& open_files, const os::Halt& halt) {
    Look look;
    Watcher watcher(parent, name, too_new, open_files, look);
    auto survey = os::survey(parent, name, halt, [&watcher](const auto&... file) { watcher.notice(file...); });
    if (!survey) return std::nullopt;
    watcher.finish();
    look.survey = std::move(*survey);
    if (auto protection = gc::protection_in(look.survey)) look.protection = std::move(protection);
    if (look.survey.has_foreign_owner && !look.survey.has_mount) look.protection = {Reason::foreign_owner};
    return look;
}

} // namespace awagc::tree
