#include "daemon/targets/tree/target.hpp"

#include "daemon/targets/tree/registrations.hpp"

namespace awagc::tree {

Group* Planning::open(const std::string& base, std::string_view below, Treatment treatment) {
    try {
        auto outer = os::Dir::open(base);
        auto top = outer ? outer->descend_within(below) : std::nullopt;
        if (!outer || !top) return nullptr;
        return &groups_.emplace_back(scene_, std::move(*outer), std::move(*top), std::move(treatment));
    } catch (const Failure& failure) {
        const bool is_mount = dynamic_cast<const os::MountInTheWay*>(&failure) != nullptr;
        plan.add({.kind = treatment.kind,
                  .reason = is_mount ? Reason::mount_point : Reason::unreadable}, // NOLINT(bugprone-use-after-move)
                 {.path = join(base, below), .message = failure.what()});
        return nullptr;
    }
}

void Planning::add(Group& group) {
    labels_->insert_or_assign(label_count_, group.shared_entries());
    plan.make_label = [labels = labels_](const gc::Candidate& candidate, gc::Label& label) {
        const auto& [first, entries] = *labels->lower_bound(candidate.label);
        entries->label(entries->all[candidate.label - first], label);
    };
    group.add_to(plan, label_count_);
    label_count_ += static_cast<std::uint32_t>(group.entries().all.size());
}

class Target::Guard final : public gc::Guard {
public:
    Guard(Target& target, const gc::Job& job) : target_(target), job_(job) {}

    [[nodiscard]] Duration held() const override { return held_; }

private:
    gc::Plan decide() override {
        gc::Plan plan(job_.consent);
        job_.unhurried([&] { plan = target_.make_plan(job_, false); });
        return plan;
    }

    void execute(gc::Ledger& ledger) override {
        target_.before_entries(job_, ledger, held_);
        if (ledger.plan().blocked() || !target_.planning_) return;
        job_.unhurried([&] {
            for (Group& group : target_.planning_->groups_) group.execute(ledger);
        });
    }

    Target& target_;
    const gc::Job& job_;
    Duration held_{};
};

Target::Target(const Opening& opening)
    : key_(opening.spec.id.key()), age_by_(opening.spec.options.flags.age_by.value_or(proto::AgeBy::arrival)),
      cache_(opening.cache), round_(opening.round) {}

gc::Plan Target::make_plan(const gc::Job& job, bool trusts_memory) {
    const bool remembers = job.review == gc::Review::none;
    const auto known = remembers ? cache_.take<YoungEntries>(key_) : nullptr;
    const auto young = remembers ? std::make_shared<YoungEntries>() : nullptr;
    gc::Plan plan(job.consent);
    fill(planning_.emplace(Scene{job, age_by_, round_.shared<Once<os::OpenFiles>>(os::OpenFiles::scan),
                                 round_.shared<Recent<os::OpenFiles>>(os::OpenFiles::scan),
                                 trusts_memory ? known.get() : nullptr, young.get()},
                           plan));
    if (young && !young->by_path.empty()) cache_.give_back(key_, young);
    return plan;
}

std::unique_ptr<gc::Guard> Target::guard(const gc::Job& job) { return std::make_unique<Guard>(*this, job); }

void Target::free_trash(const gc::Job& /*job*/, gc::Ledger& ledger) {
    if (!planning_) return;
    for (Group& group : planning_->groups_) group.free_trash(ledger);
}

void Target::put_back(gc::Undoing& undoing) {
    for (const gc::WaitingItem& item : undoing.items) {
        if (item.path) undoing.put_back(item, [&] { put_back_with_registrations(undoing.batch, item); });
    }
}

void Target::settle(const gc::Job& job, gc::UndoBatch& batch) {
    for (const gc::WaitingItem& item : batch.items()) {
        job.halt.check();
        hold_registrations(batch, item);
    }
}

std::unique_ptr<gc::Target> remains_of(const Opening& opening) {
    class Remains final : public Target {
    public:
        explicit Remains(const Opening& from) : Target(from), root_(from.spec.id.root) {}
        [[nodiscard]] std::vector<gc::Setting> settings() const override { return {}; }
        [[nodiscard]] std::vector<std::string> bases() const override { return {root_}; }

    private:
        void fill(Planning& /*planning*/) override {}
        std::string root_;
    };
    return std::make_unique<Remains>(opening);
}

} // namespace awagc::tree
