#pragma once

#include <string>
#include <vector>

namespace awagc::test {

struct Reader {
    std::string name;
    /// Good inputs to start from.
    std::vector<std::string> seeds;
    /// Throws only if the reader has gone wrong. Returns whether it accepted the input.
    bool (*feed)(const std::string&);
};

const std::vector<Reader>& readers();

} // namespace awagc::test
