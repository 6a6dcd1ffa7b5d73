"""Starts code-server and a headless Chromium as the scratch user. Both end with the scratch folder."""

import contextlib
import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import urllib.parse

from selenium import webdriver
from support.scratch import wait_until, write
from support.tools import link

from .window import Window

SETTINGS = {
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "security.workspace.trust.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.hover.delay": 100,
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
    "workbench.tips.enabled": False,
}
BROWSER_FLAGS = ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--window-size=1200,900",
                 "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")


def serve(user, *command, pattern, env=None):
    """Starts a server in a process group of its own, and returns what `pattern` finds in its output."""
    log = user.top / f"{os.path.basename(command[0])}.log"
    with open(log, "w") as output:
        process = user.start(*command, env=env, cwd=user.top, stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                             start_new_session=True)

    @user.cleanup.callback
    def end():
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    def announced():
        assert process.poll() is None, log.read_text()
        return re.search(pattern, log.read_text())
    return wait_until(announced)[1]


def start_editor(user, program, package, settings, password, env):
    data = user.top / "editor"
    write(data / "User/settings.json", json.dumps({**SETTINGS, **settings}))
    # Its launcher takes Node from the PATH. With no gallery it asks no marketplace.
    env = {"PATH": f"{program.parent}:{user.env['PATH']}", "EXTENSIONS_GALLERY": "{}", "PASSWORD": password, **env}
    command = (program, "--user-data-dir", data, "--extensions-dir", data / "extensions")
    user.tool(*command, "--install-extension", shutil.copy(package, data), env=env)
    return serve(user, *command, "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check",
                 "--disable-proxy", env=env, pattern=r"listening on (http://127\.0\.0\.1:\d+)")


def start_browser(user):
    port = serve(user, "chromedriver", "--port=0", pattern=r"successfully on port (\d+)")
    options = webdriver.ChromeOptions()
    for flag in BROWSER_FLAGS + (("--no-sandbox",) if os.geteuid() == 0 else ()):
        options.add_argument(flag)
    options.ignore_local_proxy_environment_variables()
    browser = webdriver.Remote(f"http://127.0.0.1:{port}", options=options)
    user.cleanup.callback(browser.quit)
    return browser


def open_editor(user, program, package, path, settings=None, env=None):
    link(user.home / ".local/bin/awagc-client", user.programs / "awagc-client")  # where ./dev install puts it
    password = secrets.token_hex()  # without one, any user of this machine could open a terminal in it
    address = start_editor(user, program, package, settings or {}, password, env or {})
    browser = start_browser(user)
    browser.get(f"{address}/?" + urllib.parse.urlencode({"folder" if path.is_dir() else "workspace": path}))
    browser.find_element("name", "password").send_keys(password + "\n")
    return Window(browser)
