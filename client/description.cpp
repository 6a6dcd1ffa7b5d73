#include "client/description.hpp"

#include "client/commands/commands.hpp"

namespace awagc::client {
namespace {

using Options = std::vector<const Option*>;

Options operator+(Options some, const Options& more) {
    some.append_range(more);
    return some;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define INTO(member) [](Invocation& call) -> Option::Variable { return &call.member; }

struct AllOptions {
    Option item{"", "ID|PATH", "An item's id, the start of one, or its path", INTO(item), {}, true};
    Option any_item{"", "ID|PATH", "An item's id, the start of one, or its path", INTO(item)};
    Option removed{"", "ID|PATH", "One item, or a sweep's id from `history`; by default the last undoable sweep",
                   INTO(item)};
    Option scanned{"", "DIR", "Where to look; by default the home folder", INTO(selection.root)};
    Option path{"", "PATH", "A path in a project, enrolled or not", INTO(path)};
    Option folder{"", "DIR", "A project's top folder; by default the nearest upwards", INTO(selection.root)};

    Option root{"--root", "DIR", "A project's top folder, in place of a search upwards", INTO(selection.root)};
    Option scan{"--scan", "", "Every target below DIR; for the home folder, also the tools and your rules",
                INTO(selection.scan)};
    Option rule{"--rule", "NAME", "A rule in awagc's config", INTO(selection.rule)};
    Option tool{"--tool", "NAME", "An agent tool: claude-code, codex, opencode, gemini, cursor, cline or copilot",
                INTO(selection.tool)};
    Option everywhere{"--everywhere", "", "All that is enrolled", INTO(selection.everywhere)};

    Option keep_last{"--keep-last", "N", "Keep this many awa checkpoints", INTO(selection.flags.keep_last)};
    Option max_size{"--max-size", "SIZE", "Keep fewer awa checkpoints, down to one, until the store fits, as in 10GiB",
                    INTO(selection.flags.max_size)};
    Option older_than{"--older-than", "AGE",
                      "Delete only what is older, such as 2w; replaces awa's run and restore windows",
                      INTO(selection.flags.older_than)};
    Option simple_older_than{
        "--older-than", "AGE",
        "Delete only what is older, as a whole number and d, h, m or s; replaces the run and restore windows",
        [](Invocation& call) -> Option::Variable { return Option::SimpleDuration{&call.selection.flags.older_than}; }};
    Option committed{"--committed", "", "Delete only awa checkpoints and runs from before the HEAD commit",
                     INTO(selection.flags.committed)};
    Option runs_only{"--runs-only", "", "Of an awa store, collect only runs", INTO(selection.flags.runs_only)};
    Option checkpoints_only{"--checkpoints-only", "", "Of an awa store, collect only checkpoints",
                            INTO(selection.flags.checkpoints_only)};
    Option blobs_only{"--blobs-only", "", "Of an awa store, collect only blobs", INTO(selection.flags.blobs_only)};
    Option config{"--config", "FILE", "An awa config to lay over the project's", INTO(selection.flags.config)};
    Option all{"--all", "", "Include sessions, logs, backups and agents' worktrees", INTO(selection.flags.all)};
    Option age_by{"--age-by",
                  "TIME",
                  "With mtime, age files by their dates alone, however lately they came here",
                  INTO(selection.flags.age_by),
                  {"arrival", "mtime"}};
    Option strict{"--strict", "", "Accepted, and without effect", INTO(strict)};
    Option trust_mode{
        "--trust-mode", "MODE", "Accepted, and without effect", INTO(trust_mode), {"normal", "strict", "fast"}};

    Option yes{"-y,--yes", "", "Do not ask", INTO(yes)};
    Option dry_run{"--dry-run", "", "Only plan", INTO(dry_run)};
    Option undoable{"--undoable", "", "Hold all that goes in the undo window", INTO(undoable)};
    Option follow{"--follow", "", "Enrol every target below DIR, and once a day those that have appeared",
                  INTO(follow)};
    Option list{"--list", "", "Only show what waits", INTO(list)};
    Option plan{"--plan", "ID", "Delete what the plan with this plan_id showed, without asking", INTO(plan_id)};
    Option limit{"--limit", "N", "At most this many, newest first; 20 by default", INTO(limit)};
    Option check{"--check", "", "Exit with the worst target's code", INTO(check)};

    Option stream{"--stream", "", "Print one JSON object a line, as things happen", INTO(stream)};
    Option json{"--json", "", "Print JSON", INTO(json)};
    Option verbose{"-v,--verbose", "", "List every item; twice, blobs too", INTO(detail)};
    Option ephemeral{"--ephemeral", "", "Use a private daemon that stores nothing", INTO(ephemeral)};
    Option socket{"--socket", "PATH", "The daemon's socket", INTO(socket)};
};

const AllOptions& all_options() {
    static const AllOptions options;
    return options;
}

std::vector<Command> describe_commands() {
    const AllOptions& o = all_options();
    const Options named{&o.root, &o.rule, &o.tool};
    const Options chosen = named + Options{&o.everywhere};
    const Options searched = Options{&o.folder, &o.scan} + chosen;
    const Options filters{&o.committed, &o.runs_only, &o.checkpoints_only, &o.blobs_only, &o.config};
    const Options retention = Options{&o.keep_last, &o.max_size, &o.older_than} + filters + Options{&o.age_by};
    const Options planned = searched + retention + Options{&o.all, &o.undoable, &o.stream};
    const Options cleaned{&o.root, &o.all, &o.age_by, &o.stream};

    constexpr std::string_view look = "See what there is";
    constexpr std::string_view reclaim = "Reclaim space";
    constexpr std::string_view regret = "Take a sweep back, or keep an item";
    constexpr std::string_view running = "Leave it running";
    constexpr std::string_view replace = "In place of other tools' commands";
    return {
        Command{look,
                "scan",
                "Find what every agent tool has left, largest first; changes nothing",
                "~/src",
                {&o.scanned, &o.all, &o.age_by},
                scan},
        Command{look, "usage", "Show where the space is, and what a tighter policy would free", "--everywhere",
                searched + retention, usage},
        Command{look, "why", "Explain what keeps an item, lets it go, or took it", "3apehd",
                Options{&o.item} + chosen + retention, why},
        Command{look, "policy", "Show each setting in force, and where it came from", "~/src/app",
                Options{&o.folder} + chosen + retention + Options{&o.all}, policy},

        Command{reclaim, "plan", "Show what a sweep would do, and why", "--keep-last 20 -v", planned, plan},
        Command{reclaim, "sweep", "Show the plan, ask, and delete", "--scan ~",
                planned + Options{&o.yes, &o.dry_run, &o.plan}, sweep},
        Command{regret, "history", "List past sweeps", "--limit 5 -v", named + Options{&o.limit}, history},
        Command{regret, "undo", "Put back the last undoable sweep, or one item", "--list",
                Options{&o.removed, &o.list, &o.scan} + chosen, undo},
        Command{regret, "empty", "Ask, and free what waits in the undo window", "--everywhere",
                searched + Options{&o.yes}, empty},
        Command{regret, "pin", "Keep an item through every sweep; alone, list the pins", "3apehd",
                Options{&o.any_item} + chosen, pin},
        Command{regret, "unpin", "Let a pinned item go again", "3apehd", Options{&o.item} + chosen, unpin},

        Command{running, "add", "Enrol targets for the schedule", "--follow ~",
                searched + Options{&o.follow} + retention + Options{&o.all, &o.yes}, add},
        Command{running, "remove", "Withdraw targets from the schedule; deletes nothing", "~/src/app", searched,
                withdraw},
        Command{running, "status", "Show the daemon and what is enrolled, or the project that holds PATH", "--check",
                Options{&o.path, &o.check}, status},
        Command{running, "watch", "Print events as they happen", "--json", {}, watch},
        Command{running, "service", "Run the daemon as a user service, which sweeps what is enrolled", "install"},
        Command{running, "service install", "Write and start the service", "", {}, service_install},
        Command{running, "service uninstall", "Stop and remove the service", "", {}, service_uninstall},
        Command{running, "start", "Make sure that the daemon runs, and print its socket's path", "", {}, start},
        Command{running, "stop", "End the daemon, and wait until it has gone", "", {}, stop},

        Command{replace, "gc", "`awa gc`: sweep the awa store without asking", "--dry-run --json",
                Options{&o.root, &o.keep_last, &o.simple_older_than} + filters +
                    Options{&o.dry_run, &o.stream, &o.strict, &o.trust_mode},
                sweep_store},
        Command{replace, "cleanup", "`agents cleanup`: the CleverAgents state alone", "scan"},
        Command{replace, "cleanup scan", "List what is stale, of all five kinds", "--json", cleaned, cleanup_scan},
        Command{replace, "cleanup purge", "Remove stale sandboxes and checkpoints", "--all --yes",
                cleaned + Options{&o.yes, &o.dry_run}, cleanup_purge},
        Command{replace, "cleanup status", "Show the retention settings", "--json", {&o.root}, cleanup_status},
    };
}

} // namespace

const std::vector<Command>& commands() {
    static const std::vector<Command> all = describe_commands();
    return all;
}

const Options& common_options() {
    const AllOptions& o = all_options();
    static const Options options{&o.json, &o.verbose, &o.ephemeral, &o.socket};
    return options;
}

const Options& leading_options() {
    const AllOptions& o = all_options();
    static const Options options{&o.root, &o.config, &o.strict, &o.trust_mode};
    return options;
}

const std::vector<Definition>& config_keys() {
    static const std::vector<Definition> keys{
        {R"(schedule = "auto")", "Whether the schedule sweeps what is enrolled, or with \"manual\" only plans it. "
                                 "Without this line, it is what the daemon was started with."},
        {R"(interval = "1h")", "How often the schedule runs."},
        {R"(undo_window = "7d")", "How long what the schedule removes can be put back, or \"off\"."},
        {R"(min_free = "5%")", "Below this share or size of free space, what waits on a disk is freed and its targets "
                               "run at once; or \"off\"."},
        {R"(notify = ["program", "argument"])", "Runs this program, with the message as its last argument, in place of "
                                                "a desktop notification. An empty list turns notifications off."},
        {"[agents]", "The five limits that `cleanup status` shows, by the names that `policy` gives them."},
        {"[tool.NAME]", "A longer time or \"off\" for each of a tool's rows, by the names that `policy` gives them; "
                        "enabled = false for the whole tool."},
        {"[[rule]]",
         "A folder to collect, with name, root, match, older_than, max_size, keep_last, min_age and unsaved_work."},
    };
    return keys;
}

const std::vector<Definition>& exit_codes() {
    static const std::vector<Definition> codes{
        {"0", "Done, yielded to a writer, or blocked only by one."},
        {"1", "A deletion failed, the question was declined, or another error."},
        {"2", "Bad usage, or no answer to the question."},
        {"3", "No target, no such file or item, or for status no daemon."},
        {"4", "Invalid config."},
        {"5", "Damaged or incompatible state."},
        {"6", "Another collector held the lease for too long."},
        {"130", "Interrupted."},
    };
    return codes;
}

} // namespace awagc::client
