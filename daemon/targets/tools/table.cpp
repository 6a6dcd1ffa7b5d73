#include "base/paths.hpp"
#include "daemon/targets/tools/tool.hpp"

namespace awagc::tools {
namespace {

using enum Class;
using enum Proof;

/// The same place, further down.
Place operator/(Place place, std::string_view below) {
    for (Choices& choices : place) {
        for (std::string& choice : choices) choice = join(choice, below);
    }
    return place;
}

Place operator+(Place place, const Place& more) {
    place.append_range(more);
    return place;
}

Place first_of(Choices choices) { return {std::move(choices)}; }

Place programs_at_hand() { return first_of({"~/bin"}) + first_of({"$PATH"}); }

Place data_home() { return first_of({"$XDG_DATA_HOME", "~/.local/share"}); }

/// Where these editors keep their own state and that of their extensions.
Place editor_storage(std::initializer_list<std::string_view> editors) {
    Place place;
    for (const std::string_view editor : editors) {
        place = place +
                (first_of({"$XDG_CONFIG_HOME", "~/.config"}) + first_of({"~/Library/Application Support"})) / editor;
    }
    return place / "User/globalStorage";
}

Row kept(std::string_view name, Place place, std::string_view below, std::vector<std::string_view> patterns,
         std::string_view remedy) {
    return {.name = name,
            .treated_as = history,
            .place = std::move(place),
            .below = below,
            .patterns = std::move(patterns),
            .remedy = remedy};
}

Tool claude_code() {
    const Place home = first_of({"$CLAUDE_CONFIG_DIR", "~/.claude"});
    const Place plugins =
        first_of({"$CLAUDE_CODE_PLUGIN_CACHE_DIR", "$CLAUDE_CONFIG_DIR/plugins", "~/.claude/plugins"});
    const Place scratch =
        first_of({"$CLAUDE_CODE_TMPDIR", "linux:$TMPDIR", "linux:$TMP", "linux:$TEMP", "/tmp"}) / "claude-%u";
    const Place cache =
        (first_of({"$XDG_CACHE_HOME", "~/.cache"}) + first_of({"~/Library/Caches"})) / "claude-cli-nodejs";
    const Place programs = (data_home() + first_of({"~/.local/share"})) / "claude";
    constexpr std::string_view remedy = "Lower cleanupPeriodDays in Claude Code's settings.";
    return {"claude-code",
            {{"debug_logs",
              log,
              home,
              "debug",
              {R"(????????-????-????-????-????????????.txt)"},
              session_has_ended,
              home / "sessions"},
             {"mcp_logs", log, cache, "", {"*/mcp-logs-*/*"}},
             {"task_output",
              log,
              scratch,
              "",
              {"*/*/tasks/*.output", "*/tasks/*.output"},
              session_has_ended,
              home / "sessions"},
             {"plugin_staging",
              staging,
              plugins,
              "cache",
              {"temp_git_*/", "temp_github_*/", "temp_subdir_*/"},
              not_listed,
              plugins / "installed_plugins.json"},
             {"versions",
              version,
              programs,
              "versions",
              {"[0-9]*"},
              superseded,
              (first_of({"~/.local/bin"}) + programs_at_hand()) / "claude"},
             kept("transcripts", home, "projects", {"*/*.jsonl", R"(*/????????-????-????-????-????????????/)"}, remedy),
             kept("undo_data", home, "", {"file-history/"}, remedy),
             kept("scratchpads", scratch, "", {"*/*/scratchpad/"}, remedy)},
            ".claude"};
}

Tool codex() {
    const Place home = first_of({"$CODEX_HOME", "~/.codex"});
    const Place launchers = home / "packages/standalone/current" +
                            (first_of({"$CODEX_INSTALL_DIR", "~/.local/bin"}) + programs_at_hand()) / "codex";
    return {"codex",
            {{"marketplace_staging",
              staging,
              home,
              ".tmp",
              {"marketplaces/.staging/marketplace-upgrade-*/", "marketplaces/.staging/marketplace-add-*/",
               "bundled-marketplaces/*.staging-*/"}},
             {"versions", version, home, "packages/standalone/releases", {"[0-9]*/"}, superseded, launchers},
             {"worktrees", worktree, home, "worktrees"},
             kept("transcripts", home, "", {"sessions/", "archived_sessions/"}, "`codex delete ID` deletes a session."),
             kept("databases", first_of({"$CODEX_SQLITE_HOME", "$CODEX_HOME", "~/.codex"}), "",
                  {"*.sqlite", "*.sqlite-*"}, "Codex has no command that shrinks them.")}};
}

Tool opencode() {
    const Place home = data_home() / "opencode";
    return {
        "opencode",
        {{"packs",
          temp,
          home,
          "snapshot",
          {"*/*/objects/pack/tmp_pack_*", "*/objects/pack/tmp_pack_*"},
          repository_is_idle},
         {"logs", log, home, "log", {"[0-9]*.log", "opencode.log", "dev.log"}},
         {"worktrees", worktree, home, "worktree"},
         kept(
             "undo_data", home, "snapshot", {"*/"},
             R"("snapshot": false in opencode's config stops their growth. Without them, its undo deletes your files.)"),
         kept("databases", home, "", {"opencode*.db", "opencode*.db-*", "storage/"},
              "`opencode session delete ID` deletes a session.")}};
}

Tool gemini() {
    const Place home = first_of({"$GEMINI_CLI_HOME", "~"}) / ".gemini";
    return {"gemini",
            {kept("transcripts", home, "tmp", {"*/chats/"},
                  "Lower general.sessionRetention, or use `gemini --delete-session`."),
             kept("undo_data", home, "", {"history/", "tmp/*/checkpoints/"},
                  "Turning checkpointing off stops their growth.")},
            ".gemini"};
}

Tool cursor() {
    return {"cursor",
            {{"worktrees", worktree, first_of({"~/.cursor"}), "worktrees"},
             kept("databases", editor_storage({"Cursor"}), "", {"state.vscdb*"},
                  R"(Run "Delete Old Chats" from Cursor's command palette.)")}};
}

Tool cline() {
    const Place extension = editor_storage({"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"}) +
                            first_of({"~/.vscode-server/data/User/globalStorage"});
    return {"cline",
            {{"worktrees", worktree, first_of({"$CLINE_DIR", "~/.cline"}), "worktrees"},
             kept("tasks", extension / "saoudrizwan.claude-dev", "", {"tasks/", "checkpoints/"},
                  "Delete tasks in Cline's history view."),
             kept("transcripts", first_of({"$CLINE_DATA_DIR", "$CLINE_DIR/data", "~/.cline/data"}), "",
                  {"sessions/", "db/sessions.db*"}, "`cline history delete --session-id ID` deletes a session.")}};
}

Tool copilot() {
    return {"copilot",
            {kept("transcripts", first_of({"$COPILOT_HOME", "~/.copilot"}), "", {"session-state/", "session-store.db*"},
                  "Run `/session prune --older-than DAYS` in Copilot CLI.")}};
}

} // namespace

const std::vector<Tool>& all_tools() {
    static const std::vector<Tool> all{claude_code(), codex(), opencode(), gemini(), cursor(), cline(), copilot()};
    return all;
}

Row row_in_project(const Tool& tool, const std::string& root) {
    return {"worktrees", worktree, first_of({join(root, tool.in_project)}), "worktrees"};
}

} // namespace awagc::tools
