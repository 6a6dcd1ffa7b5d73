#include "daemon/service/state/enrolment.hpp"

#include "daemon/os/stat.hpp"

#include <fmt/format.h>

namespace awagc::service {
namespace {

using gc::Setting;
using Limit = Enrolment::Limit;
using Origin = gc::Source::Origin;

Limit limit_of(const Setting& setting) {
    const auto& [origin, where] = setting.source;
    return {setting.name, setting.value, setting.keeps,
            origin == Origin::file ? std::optional(where.substr(0, where.rfind(':'))) : std::nullopt};
}

bool has_fallen_back(const Setting& now, const Limit& then) {
    if (now.source.origin == Origin::flag || now.source.origin == Origin::variable) return false;
    return now.source.is_built_in() || (then.file && !os::peek(*then.file));
}

} // namespace

std::optional<std::string> identity_of(const TargetId& id) {
    const auto root = id.is_project() ? os::peek(id.root, os::Links::keep) : std::nullopt;
    if (!root) return std::nullopt;
    return fmt::format("{}:{}#{}", id.type, id.name.value_or(""), root->id.inode);
}

Enrolment Enrolment::of(const TargetSpec& spec, const std::vector<Setting>& settings) {
    Enrolment enrolment{spec.id, {spec.options.flags, spec.options.environment}};
    enrolment.note_identity();
    for (const Setting& setting : settings) enrolment.policy.push_back(limit_of(setting));
    return enrolment;
}

bool Enrolment::note_identity() {
    constexpr std::size_t identity_limit = 4;
    const auto identity = identity_of(id);
    if (!identity || std::ranges::contains(identities, *identity)) return false;
    if (identities.size() == identity_limit) identities.erase(identities.begin());
    identities.push_back(*identity);
    return true;
}

std::optional<std::string> Enrolment::tightened_by(const std::vector<Setting>& settings, gc::Review review) const {
    for (const Setting& now : settings) {
        const auto then = std::ranges::find(policy, now.name, &Limit::name);
        if (then == policy.end()) continue;
        const bool keeps_less = now.role == Setting::Role::retention && now.keeps < then->keeps;
        const bool has_moved = now.role == Setting::Role::scope && now.value != then->value;
        if (review == gc::Review::none ? keeps_less || has_moved : keeps_less && has_fallen_back(now, *then)) {
            return fmt::format("{} is {} ({}), but was {}", now.name, now.value, now.source.where, then->value);
        }
    }
    return std::nullopt;
}

std::optional<std::string> Enrolment::stricter_than(const std::vector<Setting>& settings) const {
    const proto::Flags& flags = options.flags;
    if (!flags.keep_last && !flags.older_than && !flags.max_size) return std::nullopt;
    for (const Limit& then : policy) {
        const auto now = std::ranges::find(settings, then.name, &Setting::name);
        if (then.file ||
            (now == settings.end() ? !flags.max_size : now->keeps <= then.keeps || now->source.origin == Origin::flag))
            continue;
        return then.name + " = " + then.value;
    }
    return std::nullopt;
}

std::vector<Setting> Enrolment::unseen_among(std::vector<Setting> settings) const {
    std::erase_if(settings, [&](const Setting& setting) {
        return setting.role != Setting::Role::retention || setting.keeps == Setting::keeps_everything ||
               std::ranges::contains(policy, setting.name, &Limit::name);
    });
    return settings;
}

bool Enrolment::raise(const std::vector<Setting>& settings) {
    bool changed = false;
    for (const Setting& now : settings) {
        const auto then = std::ranges::find(policy, now.name, &Limit::name);
        const bool is_lasting = now.source.origin == Origin::file || now.source.is_built_in();
        if (!is_lasting || then == policy.end() || now.keeps <= then->keeps) continue;
        *then = limit_of(now);
        changed = true;
    }
    return changed;
}

bool Enrolment::lengthen(const Environment& environment, const std::vector<Setting>& settings) {
    bool changed = false;
    for (const Setting& now : settings) {
        const auto then = std::ranges::find(policy, now.name, &Limit::name);
        const auto value = lookup(environment, now.variable);
        if (!options.env || then == policy.end() || now.keeps <= then->keeps ||
            value == lookup(*options.env, now.variable))
            continue;
        options.env->erase(now.variable);
        if (value) options.env->emplace(now.variable, *value);
        *then = limit_of(now);
        changed = true;
    }
    return changed;
}

} // namespace awagc::service
