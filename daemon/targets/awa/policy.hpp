#pragma once

#include "daemon/gc/job.hpp"
#include "daemon/targets/spec.hpp"

/// awa's retention rules: pure functions, in which the first row that applies gives the reason.
namespace awagc::awa {

struct Policy {
    gc::Sourced<std::int64_t> keep_last{100};
    gc::Sourced<Duration> keep_runs_for{std::chrono::days(14)};
    gc::Sourced<Duration> keep_restores_for{std::chrono::days(14)};
    gc::Sourced<Duration> lock_timeout{std::chrono::seconds(5)};
    /// Lowers `keep_last` until what stays fits.
    std::optional<std::uint64_t> max_size;
    /// Newer checkpoints stay.
    std::optional<gc::Sourced<Duration>> older_than;
    gc::Sourced<bool> committed{false};
    /// The one kind to collect.
    std::optional<gc::Sourced<Kind>> only;
    /// Lists a record whose manifest is bad twice, as awa does: as retained, and as blocked.
    bool compatible = false;
    std::vector<std::string> warnings;

    [[nodiscard]] bool filters(Kind kind) const { return only && only->value != kind; }
};

/// When the decision is made.
struct Moment {
    Time now;
    /// The committer time of HEAD, if `committed` asks for it and git gave it.
    std::optional<Time> head;
    gc::Review review = gc::Review::by_person;
};

bool lacks_head(const Policy& policy, const Moment& moment);

/// `rank` is 0 for the newest.
Reason judge_checkpoint(const Policy& policy, const Moment& moment, std::int64_t rank, Time created);
Reason judge_run(const Policy& policy, const Moment& moment, Time finished);
Reason judge_restore(const Policy& policy, const Moment& moment, Time created);
Reason judge_temp(const Policy& policy, const Moment& moment, Time modified);

enum class Reach : std::uint8_t { unreferenced, referenced };
Reason judge_blob(const Policy& policy, const Moment& moment, Reach reach, Time arrived);

} // namespace awagc::awa
