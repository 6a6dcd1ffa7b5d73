#include "daemon/os/survey.hpp"

#include "daemon/os/walk.hpp"

#include <unistd.h>

namespace awagc::os {
namespace {

class Surveyor final : public Visitor {
public:
    Surveyor(Survey& result, const std::function<void(FileId)>& each_file) : result_(result), each_file_(each_file) {}

    void count(const Stat& stat) {
        static const uid_t user = ::geteuid();
        result_.newest_modified = std::max(result_.newest_modified, stat.modified);
        result_.newest_changed = std::max(result_.newest_changed, stat.changed);
        result_.has_mount |= stat.mount_root;
        result_.has_foreign_owner |= stat.owner != user;
        if (stat.type == FileType::regular) result_.bytes += stat.size;
        result_.disk_bytes += stat.disk_bytes;
        if (each_file_) each_file_(stat.id);
    }

    Step visit(const Place& place) override {
        const auto stat = place.folder.stat(place.entry.name);
        if (!stat) return Step::pass;
        count(*stat);
        return stat->type == FileType::folder ? Step::enter : Step::pass;
    }

    void found_mount(const Place& /*place*/) override { result_.has_mount = true; }
    void failed(const Place& /*place*/, const Failure& failure) override { result_.error = failure.what(); }

private:
    Survey& result_;
    const std::function<void(FileId)>& each_file_;
};

} // namespace

std::optional<Survey> survey(const Dir& parent, const std::string& name, const Halt& halt,
                             const std::function<void(FileId)>& each_file) {
    Survey result;
    Surveyor surveyor(result, each_file);
    try {
        const auto top = parent.stat(name);
        if (!top) return std::nullopt;
        result.top = *top;
        surveyor.count(*top);
        if (top->type != FileType::folder) return result;
        result.has_mount |= top->leaves(parent.stat().id.device);
        if (result.has_mount) return result;
        const auto folder = parent.child(name);
        if (!folder) return std::nullopt;
        walk(*folder, surveyor, halt);
    } catch (const Failure& failure) {
        result.error = failure.what();
    }
    return result;
}

} // namespace awagc::os
