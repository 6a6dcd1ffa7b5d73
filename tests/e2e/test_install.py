"""What `meson install` puts in place."""

from support.scratch import DAY


def test_the_installed_client_finds_its_daemon(user, store, programs):
    user.tool("meson", "install", "-C", programs, "--no-rebuild", "--destdir", user.top / "root")
    (client,) = user.top.glob("root/**/bin/awagc-client")
    user.programs, share = client.parent, client.parent.parent / "share"
    run = store.run(30 * DAY)
    user.run("gc")
    assert not run.exists() and str(client.with_name("awagcd")) in (user.state / "daemon.lock").read_text()
    for name in ("man/man1/awagcd.1", "bash-completion/completions/awagc-client", "awagc/nvim/plugin/awagc.lua",
                 "doc/awagc/safety.md"):
        assert (share / name).is_file()
