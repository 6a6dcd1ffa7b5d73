#include "daemon/gc/pins.hpp"

#include "base/codec.hpp"
#include "base/text.hpp"
#include "daemon/gc/own_folder.hpp"

#include <unistd.h>

namespace awagc::gc {
namespace {

constexpr std::size_t pins_size_limit = 256 << 20;

std::vector<Pin> pins_in(const std::optional<os::File>& file) {
    std::vector<Pin> pins;
    if (!file) return pins;
    for (const std::string& line : split(file->contents(pins_size_limit), '\n')) {
        try {
            if (!trim(line).empty()) pins.push_back(decode<Pin>(parse_json(line)));
        } catch (const Failure& failure) {
            throw Failure(Exit::damaged, file->path() + " is damaged: " + failure.what());
        }
    }
    return pins;
}

std::string lines_of(const std::vector<Pin>& pins) {
    std::string text;
    std::set<decltype(Pin().identity())> written;
    for (const Pin& pin : pins) {
        if (written.insert(pin.identity()).second) text += dump_json(encode(pin)) + '\n';
    }
    return text;
}

} // namespace

std::vector<Pin> read_pins(const os::Dir& base) {
    const auto folder = open_own_folder(base);
    return pins_in(folder ? folder->file(pins_name) : std::nullopt);
}

void change_pins(const os::Dir& base, const std::function<void(std::vector<Pin>&)>& change) {
    {
        const os::Dir folder = lock_own_folder(base);
        auto pins = pins_in(folder.file(pins_name));
        change(pins);
        if (!pins.empty()) return folder.replace_file(pins_name, lines_of(pins));
        folder.unlink(pins_name);
    }
    drop_own_folder_if_unused(base);
}

/// A pin that another process sets during a long sweep holds for what the sweep has not yet reached.
void Pins::renew_if_old() {
    const auto began = Stopwatch::now();
    if (began < expiry_) return;
    folders_read_.clear();
    last_folder_.clear();
    paths_.clear();
    ids_.clear();
    problem_.reset();
    for (const std::string& base : bases_) read(base);
    expiry_ = Stopwatch::now() + std::max<Duration>(std::chrono::milliseconds(25), 10 * (Stopwatch::now() - began));
}

/// Another user's pins count too where they can be read, as when root sweeps in a container.
void Pins::read(const std::string& base) {
    if (!folders_read_.insert(base).second) return;
    for (const std::string& name : {std::string(".awagc"), ".awagc-" + std::to_string(::geteuid())}) {
        const std::string folder = join(base, name);
        std::optional<os::Stat> stat;
        try {
            stat = os::stat_path(folder, os::Links::keep);
            if (!stat) continue;
            for (const Pin& pin : pins_in(os::File::open(join(folder, pins_name)))) {
                if (pin.path) paths_.insert(join(base, *pin.path));
                if (!pin.path && pin.id) ids_.insert(*pin.id);
            }
        } catch (const Failure& failure) {
            const auto above = os::peek(base);
            const bool is_a_strangers = stat && above && stat->owner != ::geteuid() &&
                                        own_folder_name(*above) != ".awagc" && stat->owner != above->owner;
            if (!is_a_strangers) problem_ = failure.what();
        }
    }
}

bool Pins::may_cover(Kind kind) {
    if (!is_bulk(kind)) return true;
    const std::scoped_lock lock(mutex_);
    renew_if_old();
    return !paths_.empty() || problem_;
}

std::optional<Decision> Pins::objection_to(Kind kind, const Label& label) {
    const std::scoped_lock lock(mutex_);
    renew_if_old();
    const std::string_view path = label.path;
    if (const std::string_view above = path.substr(0, path.rfind('/'));
        has_own_path(kind) && !is_bulk(kind) && above != last_folder_) {
        last_folder_ = above;
        for (std::string folder = last_folder_; folder.size() > 1; folder = parent_of(folder)) read(folder);
    }
    if (problem_) return Decision{Reason::unreadable, "it may be pinned: " + *problem_};
    if (!has_own_path(kind)) return ids_.contains(label.id) ? std::optional(Decision{Reason::pinned}) : std::nullopt;
    if (paths_.empty()) return std::nullopt;

    for (std::string_view above = path; !above.empty(); above = above.substr(0, above.rfind('/'))) {
        if (paths_.contains(above)) return Decision{Reason::pinned};
    }
    const auto below = paths_.lower_bound(label.path + '/');
    if (below != paths_.end() && is_within(*below, path)) return Decision{Reason::pinned, *below + " is pinned"};
    return std::nullopt;
}

} // namespace awagc::gc
