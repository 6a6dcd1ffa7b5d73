#pragma once

#include "daemon/os/stat.hpp"
#include "daemon/targets/options.hpp"
#include "proto/json_fwd.hpp"

#include <vector>

namespace awagc::service {

/// A request's named parameters. A null counts as not given; a wrong type is a usage `Failure`.
class Params {
public:
    explicit Params(const Json& object) : object_(object) {}

    std::optional<bool> boolean(std::string_view name);
    bool flag(std::string_view name) { return boolean(name).value_or(false); }
    std::optional<std::int64_t> count(std::string_view name);
    /// Empty if it is not given, and only then.
    std::string text(std::string_view name);
    /// The same, for an absolute path.
    std::string path(std::string_view name);
    std::optional<os::FileId> file_id(std::string_view name);
    /// The retention flags and `env`.
    Options options();
    std::optional<Environment> environment();

    /// Refuses any parameter that was not asked for: a misspelt flag must not fall back to a shorter default.
    void finish() const;

    [[noreturn]] static void reject(std::string_view name, std::string_view expected);

private:
    const Json* find(std::string_view name);

    const Json& object_;
    std::vector<const Json*> read_;
};

} // namespace awagc::service
