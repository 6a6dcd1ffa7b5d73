#include "daemon/targets/awa/policy.hpp"

namespace awagc::awa {
namespace {

using enum Reason;

constexpr std::chrono::hours temp_lifetime{24};

bool uncommitted(const Policy& policy, const Moment& moment, Time time) {
    return policy.committed.value && moment.head && time >= *moment.head;
}

} // namespace

bool lacks_head(const Policy& policy, const Moment& moment) { return policy.committed.value && !moment.head; }

Reason judge_checkpoint(const Policy& policy, const Moment& moment, std::int64_t rank, Time created) {
    if (rank == 0) return checkpoint_latest;
    if (rank < policy.keep_last.value) return checkpoint_within_keep_last;
    if (policy.older_than && created > moment.now - policy.older_than->value) return checkpoint_too_recent;
    if (lacks_head(policy, moment)) return git_unavailable;
    if (uncommitted(policy, moment, created)) return checkpoint_not_committed;
    if (policy.filters(Kind::checkpoint)) return subsystem_filtered;
    return checkpoint_expired;
}

Reason judge_run(const Policy& policy, const Moment& moment, Time finished) {
    if (finished > moment.now - policy.keep_runs_for.value) return run_too_recent;
    if (lacks_head(policy, moment)) return git_unavailable;
    if (uncommitted(policy, moment, finished)) return run_not_committed;
    if (policy.filters(Kind::run)) return subsystem_filtered;
    return run_expired;
}

Reason judge_restore(const Policy& policy, const Moment& moment, Time created) {
    if (created >= moment.now - policy.keep_restores_for.value) return restore_too_recent;
    if (policy.filters(Kind::restore)) return subsystem_filtered;
    if (lacks_head(policy, moment)) return git_unavailable;
    return restore_expired;
}

Reason judge_temp(const Policy& policy, const Moment& moment, Time modified) {
    if (modified >= moment.now - temp_lifetime) return temp_fresh;
    if (lacks_head(policy, moment)) return git_unavailable;
    if (policy.filters(Kind::temp)) return subsystem_filtered;
    return temp_stale;
}

Reason judge_blob(const Policy& policy, const Moment& moment, Reach reach, Time arrived) {
    if (reach == Reach::referenced) return blob_referenced;
    if (policy.filters(Kind::blob)) return subsystem_filtered;
    // A store that is being restored gets its blobs before its checkpoints.
    if (moment.review == gc::Review::none && arrived > moment.now - temp_lifetime) return arrived_recently;
    return blob_unreachable;
}

} // namespace awagc::awa
