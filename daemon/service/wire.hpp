#pragma once

#include "daemon/service/state/account.hpp"
#include "proto/outcome.hpp"

/// The daemon's own types, as the protocol gives them.
namespace awagc::service {

proto::Outcome to_wire(const Account& account);
std::vector<proto::Setting> to_wire(const std::vector<gc::Setting>& settings);

proto::Item to_wire(const gc::WaitingItem& item, const std::string& base);
proto::Item to_wire(const gc::Pin& pin, const std::string& base);

/// Overwrites `candidate`. It and `scratch` keep their room from one call to the next, since there can be millions.
void to_wire(const gc::Plan& plan, gc::Index index, gc::Label& scratch, proto::Candidate& candidate);
proto::Candidate to_wire(const gc::Plan& plan, gc::Index index);

} // namespace awagc::service
