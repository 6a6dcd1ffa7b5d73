"""The Neovim plugin, the Node example and the shell completions, against the real programs."""

import re
import shutil

import pytest
from support.scratch import DAY, write

NO_SUCH_PID = 2**22 + 1  # above the most that Linux gives out


@pytest.fixture
def on_path(user):
    user.env["PATH"] = f"{user.programs}:{user.env['PATH']}"


@pytest.mark.parametrize("scene", ["sweep", "undo_and_pin", "blocks", "recorded_flags", "reconnect", "environment",
                                   "full_disk", "help"])
def test_neovim(user, store, source, on_path, scene):
    write(user.config, 'min_free = "off"')  # or a full disk would free what a scene means to undo
    store.run(DAY)
    store.lock(pid=NO_SUCH_PID).rename(user.project / "dead.lock")
    user.tool("nvim", "--headless", "--clean", "--cmd", "lua vim.opt.runtimepath:append(vim.env.PLUGIN)",
              "-c", "lua dofile(vim.env.SESSION)",
              env={"PLUGIN": source / "client/editors/nvim", "SESSION": source / "tests/e2e/nvim_session.lua",
                   "SCENE": scene, "RUN": store.run(30 * DAY)})


def test_neovims_help_tags_are_current(user, source):
    """They are kept in the repository, so that :help works without a plugin manager."""
    doc = source / "client/editors/nvim/doc"
    shutil.copy(doc / "awagc.txt", user.project)
    user.tool("nvim", "--headless", "--clean", "-c", "helptags .", "-c", "quit")
    assert (user.project / "tags").read_text() == (doc / "tags").read_text()


def test_node(user, store, source, on_path):
    run, example = store.run(30 * DAY), source / "client/editors/node/example.mjs"
    assert user.tool("node", example).stdout == f'delete run-expired "{run}"\n' and run.exists()
    assert user.tool("node", example, "--sweep").stdout.endswith("awa deleted 1\n") and not run.exists()


BASH = 'source "$0/awagc-client.bash"; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _awagc_client; ' \
       'printf "%s\\n" "${COMPREPLY[@]}"'
ZSH = 'setopt extendedglob; words=(${=1}); CURRENT=$#words; PREFIX=$words[-1]; ' \
      '_describe() { print -l -- ${(M)${(P)2}:#$PREFIX*} }; f() { source $1 }; f $0/_awagc-client'
FISH = 'source $argv[1]/awagc-client.fish; complete -C $argv[2]'


@pytest.mark.parametrize("shell, script", [("bash", BASH), ("zsh", ZSH), ("fish", FISH)], ids=["bash", "zsh", "fish"])
@pytest.mark.parametrize("typed, offered", [("sw", {"sweep"}), ("cleanup pu", {"purge"}), ("sweep --y", {"--yes"}),
                                            ("gc --ke", {"--keep-last"}), ("cleanup purge --dr", {"--dry-run"})])
def test_completions(user, source, on_path, shell, script, typed, offered):
    output = user.tool(shell, "-c", script, source / "client/completions", f"awagc-client {typed}").stdout
    assert set(re.findall(r"^[a-z-]+", output, re.M)) == offered
