#include "daemon/targets/tree/target.hpp"

#include "daemon/os/flock.hpp"

#include <fcntl.h>

namespace awagc::tree {

class Target::Guard final : public gc::Guard {
public:
    Guard(Target& target, const gc::Job& job, const std::string& folder)
        : target_(target), job_(job), turn_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
        // A folder that cannot be opened yields no entries either.
        if (!turn_ || os::lock_within(turn_.get(), folder, std::chrono::minutes(1), job.halt)) return;
        throw Failure(Exit::lease_timeout,
                      "another sweep has held " + folder + " for a minute; try again when it is done");
    }

    gc::Plan decide() override { return gc::look(target_, job_); }

    void execute(gc::Ledger& ledger) override {
        target_.before_entries(job_, ledger, held_);
        if (!ledger.plan().blocked() && target_.collection_) target_.collection_->execute(job_, ledger);
    }

    [[nodiscard]] Duration held() const override { return held_; }

private:
    Target& target_;
    const gc::Job& job_;
    Fd turn_;
    Duration held_{};
};

std::unique_ptr<gc::Guard> Target::guard(const gc::Job& job) {
    return std::make_unique<Guard>(*this, job, shared_folder());
}

void Target::free_trash(const gc::Job& job, gc::Ledger& ledger) {
    if (collection_) collection_->free_trash(job, ledger);
}

} // namespace awagc::tree
