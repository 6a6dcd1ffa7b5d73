#include "base/paths.hpp"

#include <algorithm>
#include <filesystem>

namespace awagc {

std::string join(std::string_view folder, std::string_view name) {
    std::string path;
    path.reserve(folder.size() + 1 + name.size());
    path += folder;
    if (!folder.empty() && !folder.ends_with('/') && !name.empty()) path += '/';
    return path += name;
}

std::string absolute_from(std::string_view base, std::string_view path) {
    return path.starts_with('/') ? std::string(path) : join(base, path);
}

std::string expand_home(std::string_view path, std::string_view home) {
    if (path == "~") return std::string(home);
    return path.starts_with("~/") ? join(home, path.substr(2)) : std::string(path);
}

std::string parent_of(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    if (slash == std::string_view::npos) return {};
    return std::string(path.substr(0, std::max<std::size_t>(slash, 1)));
}

std::string name_of(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

bool is_within(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) &&
           (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

std::string relative_to(std::string_view path, std::string_view folder) {
    path.remove_prefix(folder.size());
    return std::string(path.substr(path.starts_with('/') ? 1 : 0));
}

std::string normal(std::string_view path) {
    std::string result = std::filesystem::path(path).lexically_normal();
    if (result.size() > 1 && result.ends_with('/')) result.pop_back();
    return result;
}

} // namespace awagc
