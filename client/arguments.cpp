#include "client/arguments.hpp"

#include "client/terminal.hpp"
#include "proto/failure.hpp"
#include "proto/locations.hpp"
#include "proto/paths.hpp"
#include "proto/text.hpp"

#include <CLI/CLI.hpp>

namespace awagc::client {
namespace {

/// Groups of flags, a bit each.
enum Takes : std::uint16_t {
    root = 1 << 0,
    rule = 1 << 1,
    everywhere = 1 << 2,
    retention = 1 << 3,
    all = 1 << 4,
    stream = 1 << 5,
    yes = 1 << 6,
    dry_run = 1 << 7,
    folder = 1 << 8,
    scan = 1 << 9,
    item = 1 << 10,
    limit = 1 << 11,
    path = 1 << 12,
    selects = 1 << 13,
};
constexpr unsigned one_target = selects | root;
constexpr unsigned any_target = one_target | rule | everywhere;

struct Command {
    const char* parent;
    const char* name;
    const char* method;
    unsigned takes;
    const char* summary;
    const char* example;
};

constexpr auto commands = std::to_array<Command>({
    {"", "plan", "plan", any_target | retention | all | stream, "Show what a sweep would do, and why",
     "--keep-last 20 -v"},
    {"", "sweep", "sweep", any_target | retention | all | stream | yes, "Show the plan, ask, and delete",
     "--everywhere --yes"},
    {"", "why", "why", any_target | retention | item, "Explain what keeps an item, or lets it go", "3apehd"},
    {"", "usage", "usage", any_target | retention, "Show where the space is, and what a tighter policy would free",
     "--everywhere"},
    {"", "policy", "policy", any_target | retention | all, "Show each setting in force, and where it came from",
     "--root ~/src/app"},
    {"", "add", "add", any_target | retention | all | folder | scan, "Enrol a project or a rule for the schedule",
     "--scan ~/src"},
    {"", "remove", "remove", any_target | folder, "Withdraw from the schedule; deletes nothing", "~/src/app"},
    {"", "status", "status", path, "Show the daemon and what is enrolled, or the project that holds PATH", "."},
    {"", "watch", "subscribe", 0, "Print events as they happen", "--json"},
    {"", "history", "history", root | rule | limit, "List past sweeps", "--limit 5 -v"},
    {"", "gc", "sweep", one_target | retention | stream | dry_run, "`awa gc`: sweep the awa store without asking",
     "--dry-run --json"},
    {"", "cleanup", "", 0, "`agents cleanup`: the CleverAgents state alone", "scan"},
    {"cleanup", "scan", "plan", one_target | all | stream, "List what is stale, of all five kinds", "--json"},
    {"cleanup", "purge", "sweep", one_target | all | stream | yes | dry_run, "Remove stale sandboxes and checkpoints",
     "--all --yes"},
    {"cleanup", "status", "policy", one_target, "Show the retention settings", "--json"},
    {"", "start", "start", 0, "Make sure that the daemon runs, and print its socket's path", ""},
    {"", "stop", "stop", 0, "End the daemon, and wait until it has gone", ""},
    {"", "service", "", 0, "Run the daemon as a user service, which sweeps what is enrolled", "install"},
    {"service", "install", "install", 0, "Write and start the service", ""},
    {"service", "uninstall", "uninstall", 0, "Stop and remove the service", ""},
});

constexpr const char* first_steps = "Examples:\n"
                                    "  awagc-client plan          what would go in this project, and why\n"
                                    "  awagc-client sweep         the same, then ask and delete\n"
                                    "  awagc-client add           enrol this project for the schedule\n"
                                    "  awagc-client plan --help   the flags of one command";

class Parser {
public:
    std::optional<Invocation> parse(int argc, char** argv) && {
        CLI::App app("Collects the garbage that AI agent tools leave behind, and says why.", "awagc-client");
        app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
        app.set_version_flag("--version", "awagc-client " AWAGC_VERSION);
        app.footer(first_steps)->require_subcommand(0, 1);
        add_flags(app, root);
        option(app, "--config", "FILE", "config", "")->group(""); // awa takes it before the command too
        add_commands(app, "");
        try {
            app.parse(argc, argv);
        } catch (const CLI::CallForVersion& version) {
            out().line(version.what());
            return std::nullopt;
        } catch (const CLI::CallForHelp&) {
            out().write(app.help());
            return std::nullopt;
        } catch (const CLI::ParseError& error) {
            throw Failure(Exit::usage, std::string(error.what()) + "; see `awagc-client " + typed_ + "--help`");
        }
        if (call_.method.empty()) {
            err().write(app.help());
            throw Failure(Exit::usage, "name a command");
        }
        return finish();
    }

private:
    /// A command gets its flags only once it is named: making them all would take as long as a small plan.
    void add_commands(CLI::App& parent, std::string_view parent_name) {
        for (const Command& command : commands) {
            if (command.parent != parent_name) continue;
            CLI::App* app = parent.add_subcommand(command.name, command.summary);
            app->preparse_callback([this, app, &command](std::size_t) {
                if (trim(typed_) != command.parent) throw CLI::ExtrasError({command.name});
                takes_root_ = (command.takes & root) != 0;
                typed_ += std::string(command.name) + ' ';
                if (call_.command.empty()) call_.command = command.name;
                call_.method = command.method;
                call_.selects = (command.takes & selects) != 0;
                app->footer("Example:\n  awagc-client " + typed_ + command.example);
                add_flags(*app, command.takes);
                add_commands(*app, command.name);
            });
        }
    }

    static void on_flag(CLI::App& app, const char* names, const char* help, std::function<void()> act) {
        app.add_flag_callback(names, std::move(act), help)->disable_flag_override();
    }

    void flag(CLI::App& app, const char* name, const char* param, const char* help) {
        on_flag(app, name, help, [this, param] { call_.params[param] = true; });
    }

    /// `type` is its placeholder in the help, and says how it is read.
    CLI::Option* option(CLI::App& app, const char* name, const std::string& type, const char* param, const char* help) {
        const auto store = [this, name, type, param](const std::string& text) {
            if (text.empty()) throw CLI::ValidationError(name, "it is empty");
            if (type == "N" && !whole_number(text))
                throw CLI::ValidationError(name, text + " is not a whole number, 0 or more");
            const bool is_path = type == "DIR" || type == "FILE" || type == "PATH";
            call_.params[param] = type == "N"                         ? Json(whole_number(text).value_or(0))
                                  : is_path && !text.starts_with('/') ? Json(join(working_directory(), text))
                                                                      : Json(text);
        };
        return app.add_option_function<std::string>(name, store, help)->type_name(*name == '-' ? type : "");
    }

    void add_retention_flags(CLI::App& app) {
        option(app, "--keep-last", "N", "keep_last", "Keep this many awa checkpoints");
        option(app, "--older-than", "AGE", "older_than",
               "Delete only what is older, such as 30d; replaces awa's run and restore windows");
        flag(app, "--committed", "committed", "Delete only checkpoints and runs from before the HEAD commit");
        flag(app, "--runs-only", "runs_only", "Of an awa store, collect only runs");
        flag(app, "--checkpoints-only", "checkpoints_only", "... only checkpoints");
        flag(app, "--blobs-only", "blobs_only", "... only blobs");
        option(app, "--config", "FILE", "config", "An awa config to lay over the project's");
    }

    void add_flags(CLI::App& app, unsigned takes) {
        const auto has = [&](Takes group) { return (takes & group) != 0; };
        if (has(item))
            option(app, "ID|PATH", "", "item", "A candidate's id, the start of one, or its path")->required();
        if (has(path)) option(app, "PATH", "PATH", "path", "A path in a project, enrolled or not");
        if (has(folder)) option(app, "DIR", "DIR", "root", "The project's top folder; by default the nearest upwards");
        if (has(scan)) flag(app, "--scan", "scan", "Enrol every project below DIR");
        if (has(root)) option(app, "--root", "DIR", "root", "The project's top folder, in place of a search upwards");
        if (has(rule)) option(app, "--rule", "NAME", "rule", "A rule in awagc's config");
        if (has(everywhere)) flag(app, "--everywhere", "everywhere", "All that is enrolled");
        if (has(retention)) add_retention_flags(app);
        if (has(all)) flag(app, "--all", "all", "Include CleverAgents' sessions, logs and backups");
        if (has(limit)) option(app, "--limit", "N", "limit", "At most this many, newest first (20)");
        if (has(dry_run)) on_flag(app, "--dry-run", "Only plan", [this] { dry_run_ = true; });
        if (has(yes)) on_flag(app, "-y,--yes", "Do not ask", [this] { call_.yes = true; });
        if (has(stream))
            on_flag(app, "--stream", "Print one JSON object a line, as things happen", [this] { stream_ = true; });
        on_flag(app, "--json", "Print JSON", [this] { call_.output = Output::json; });
        on_flag(app, "-v,--verbose", "List every item", [this] { call_.detail = Detail::every_item; });
        on_flag(app, "--ephemeral", "Use a private daemon that stores nothing", [this] { call_.ephemeral = true; });
        app.add_option("--socket", call_.socket, "The daemon's socket")->type_name("PATH");
    }

    /// `gc` and `cleanup` become what they are spellings of.
    Invocation finish() {
        if (stream_ && call_.output == Output::json)
            throw Failure(Exit::usage, "--json and --stream exclude one another");
        if (stream_) call_.output = Output::stream;
        if ((call_.params.contains("root") && !takes_root_) || (call_.params.contains("config") && !call_.selects)) {
            throw Failure(Exit::usage,
                          typed_ + "takes no " + (call_.params.contains("config") ? "--config" : "--root"));
        }
        if (call_.command == "gc") {
            call_.params["type"] = "awa";
            call_.yes = true;
        } else if (call_.command == "cleanup") {
            call_.params["type"] = "agents";
            if (call_.method == "plan") call_.params["all"] = true;
        }
        if (dry_run_) call_.method = "plan";
        return std::move(call_);
    }

    Invocation call_;
    std::string typed_;
    bool takes_root_ = false;
    bool dry_run_ = false;
    bool stream_ = false;
};

} // namespace

std::optional<Invocation> parse_arguments(int argc, char** argv) { return Parser().parse(argc, argv); }

} // namespace awagc::client
