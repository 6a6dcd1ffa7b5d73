#pragma once

#include "daemon/gc/candidate.hpp"
#include "daemon/os/dir.hpp"
#include "daemon/os/halt.hpp"

/// The members that `AWAGC_FIELDS` lists here are the format of a batch on disk.
namespace awagc::gc {

/// An item in the undo window. It is recorded before it moves, and waits exactly while its slot exists.
struct WaitingItem {
    /// A folder that belongs to the item but lies outside the base, such as a worktree's registration. It waits on
    /// its own file system, in a folder named `attachments_folder`.
    struct Attachment {
        std::string origin;
        /// The path, below the item, of what it belongs to.
        std::string owner;
        /// What the item relies on there, such as a branch and its commit.
        std::optional<std::string> reference;
        std::string state;
        AWAGC_FIELDS(origin, owner, reference, state)
    };

    /// Its name in the batch's folder. Items that are copies, as rows of a database are, share one file.
    std::string slot;
    Kind kind{};
    Reason reason{};
    std::optional<std::string> id;
    /// Relative to the base. Nothing for a copy.
    std::optional<std::string> path;
    std::optional<std::string> description;
    std::optional<Time> time;
    std::uint64_t disk_bytes = 0;
    std::optional<std::vector<Attachment>> attachments;
    /// The ids of items that must come back before it.
    OneOrMore needs;
    AWAGC_FIELDS(slot, kind, reason, id, path, description, time, disk_bytes, attachments, needs)
};

/// Says which sweep made a batch, and how much is in it.
struct BatchHeader {
    static constexpr std::int64_t known_version = 1;

    std::int64_t version = known_version;
    std::string sweep_id;
    std::string by;
    /// The target's.
    std::string type;
    std::string root;
    std::optional<std::string> name;
    Flag in_project;
    /// The path of the base below the root, if it is below it. That gives the root of a project that has moved.
    std::optional<std::string> base;
    Time time;
    Time until;
    /// False while items are moving in or out, and after a kill. The counts are then those from before.
    bool is_closed = false;
    std::uint64_t count = 0;
    std::uint64_t disk_bytes = 0;
    /// The part of `count` that is of a bulk kind, and has no `WaitingItem`.
    std::uint64_t bulk_count = 0;
    AWAGC_FIELDS(version, sweep_id, by, type, root, name, in_project, base, time, until, is_closed, count, disk_bytes,
                 bulk_count)
};

/// What one sweep holds of one target in one base: a folder in the own folder there. Everything throws `Failure`.
class UndoBatch {
public:
    static constexpr const char* items_name = "items.jsonl";
    static constexpr const char* bulk_folder = "bulk";
    static constexpr const char* attachments_folder = "awagc-undo";

    /// It is claimed from the start.
    static UndoBatch create(const os::Dir& base, BatchHeader header);
    /// The names of a base's batches.
    static std::vector<std::string> names_in(const os::Dir& base);
    /// Nothing if it is absent.
    static std::optional<UndoBatch> open(const os::Dir& base, const std::string& name);

    /// Shuts other jobs out for as long as this object lasts, and reads the header anew. Only a batch that is claimed
    /// may be changed. False if another job has it, or has ended it.
    [[nodiscard]] bool claim();

    [[nodiscard]] const BatchHeader& header() const { return header_; }
    [[nodiscard]] const os::Dir& base() const { return base_; }
    [[nodiscard]] const os::Dir& folder() const { return folder_; }
    [[nodiscard]] std::string name() const { return name_of(folder_.path()); }
    /// Where an attachment waits.
    [[nodiscard]] std::string place_of(const WaitingItem::Attachment& attachment) const;

    /// Returns once the record is durable, and only then may the items move in.
    void record(const std::vector<WaitingItem>& items) const;
    /// Those that wait, in the order in which they were recorded.
    [[nodiscard]] std::vector<WaitingItem> items() const;
    /// Drops the copies that `waits` refuses.
    void keep_copies(const std::function<bool(const WaitingItem&)>& waits) const;
    /// Throws rather than overwrite anything.
    void check_way_back(const WaitingItem& item) const;
    void move_back(const WaitingItem& item) const;

    void reopen();
    /// Counts what waits. Returns false if nothing does, having removed the batch.
    bool close(const os::Halt& halt);
    /// Frees all that it holds. The batch ends in one step, so nothing is ever half there.
    void discard(const os::Halt& halt) const;

private:
    UndoBatch(os::Dir base, os::Dir folder) : base_(std::move(base)), folder_(std::move(folder)) {}

    void read_header();

    [[nodiscard]] std::vector<WaitingItem> recorded() const;
    void write_header() const;

    os::Dir base_;
    os::Dir folder_;
    BatchHeader header_;
};

/// Whether a base has a batch whose making or discarding was cut short.
bool has_leftovers(const os::Dir& base);
/// Frees those, and removes the own folder if it is unused.
void tidy_own_folder(const os::Dir& base, const os::Halt& halt);

} // namespace awagc::gc
