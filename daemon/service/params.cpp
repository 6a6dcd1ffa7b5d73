#include "daemon/service/params.hpp"

#include "daemon/gc/quantities.hpp"
#include "proto/json.hpp"

#include <fmt/core.h>

namespace awagc::service {

void Params::reject(std::string_view name, std::string_view expected) {
    throw Failure(Exit::usage, fmt::format("{} must be {}", name, expected));
}

const Json* Params::find(std::string_view name) {
    const auto found = object_.find(name);
    if (found == object_.end()) return nullptr;
    read_.push_back(&*found);
    return found->is_null() ? nullptr : &*found;
}

std::optional<bool> Params::boolean(std::string_view name) {
    const Json* value = find(name);
    if (value == nullptr) return std::nullopt;
    if (!value->is_boolean()) reject(name, "true or false");
    return value->get<bool>();
}

std::optional<std::int64_t> Params::count(std::string_view name) {
    const Json* value = find(name);
    if (value == nullptr) return std::nullopt;
    if (!value->is_number_integer() || value->get<std::int64_t>() < 0) reject(name, "a whole number, 0 or more");
    return value->get<std::int64_t>();
}

std::string Params::text(std::string_view name) {
    const Json* value = find(name);
    if (value == nullptr) return {};
    const auto* text = value->get_ptr<const std::string*>();
    if (text == nullptr || text->empty() || text->find('\0') != std::string::npos) {
        reject(name, "a string that is not empty and has no NUL");
    }
    return *text;
}

std::string Params::path(std::string_view name) {
    std::string value = text(name);
    if (!value.empty() && !value.starts_with('/')) reject(name, "an absolute path");
    return value;
}

std::optional<os::FileId> Params::file_id(std::string_view name) {
    const Json* value = find(name);
    if (value == nullptr) return std::nullopt;
    for (const char* part : {"device", "inode"}) {
        if (!value->contains(part) || !value->at(part).is_number_unsigned()) reject(name, "{device, inode}");
    }
    return os::FileId{.device = value->at("device"), .inode = value->at("inode")};
}

std::optional<Environment> Params::environment() {
    const Json* value = find("env");
    if (value == nullptr) return std::nullopt;
    const auto is_text = [](const Json& member) {
        return member.is_string() && member.get_ref<const std::string&>().find('\0') == std::string::npos;
    };
    if (!value->is_object() ||
        !std::ranges::all_of(value->get_ref<const Json::object_t&>(), is_text, &Json::object_t::value_type::second)) {
        reject("env", "an object of strings");
    }
    return for_request(value->get<Environment>());
}

Options Params::options() {
    Options options{.keep_last = count("keep_last"),
                    .committed = flag("committed"),
                    .config = path("config"),
                    .all = flag("all"),
                    .environment = environment()};
    if (const std::string age = text("older_than"); !age.empty()) {
        options.older_than = gc::parse_awa_duration(age);
        if (!options.older_than) {
            reject(fmt::format(R"(--older-than is "{}", but)", age), "a whole number and d, h, m or s, such as 30d");
        }
        if (options.older_than == Duration::zero()) options.older_than.reset();
    }
    for (const Kind kind : {Kind::run, Kind::checkpoint, Kind::blob}) {
        if (!flag(std::string(token(kind)) + "s_only")) continue;
        if (options.only)
            throw Failure(Exit::usage, "--runs-only, --checkpoints-only and --blobs-only exclude one another");
        options.only = kind;
    }
    return options;
}

void Params::finish() const {
    for (auto member = object_.begin(); member != object_.end(); ++member) {
        if (std::ranges::find(read_, &*member) != read_.end()) continue;
        throw Failure(Exit::usage, fmt::format(R"(this method has no parameter "{}")", member.key()));
    }
}

} // namespace awagc::service
