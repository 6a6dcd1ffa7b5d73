#pragma once

#include "daemon/gc/target.hpp"
#include "proto/fd.hpp"

namespace awagc::tree {

/// Lets sweeps of one folder take turns, whichever process they are in. It shuts out no writer.
class Guard : public gc::Guard {
public:
    Guard(gc::Target& target, const gc::Job& job, const std::string& folder);

    gc::Plan decide() override { return gc::look(target_, job_); }
    [[nodiscard]] Duration held() const override { return {}; }

protected:
    [[nodiscard]] const gc::Job& job() const { return job_; }

private:
    gc::Target& target_;
    const gc::Job& job_;
    Fd turn_;
};

} // namespace awagc::tree
