#pragma once

#include "daemon/gc/undo_batch.hpp"

/// A linked worktree's registration in its repository goes wherever the worktree does; left behind, it would block
/// the worktree's branch. Everything throws `Failure`.
namespace awagc::tree {

/// Removes the registrations of the worktrees in a piece of trash.
void drop_registrations(const os::Dir& parent, const std::string& trash, const os::Halt& halt);
/// Moves aside those of an item that waits, unless that has been done.
void hold_registrations(const gc::UndoBatch& batch, const gc::WaitingItem& item);
/// Puts an item back with its registrations, and with any of their branches that has been deleted since.
void put_back_with_registrations(const gc::UndoBatch& batch, const gc::WaitingItem& item);

} // namespace awagc::tree
