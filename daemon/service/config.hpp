#pragma once

#include "daemon/os/stat.hpp"
#include "daemon/targets/type.hpp"

namespace awagc::service {

/// How much of a file system is to stay free. With both at zero, it is off.
struct MinFree {
    double percent = 5;
    std::uint64_t bytes = 0;

    [[nodiscard]] bool is_missed(const os::FreeSpace& space) const {
        return space.available < bytes ||
               static_cast<double>(space.available) < static_cast<double>(space.total) * percent / 100;
    }
    [[nodiscard]] std::string text() const;
};

/// awagc's own config.
struct Config {
    gc::Sourced<std::optional<Schedule>> schedule;
    gc::Sourced<Duration> interval{std::chrono::hours(1)};
    /// Zero if it is off.
    gc::Sourced<Duration> undo_window{std::chrono::days(7)};
    gc::Sourced<MinFree> min_free;
    /// The program that tells a person, with its first arguments. Nothing for the desktop's own; empty for none.
    gc::Sourced<std::optional<std::vector<std::string>>> notify;
    /// The target types' sections, by the type's token.
    std::map<std::string, os::TomlNode, std::less<>> sections;

    [[nodiscard]] const os::TomlNode* section_of(const TargetType& type) const;
    [[nodiscard]] std::vector<gc::Setting> settings() const;
    /// When a batch is freed. A window that the file gives applies to what waits already; the default cuts none short.
    [[nodiscard]] Time end_of(const gc::BatchHeader& batch) const;
};

/// Throws an invalid-config `Failure` that names the line.
Config config_from(const os::TomlNode& file, const TargetTypes& types, const std::string& home);

/// Reads the config for each job, and remembers the last valid one. Thread-safe.
class ConfigFile {
public:
    /// `schedule_flag` is the daemon's `--schedule`, which is laid over the file.
    ConfigFile(const Locations& at, const TargetTypes& types, std::optional<Schedule> schedule_flag);

    /// Throws an invalid-config `Failure`.
    std::shared_ptr<const Config> read();
    /// Reads the file, and notes a problem instead of throwing it.
    void refresh();
    /// Whether the file is as it was when last read. One `stat`.
    [[nodiscard]] bool is_current() const;

    [[nodiscard]] std::shared_ptr<const Config> last_valid() const;
    /// Why the last reading was invalid.
    [[nodiscard]] std::optional<std::string> problem() const;

    /// Called when a reading differs from the one before.
    std::function<void()> changed = [] {};

private:
    [[nodiscard]] os::Stamp stamp_now() const;
    [[nodiscard]] std::shared_ptr<const Config> with_flag(Config config) const;
    void remember(const os::Stamp& stamp, std::shared_ptr<const Config> config, std::optional<std::string> problem);

    const Locations& at_;
    const TargetTypes& types_;
    std::optional<Schedule> schedule_flag_;
    mutable std::mutex mutex_;
    std::optional<os::Stamp> stamp_;
    std::shared_ptr<const Config> last_valid_;
    std::optional<std::string> problem_;
};

} // namespace awagc::service
