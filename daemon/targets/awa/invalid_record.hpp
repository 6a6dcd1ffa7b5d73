#pragma once

#include <stdexcept>

namespace awagc::awa {

/// What a file holds is wrong. Unlike a `Failure` to read it, that stays true until the file changes.
class InvalidRecord : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The record is of a schema that we do not know.
class UnknownSchema : public InvalidRecord {
public:
    using InvalidRecord::InvalidRecord;
};

} // namespace awagc::awa
