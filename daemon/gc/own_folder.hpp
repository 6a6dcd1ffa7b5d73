#pragma once

#include "daemon/os/dir.hpp"

/// awagc's own folder inside a target holds its pins, what waits in the undo window, and sometimes trash. It lies in
/// a *base*: a folder of the target, on the file system of the items, so that holding one is a rename.
namespace awagc::gc {

constexpr const char* pins_name = "pins";
constexpr std::string_view batch_prefix = "undo-";

/// `.awagc`, or `.awagc-UID` in a base that is not this user's alone.
std::string own_folder_name(const os::Stat& base);
/// Whether a name is that of an own folder or of trash, neither of which is ever a candidate.
inline bool is_ours(std::string_view name) { return name == ".awagc" || name.starts_with(".awagc-"); }

/// Trash is what a sweep has taken out of a target, in one step, and has yet to free.
std::string new_trash_name();
/// One that tells, even after a kill, whether the trash had a given name before.
std::string new_trash_name_for(std::string_view name);
bool is_trash_of(std::string_view trash, std::string_view name);
bool is_trash(std::string_view name);

/// Nothing if there is none. Throws a `Failure` if another user has put something in its place.
std::optional<os::Dir> open_own_folder(const os::Dir& base);
/// Makes a folder for trash in it. This waits for no other job, so a guard that shuts writers out may call it.
os::Dir make_trash_folder(const os::Dir& base);
/// Makes it for what is to last, hidden from git and from the tools whose ignore files have been named. Targets can
/// share a base, so other jobs can neither lock nor remove it while the result lasts.
os::Dir lock_own_folder(const os::Dir& base);
/// For before the first job.
void name_ignore_file(std::string_view name);
/// Removes it unless it is locked, or holds pins, something that waits, or trash.
void drop_own_folder_if_unused(const os::Dir& base);

} // namespace awagc::gc
