#pragma once

#include "base/fd.hpp"

#include <spawn.h>
#include <string>
#include <sys/types.h>

/// What both programs need that differs between systems. Each system has a file of its own.
namespace awagc {

/// The path of the running program, without symlinks.
std::string own_program();
char** own_environment();

struct Peer {
    uid_t uid;
    pid_t pid;
};
Peer peer_of(int socket);

/// A short path that leads into an open folder, for calls that limit a path's length. Empty where there is none.
std::string short_path_to(int folder);

/// Has a child keep no descriptor from `first` up. Returns the flags that this adds to its attributes.
short close_descriptors_from(int first, posix_spawn_file_actions_t& actions);

/// What a person can do about a system call's error, beyond what its text says. Empty for most.
std::string_view advice_on(int error);

} // namespace awagc
