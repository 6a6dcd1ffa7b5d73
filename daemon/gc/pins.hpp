#pragma once

#include "daemon/gc/candidate.hpp"
#include "daemon/os/dir.hpp"

#include <map>
#include <mutex>
#include <set>

namespace awagc::gc {

/// One line of an own folder's `pins`, whose format these members are.
struct Pin {
    Kind kind{};
    std::optional<std::string> id;
    /// Relative to the base. Nothing for an item without a path of its own.
    std::optional<std::string> path;
    std::optional<std::string> description;
    std::optional<Time> time;
    /// The sweep whose undoing set it.
    std::optional<std::string> sweep_id;
    AWAGC_FIELDS(kind, id, path, description, time, sweep_id)

    [[nodiscard]] auto identity() const { return std::tuple(path, path ? std::nullopt : id); }
};

/// Throws a `Failure` if they cannot be read, which is never taken for none.
std::vector<Pin> read_pins(const os::Dir& base);
/// Changes a base's pins durably. One that is there twice is kept once.
void change_pins(const os::Dir& base, const std::function<void(std::vector<Pin>&)>& change);

/// Tells which candidates are pinned. It asks the target's bases and every folder above a candidate, so a pin holds
/// against another target that reaches the same files. Thread-safe.
class Pins {
public:
    explicit Pins(std::vector<std::string> bases) : bases_(std::move(bases)) {}

    /// False only if no candidate of this kind can be pinned, which spares the making of labels.
    bool may_cover(Kind kind);
    std::optional<Decision> objection_to(Kind kind, const Label& label);

private:
    void renew_if_old();
    void read(const std::string& base);

    std::vector<std::string> bases_;
    std::mutex mutex_;
    Stopwatch::time_point expiry_;
    std::set<std::string, std::less<>> folders_read_;
    /// It and all above it have been read.
    std::string last_folder_;
    std::set<std::string, std::less<>> paths_;
    std::set<std::string> ids_;
    std::optional<std::string> problem_;
};

} // namespace awagc::gc
