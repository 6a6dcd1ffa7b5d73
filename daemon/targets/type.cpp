#include "daemon/targets/type.hpp"

#include <set>

namespace awagc {

const TargetType* TargetTypes::find(std::string_view token) const {
    const auto found = std::ranges::find(types_, token, &TargetType::token);
    return found == types_.end() ? nullptr : *found;
}

proto::TargetRef TargetTypes::ref(const TargetId& id) const {
    const TargetType* type = find(id.type);
    return {id.type, id.root, id.name, type != nullptr ? std::string(type->title) : id.type};
}

std::vector<std::string> TargetTypes::variable_names() const {
    std::set<std::string> names{"HOME"};
    for (const TargetType* type : types_) {
        for (const TargetType::Variable& variable : type->variables) names.emplace(variable.name);
    }
    return {names.begin(), names.end()};
}

Environment TargetTypes::needed_of(const Environment& environment) const {
    Environment needed;
    const auto keep = [&](const TargetType::Variable& variable) {
        const auto found = environment.find(variable.name);
        if (found == environment.end()) return;
        const auto& [name, value] = *found;
        if (value.contains('\0')) throw Failure(Exit::usage, name + " must have no NUL");
        needed[name] = variable.without_secrets != nullptr ? variable.without_secrets(value) : value;
    };
    keep({"HOME"});
    for (const TargetType* type : types_) std::ranges::for_each(type->variables, keep);
    return needed;
}

} // namespace awagc
