#pragma once

#include "base/paths.hpp"
#include "base/time.hpp"

#include <filesystem>
#include <fstream>
#include <set>
#include <stdexcept>
#include <unistd.h>

namespace awagc::test {

/// A folder that lasts for one test, and outside which it writes nothing.
class Scratch {
public:
    Scratch() : top_(std::filesystem::canonical(std::filesystem::temp_directory_path()) / "awagc-XXXXXX") {
        if (::mkdtemp(top_.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(top_, ignored);
    }

    [[nodiscard]] std::string path(std::string_view relative = {}) const {
        if (relative.contains("..")) throw std::invalid_argument("leaves the scratch folder");
        return join(top_, relative);
    }

    void write(const std::string& relative, std::string_view text) const {
        std::filesystem::create_directories(parent_of(path(relative)));
        std::ofstream(path(relative)) << text;
    }

    void backdate(const std::string& relative, Duration age) const {
        std::filesystem::last_write_time(path(relative), std::filesystem::file_time_type::clock::now() - age);
    }

    [[nodiscard]] std::set<std::string> listing() const {
        std::set<std::string> paths;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(top_)) paths.insert(entry.path());
        return paths;
    }

private:
    std::string top_;
};

} // namespace awagc::test
