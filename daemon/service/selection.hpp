#pragma once

#include "daemon/service/context.hpp"
#include "daemon/service/params.hpp"

namespace awagc::service {

/// Which targets a request means, and with what options.
struct Selection {
    Selection() = default;
    explicit Selection(Params& params);

    /// Whether it names anything. A sweep that does not means the targets of its plan.
    [[nodiscard]] bool given() const { return !cwd.empty() || is_explicit(); }
    [[nodiscard]] bool is_explicit() const { return everywhere || !root.empty() || !rule.empty(); }

    /// Finding none is a not-found `Failure`.
    [[nodiscard]] std::vector<Chosen> choose(const Context& context, const Config& config) const;
    /// The nearest target of each type, from `path` upwards.
    [[nodiscard]] std::vector<Chosen> nearest(const Context& context, const std::string& path) const;
    /// Every project below `root` or `cwd`.
    [[nodiscard]] std::vector<Chosen> scan(const Context& context, const os::Halt& halt) const;
    /// The CleverAgents state in the home folder.
    [[nodiscard]] Chosen home_agents(const Context& context) const;

    std::string cwd;
    std::string root;
    std::string rule;
    bool everywhere = false;
    std::optional<Type> type;
    /// Of `root`, or else of `cwd`, as the client sees it.
    std::optional<os::FileId> root_id;
    Options options;

private:
    [[nodiscard]] bool admits(Type candidate) const;
    [[nodiscard]] std::string start() const;
    [[nodiscard]] std::vector<Chosen> enrolled(const Context& context) const;
    [[noreturn]] void found_none(const std::string& where) const;
};

} // namespace awagc::service
