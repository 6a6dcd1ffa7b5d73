#include "daemon/os/survey.hpp"

#include <algorithm>
#include <forward_list>
#include <map>
#include <unistd.h>

namespace awagc::os {
namespace {

/// Starting threads costs as much as examining a hundred files, and callers often have a thread for each core already.
constexpr std::size_t steps_before_sharing = 8192;

bool is_foreign(const Stat& stat) {
    static const uid_t user = ::geteuid();
    return stat.owner != user;
}

/// One thread's part of a survey.
class Surveyor final : public Visitor {
public:
    explicit Surveyor(const Notice& notice) : notice_(notice) {}

    void count(const Dir& folder, const std::string& name, const Stat& stat) {

        part_.newest_modified = std::max(part_.newest_modified, stat.modified);
        part_.newest_arrived = std::max(part_.newest_arrived, stat.arrived());
        part_.has_mount |= stat.mount_root;
        part_.has_foreign_owner |= is_foreign(stat);
        if (stat.type == FileType::regular) part_.bytes += stat.size;
        part_.disk_bytes += stat.disk_bytes();
        if (stat.has_other_names()) names_.emplace_back(Survey::Shared{stat.id, stat.allocated}, stat.links);
        if (notice_) notice_(folder, name, stat);
    }

    Step visit(const Place& place) override {
        if (place.entry.type == FileType::folder) return Step::enter; // it is examined once it is open
        const auto stat = place.folder.stat(place.entry.name);
        if (stat && stat->type == FileType::folder) return Step::enter;
        if (stat) count(place.folder, place.entry.name, *stat);
        return Step::pass;
    }

    void entered(const Dir& folder, const Stat& stat) override { count(folder, "", stat); }
    void found_mount(const Place& /*place*/) override { part_.has_mount = true; }

    void failed(const Place& place, const Failure& failure) override {
        part_.error = failure.what();
        if (Stat stat; stat_at(place.folder.fd(), place.entry.name.c_str(), Links::keep, stat) == 0) {
            part_.has_foreign_owner |= is_foreign(stat);
        }
    }

    /// `unseen` counts, for each file with several names, those that no part has met.
    void add_to(Survey& whole, std::map<Survey::Shared, std::uint32_t>& unseen) const {
        whole.newest_modified = std::max(whole.newest_modified, part_.newest_modified);
        whole.newest_arrived = std::max(whole.newest_arrived, part_.newest_arrived);
        whole.bytes += part_.bytes;
        whole.disk_bytes += part_.disk_bytes;
        whole.has_mount |= part_.has_mount;
        whole.has_foreign_owner |= part_.has_foreign_owner;
        if (part_.error) whole.error = part_.error;
        for (const auto& [file, links] : names_) --unseen.try_emplace(file, links).first->second;
    }

private:
    const Notice& notice_;
    Survey part_;
    std::vector<std::pair<Survey::Shared, std::uint32_t>> names_;
};

} // namespace

std::optional<Survey> survey(const Dir& parent, const std::string& name, const Halt& halt, const Notice& notice) {
    Survey result;
    std::forward_list<Surveyor> parts;
    const auto new_part = [&]() -> Surveyor& { return parts.emplace_front(notice); };
    try {
        const auto top = parent.stat(name);
        if (!top) return std::nullopt;
        result.top = *top;
        result.has_foreign_owner = is_foreign(*top);
        result.has_mount = top->leaves(parent.device());
        if (top->type != FileType::folder || result.has_mount) {
            new_part().count(parent, name, *top);
        } else if (const auto folder = parent.child(name)) {
            walk_together(*folder, new_part, steps_before_sharing, halt);
        } else {
            return std::nullopt;
        }
    } catch (const Failure& failure) {
        result.error = failure.what();
    }
    std::map<Survey::Shared, std::uint32_t> unseen;
    for (const Surveyor& part : parts) part.add_to(result, unseen);
    for (const auto& [file, names_elsewhere] : unseen) {
        names_elsewhere == 0 ? static_cast<void>(result.disk_bytes += file.allocated) : result.shared.push_back(file);
    }
    return result;
}

} // namespace awagc::os
