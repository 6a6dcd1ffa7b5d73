#pragma once

#include <string>
#include <string_view>

/// Paths as text. Nothing here touches the disk.
namespace awagc {

std::string join(std::string_view folder, std::string_view name);
/// `path` itself if it is absolute, else below `base`.
std::string absolute_from(std::string_view base, std::string_view path);
/// Replaces a leading `~`.
std::string expand_home(std::string_view path, std::string_view home);
/// The parent of "/" is "/", and that of a bare name is "".
std::string parent_of(std::string_view path);
std::string name_of(std::string_view path);
/// Whether `path` is `folder` or lies below it.
bool is_within(std::string_view path, std::string_view folder);
/// The part of `path` below `folder`, within which it must be.
std::string relative_to(std::string_view path, std::string_view folder);
/// Without `.`, `..` and repeated or final slashes.
std::string normal(std::string_view path);

} // namespace awagc
