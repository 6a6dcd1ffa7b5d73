#pragma once

#include "daemon/os/processes.hpp"
#include "daemon/os/survey.hpp"
#include "daemon/targets/tree/find.hpp"
#include "daemon/targets/tree/git_work.hpp"

namespace awagc::tree {

/// What one look at an entry shows, short of reading its repositories.
struct Look {
    os::Survey survey;
    /// Why it must stay, whatever the policy says.
    std::optional<gc::Decision> protection;
    Repositories repositories;
    /// Those in it that point out of it.
    std::vector<Symlink> symlinks;
};

/// Gives what other processes use, or throws a `Failure`. It is asked only once something old enough is met,
/// and its answer must outlive the look.
using OpenFilesSource = std::function<const os::OpenFiles&()>;

/// Nothing if the entry is absent. An entry with a file dated after `too_new` stays anyway, so that file is not
/// looked up among the open ones.
std::optional<Look> look_at(const os::Dir& parent, const std::string& name, Time too_new,
                            const OpenFilesSource& open_files, const os::Halt& halt);

} // namespace awagc::tree
