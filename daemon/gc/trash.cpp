#include "daemon/gc/trash.hpp"

#include "daemon/os/random.hpp"
#include "daemon/os/remove.hpp"

namespace awagc::gc {
namespace {

constexpr std::string_view trash_prefix = ".awagc-trash-";

/// Gets most of the work done on several threads. What fails here fails again in the pass that follows.
void thin_out(const os::Dir& trash, unsigned threads, const Job& job) {
    const auto entries = trash.list();
    job.for_each("freeing", entries.size(), threads, [&](std::size_t index, unsigned) {
        try {
            os::remove_tree(trash, entries[index], job.halt);
        } catch (const Failure&) { // NOLINT(bugprone-empty-catch)
        }
    });
}

} // namespace

std::string new_trash_name() { return std::string(trash_prefix) + os::random_token(); }

bool is_trash(std::string_view name) { return name.starts_with(trash_prefix); }

void free_trash(const os::Dir& folder, const std::string& name, unsigned threads, const Job& job, Ledger& ledger) {
    try {
        const auto stat = folder.stat(name);
        if (!stat) return;
        if (threads > 1 && stat->type == os::FileType::folder) {
            if (const auto trash = folder.descend_within(name)) thin_out(*trash, threads, job);
        }
        os::remove_tree(folder, {.name = name, .type = stat->type}, job.halt);
    } catch (const Failure& failure) {
        ledger.failed_to_free(folder.path_of(name), failure.what());
    }
}

} // namespace awagc::gc
