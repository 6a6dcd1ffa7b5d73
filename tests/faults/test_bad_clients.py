"""Whatever one client does, the others are served."""

import concurrent.futures
import contextlib
import json
import socket
import sys

import pytest
from support.scratch import NOBODY, Connection


def resident_megabytes(pid):
    with open(f"/proc/{pid}/statm") as statm:
        return int(statm.read().split()[1]) / 256


def test_200_clients_at_once(user, store):
    store.history(3)
    clients = [user.connect() for _ in range(200)]
    with concurrent.futures.ThreadPoolExecutor(200) as pool:
        plans = list(pool.map(lambda client: client.call("plan", root=user.project, keep_last=1), clients))
    assert [plan["targets"][0]["summary"]["planned_delete"] for plan in plans] == [4] * 200


def test_the_client_past_the_limit_is_told_so(user):
    clients = [user.connect() for _ in range(513)]
    assert "limit of 512 clients" in clients[-1].receive()["error"]["message"]
    assert clients[0].call("status")


def test_a_client_that_never_reads_holds_up_nothing(user, store):
    store.checkpoint({f"f{number:04}": str(number) for number in range(3000)})
    deaf, other = user.connect(), user.connect()
    deaf.socket.settimeout(1)
    with pytest.raises(socket.timeout):
        for _ in range(100_000):
            deaf.send("plan", root=user.project)
    assert other.call("sweep", root=user.project, yes=True, list="none")["exit_code"] == 0


@pytest.mark.parametrize("line, code", [
    (b"garbage", -32700), (b"\xff\x00", -32700), (b"[" * 100_000, -32700), (b"[]", -32600), (b"7", -32600),
    (b'{"id":1}', -32600), (b'{"id":{},"method":"status"}', -32600), (b'{"id":1,"method":"x"}', -32601),
    (b'{"id":1,"method":"plan","params":[1]}', -32602), (b'{"id":1,"method":"plan"}', -32602),
    (b'{"id":1,"method":"plan","params":{"root":"relative"}}', -32602),
    (b'{"id":1,"method":"plan","params":{"root":"/\\u0000"}}', -32602),
    (b'{"id":1,"method":"plan","params":{"root":"/","keeplast":9}}', -32602),
    (b'{"id":1,"method":"plan","params":{"root":"/","keep_last":18446744073709551615}}', -32602),
    (b'{"id":1,"method":"sweep","params":{"root":"/","yes":"no"}}', -32602)], ids=lambda value: repr(value)[:60])
def test_a_bad_request_gets_an_error_and_the_connection_lives(user, line, code):
    client = user.connect()
    client.socket.sendall(line + b"\n")
    error = client.receive()["error"]
    assert (error["code"], error["data"]["exit_code"]) == (code, 2)
    assert client.call("status")["pid"]


def test_a_100_megabyte_line_is_refused_without_being_held(user):
    client, other = user.connect(), user.connect()
    pid = other.call("status")["pid"]
    before = resident_megabytes(pid)
    with contextlib.suppress(BrokenPipeError, ConnectionResetError):
        client.socket.sendall(b"x" * (100 << 20))
    assert "256 KiB" in client.receive()["error"]["message"]
    assert other.call("status") and resident_megabytes(pid) < before + 20


@pytest.mark.as_root
def test_another_user_is_refused_even_where_modes_would_admit_them(user):
    user.run("start")
    assert (user.socket.stat().st_mode & 0o777, user.socket.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    for path in (user.runtime, user.socket.parent, user.socket):
        path.chmod(0o777)
    script = "import socket as S, sys; s = S.socket(S.AF_UNIX); s.connect(sys.argv[1]); print(s.recv(999).decode())"
    reply = user.tool(sys.executable, "-c", script, user.socket, cwd="/", user=NOBODY).stdout
    assert "another user" in json.loads(reply)["error"]["message"]
    with contextlib.closing(Connection(user.socket)) as owner:
        assert owner.call("status")
