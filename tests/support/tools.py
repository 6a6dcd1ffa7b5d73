"""Builds what agent tools leave in a home folder."""

import json
import os

from .scratch import DAY, backdate, write

OLD = 30 * DAY
TRIPLE = "x86_64-unknown-linux-musl"


def session_id(number):
    return f"{number:08x}-1111-4222-8333-444455556666"


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)
    return path


class Tools:
    """Each row's method makes leftovers and their neighbours, and returns the paths that may go and those that stay."""

    def __init__(self, user, content="x"):
        self.user, self.home, self.content = user, user.home, content
        self.claude, self.codex = self.home / ".claude", self.home / ".codex"
        self.opencode = self.home / ".local/share/opencode"
        self.claude_temp = user.temp / f"claude-{os.geteuid()}"

    def files(self, folder, *names, age=OLD):
        return [write(folder / name, self.content, age) for name in names]

    def folders(self, folder, *names, age=OLD):
        return [backdate(write(folder / name / "data", self.content).parent, age) for name in names]

    def live_session(self, number, **more):
        record = dict(pid=os.getpid(), sessionId=session_id(number), **more)
        return write(self.claude / f"sessions/{os.getpid()}.json", json.dumps(record))

    def claude_code_debug_logs(self):
        debug = self.claude / "debug"
        goes = self.files(debug, f"{session_id(1)}.txt")
        stays = [*self.files(debug, f"{session_id(2)}.txt", "notes.txt"), self.live_session(2),
                 *self.files(debug, f"{session_id(3)}.txt", age=6 * DAY), link(debug / "latest", "nowhere"),
                 *self.files(self.claude, ".credentials.json", "settings.json", "history.jsonl", "todos/a.json")]
        return goes, stays

    def claude_code_mcp_logs(self):
        goes, stays = [], []
        for caches in (".cache", "Library/Caches"):
            project = self.home / caches / "claude-cli-nodejs/-src-app"
            goes += self.files(project, "mcp-logs-ide/2026-01-02T03-04-05.jsonl")
            stays += self.files(project, "mcp-logs-ide/today.jsonl", age=DAY) + self.files(project, "errors/a.txt")
        return goes, stays

    def claude_code_task_output(self):
        project = self.claude_temp / "-src-app"
        ended, live = project / session_id(1), project / session_id(2)
        (transcript,) = self.files(self.claude, "projects/-src-app/agent.jsonl")
        goes = self.files(ended, "tasks/a.output") + self.files(project, "tasks/older-layout.output")
        stays = [*self.files(live, "tasks/b.output"), *self.files(ended, "scratchpad/c.output", "tasks/notes.md"),
                 backdate(link(ended / "tasks/linked.output", transcript), OLD), transcript, self.live_session(2)]
        return goes, stays

    def claude_code_plugin_staging(self):
        cache = self.claude / "plugins/cache"
        clone = self.user.repository(cache / "temp_git_1_a")
        write(clone / "half-fetched", self.content)
        goes = [backdate(clone, 2 * DAY), *self.folders(cache, "temp_github_2_b", "temp_subdir_3_c.clone")]
        stays = self.folders(cache, "temp_git_4_d", "market/plugin/1.0.0") + self.folders(cache, "temp_git_5_e", age=60)
        installed = {"plugins": {"p@m": [{"installPath": str(stays[0])}]}}
        return goes, [*stays, write(cache.parent / "installed_plugins.json", json.dumps(installed))]

    def claude_code_versions(self):
        versions, launchers = self.home / ".local/share/claude/versions", self.home / ".local/bin"
        stays = self.files(versions, "2.1.10", "2.1.11", "2.0.5", "2.0.1-patched")
        stays += [link(launchers / "claude", stays[0]), link(launchers / "claude-old", stays[2])]
        return self.files(versions, "2.1.9", "1.0.128"), stays

    def codex_marketplace_staging(self):
        temp = self.codex / ".tmp"
        goes = self.folders(temp, "marketplaces/.staging/marketplace-upgrade-a",
                            "marketplaces/.staging/marketplace-add-b", "bundled-marketplaces/openai-bundled.staging-c")
        stays = self.folders(temp, "marketplaces/installed", "marketplaces/marketplace-backup-a",
                             "bundled-marketplaces/openai-bundled")
        stays += self.folders(temp, "marketplaces/.staging/marketplace-upgrade-now", age=60)
        return goes, stays + self.files(self.codex, "auth.json", ".tmp/plugins.lock", "memories/a.md")

    def codex_versions(self):
        top = self.codex / "packages/standalone"
        stays = self.folders(top / "releases", f"0.100.0-{TRIPLE}", f"0.101.0-alpha.2-{TRIPLE}", ".staging.0.1.0.7")
        stays += [link(top / "current", stays[0]), link(self.home / ".local/bin/codex", top / "current/data")]
        return self.folders(top / "releases", f"0.99.0-{TRIPLE}"), stays

    def opencode_packs(self):
        goes, stays = [], []
        for repository in ("snapshot/project/hash", "snapshot/global"):
            self.user.git("init", "--bare", "--template=", self.opencode / repository)
            packs = self.opencode / repository / "objects/pack"
            goes += self.files(packs, "tmp_pack_a1")
            stays += self.files(packs, "pack-1.pack", "pack-1.idx") + self.files(packs, "tmp_pack_now", age=60)
        return goes, stays

    def opencode_logs(self):
        goes = self.files(self.opencode, "log/2026-01-09T123456.log", "log/opencode.log")
        return goes, self.files(self.opencode, "auth.json", "log/saved.log") + self.files(
            self.opencode, "log/2026-02-02T000000.log", age=DAY)

    def worktrees(self, folder):
        """Two of a tool's, of which one has unsaved work, and one that a person made elsewhere."""
        repository = self.user.repository(self.user.project, ignore=".env\nnode_modules\n.claude\n.gemini\n")
        branch = str(folder.relative_to(self.home)).replace(".", "").replace("/", "-")
        idle, dirty, own = (self.user.worktree(repository, path, branch=f"{branch}-{path.name}")
                            for path in (folder / "idle", folder / "dirty", self.home / f"src/{branch}"))
        write(idle / "node_modules/left-pad/index.js", self.content)
        write(dirty / "draft.c", self.content)
        young = self.user.worktree(repository, folder / "young", 13 * DAY, branch=f"{branch}-young")
        return [backdate(idle, OLD)], [backdate(dirty, OLD), backdate(own, OLD), young, *self.folders(folder, "notes")]

    def claude_code_worktrees(self):
        return self.worktrees(self.user.project / ".claude/worktrees")

    def codex_worktrees(self):
        return self.worktrees(self.codex / "worktrees/ab12")

    def opencode_worktrees(self):
        return self.worktrees(self.opencode / "worktree/project")

    def gemini_worktrees(self):
        return self.worktrees(self.user.project / ".gemini/worktrees")

    def cursor_worktrees(self):
        return self.worktrees(self.home / ".cursor/worktrees/project")

    def cline_worktrees(self):
        return self.worktrees(self.home / ".cline/worktrees/1")


# For each row of history: files that it sizes, and neighbours that it does not.
HISTORY = {
    ("claude-code", "transcripts"): ([".claude/projects/p/a.jsonl", f".claude/projects/p/{session_id(1)}/subagents/b"],
                                     [".claude/projects/p/memory/MEMORY.md"]),
    ("claude-code", "undo_data"): ([".claude/file-history/s/a@v1"], [".claude/settings.json"]),
    ("claude-code", "scratchpads"): ([f"../tmp/claude-{os.geteuid()}/p/s/scratchpad/a"], ["../tmp/other"]),
    ("codex", "transcripts"): ([".codex/sessions/2026/01/02/rollout-a.jsonl", ".codex/archived_sessions/b.jsonl"],
                               [".codex/history.jsonl"]),
    ("codex", "databases"): ([".codex/state_5.sqlite", ".codex/logs_2.sqlite-wal"], [".codex/config.toml"]),
    ("opencode", "undo_data"): ([".local/share/opencode/snapshot/p/h/index"], [".local/share/opencode/bin/rg"]),
    ("opencode", "databases"): ([".local/share/opencode/opencode.db", ".local/share/opencode/storage/a.json"],
                                [".local/share/opencode/auth.json"]),
    ("gemini", "transcripts"): ([".gemini/tmp/p/chats/session-a.json"], [".gemini/tmp/p/memory/a.md"]),
    ("gemini", "undo_data"): ([".gemini/history/p/a", ".gemini/tmp/p/checkpoints/b"], [".gemini/oauth_creds.json"]),
    ("cursor", "databases"): ([".config/Cursor/User/globalStorage/state.vscdb",
                               "Library/Application Support/Cursor/User/globalStorage/state.vscdb-wal"],
                              [".config/Cursor/User/settings.json"]),
    ("cline", "tasks"): ([".config/Code/User/globalStorage/saoudrizwan.claude-dev/checkpoints/a/b"],
                         [".config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/mcp.json"]),
    ("cline", "transcripts"): ([".cline/data/sessions/a/b", ".cline/data/db/sessions.db"], [".cline/data/settings/a"]),
    ("copilot", "transcripts"): ([".copilot/session-state/a/events.jsonl"], [".copilot/config.json"]),
}
