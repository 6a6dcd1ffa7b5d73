#include "daemon/os/processes.hpp"

#include "base/socket.hpp"
#include "base/text.hpp"
#include "daemon/os/platform.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <limits>
#include <span>
#include <unistd.h>

namespace awagc::os {

class OpenFiles::Sink final : public UseSink {
public:
    explicit Sink(OpenFiles& open) : open_(open), remote_(mounts()) {
        std::erase_if(remote_, [](const Mount& mount) { return !mount.is_remote; });
    }

    void file(pid_t pid, FileId id) override { open_.files_.emplace_back(id, pid); }
    void path(pid_t pid, std::string path) override { open_.paths_.emplace_back(std::move(path), pid); }

    /// An interpreter reads its script and closes it, so only the command line shows that the script is running.
    void command_line(pid_t pid, const std::string& folder, const std::vector<std::string>& words) override {
        constexpr std::size_t word_limit = 64; // a script comes early, and a linker's line has thousands of words
        const std::span first(words.begin(), std::min(words.size(), word_limit));
        // Asking us about a file is no use of it.
        if (std::ranges::any_of(first, [](const auto& word) { return name_of(word) == "awagc-client"; })) return;
        for (const std::string& word : first) {
            const std::string named =
                word.starts_with('-') ? word.substr(std::min(word.find('='), word.size() - 1) + 1) : word;
            if (!named.empty() && (named.starts_with('/') || !folder.empty()))
                resolve(pid, absolute_from(folder, named));
        }
    }

private:
    /// Follows symlinks one at a time, so as never to wait for a remote mount. What lies on one is known by its path.
    void resolve(pid_t pid, const std::string& named) {
        std::vector<std::string> parts = split(named, '/');
        std::string reached = "/";
        std::optional<Stat> stat;
        for (std::size_t next = 0, links_left = 40; next < parts.size(); ++next) {
            const std::string above = reached;
            reached = parts[next] == ".." ? parent_of(above) : parts[next] == "." ? above : join(above, parts[next]);
            if (std::ranges::any_of(remote_, [&](const Mount& mount) { return is_within(reached, mount.path); })) {
                while (++next < parts.size()) reached = join(reached, parts[next]);
                return path(pid, normal(reached));
            }
            stat = peek(reached, Links::keep);
            if (!stat) return;
            if (stat->type != FileType::symlink) continue;
            std::error_code error;
            const std::string target = std::filesystem::read_symlink(reached, error);
            if (error || links_left-- == 0 || is_within(reached, "/proc")) return;
            const auto more = split(target, '/');
            parts.insert(parts.begin() + static_cast<std::ptrdiff_t>(next) + 1, more.begin(), more.end());
            reached = target.starts_with('/') ? "/" : above;
        }
        if (stat && stat->type == FileType::regular) file(pid, stat->id);
    }

    OpenFiles& open_;
    std::vector<Mount> remote_;
};

std::string host_name() {
    std::array<char, 256> name{};
    if (::gethostname(name.data(), name.size() - 1) != 0) throw SystemFailure(errno, "read", "the host name");
    return name.data();
}

bool LivePids::contains(std::int64_t pid) {
    if (pid > std::numeric_limits<pid_t>::max()) return false;
    const bool is_taken = ::kill(static_cast<pid_t>(pid), 0) == 0 || errno != ESRCH;
    if (is_taken && !is_kernel_thread(static_cast<pid_t>(pid))) return true;
    try {
        if (!innermost_) innermost_ = innermost_pids();
        return innermost_->contains(pid);
    } catch (const Failure&) {
        return true;
    }
}

OpenFiles OpenFiles::scan() {
    OpenFiles open;
    Sink sink(open);
    list_uses(sink);
    std::ranges::sort(open.files_);
    std::ranges::sort(open.paths_);
    return open;
}

std::optional<pid_t> OpenFiles::user_of(FileId file) const {
    const auto found = std::ranges::lower_bound(files_, file, {}, &std::pair<FileId, pid_t>::first);
    if (found == files_.end() || found->first != file) return std::nullopt;
    return found->second;
}

std::optional<pid_t> OpenFiles::user_within(const std::string& path) const {
    auto next = std::ranges::lower_bound(paths_, path, {}, &std::pair<std::string, pid_t>::first);
    for (; next != paths_.end() && next->first.starts_with(path); ++next) {
        if (is_within(next->first, path)) return next->second;
    }
    return std::nullopt;
}

std::string used_by(pid_t pid) { return process_name(pid) + " (pid " + std::to_string(pid) + ") is using it"; }

/// A datagram socket connects to one of its own type without a trace, and is turned away by any other as of the
/// wrong type. Only one that nobody has bound refuses.
bool is_bound(const Dir& folder, const std::string& socket) {
    const int error = try_datagram(folder.path_of(socket));
    return error != ECONNREFUSED && error != ENOENT;
}

} // namespace awagc::os
