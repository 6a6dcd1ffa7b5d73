#pragma once

#include "daemon/gc/memory.hpp"
#include "daemon/gc/target.hpp"
#include "daemon/targets/options.hpp"

namespace awagc::awa {

/// `root` is the project: the folder that holds `.awa`.
std::unique_ptr<gc::Target> make_target(const std::string& root, const Options& options, gc::Memory& memory);

} // namespace awagc::awa
