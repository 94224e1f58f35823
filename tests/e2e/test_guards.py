"""Bad packets and bad requests, aimed at a run that the test itself has started."""

import http.client
import json
import re
import socket
import struct

import pytest
from conftest import free_port

pytestmark = pytest.mark.threaded


def ask(skewlab, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", skewlab.port, timeout=60)
    names = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, body, names)
    answer = connection.getresponse()
    return answer.status, answer.read().decode()


STEP = json.dumps({"clock": "plant", "step": "1s"})


def test_the_api_refuses_foreign_origins_and_huge_or_wrong_bodies(skewlab, live):
    run = live()
    assert ask(skewlab, "/api/inject", STEP, Origin="http://elsewhere.example")[0] == 403
    assert ask(skewlab, "/api/inject", STEP, Origin="null")[0] == 403
    assert ask(skewlab, "/api/status", Host="elsewhere.example")[0] == 403
    assert ask(skewlab, "/api/inject", "", Content_Length="5000000000")[0] == 413
    assert ask(skewlab, "/api/inject", "", Transfer_Encoding="chunked")[0] == 411
    for body in ["", "[" * 5000, '{"clock": "plant", "step": "1s", "at": "5s"}', b"\xff\x00"]:
        assert ask(skewlab, "/api/inject", body, Content_Type="application/json")[0] == 400
    assert ask(skewlab, "/api/feed?events=x")[0] == 400
    assert ask(skewlab, "/../../etc/passwd")[0] == 404
    assert abs(run.wait_for_status()["clocks"]["plant"]["offset_s"]) < 0.5
    assert ask(skewlab, "/api/inject", STEP, Origin=run.url)[0] == 200


def test_steps_cannot_add_up_past_the_limit(skewlab, live):
    live()
    skewlab("clock", "plant", "--step=3000000000s")
    assert "at most" in skewlab("clock", "plant", "--step=3000000000s", status=2).stderr


def test_off_loopback_the_api_needs_the_printed_token(skewlab, start):
    run = start("skewlab", "run", "--listen=0.0.0.0")
    run.wait_for_log("the optimum")
    token = re.search(r"\?token=(\w{48})\n", run.log)[1]
    assert ask(skewlab, "/api/status")[0] == 401
    assert ask(skewlab, "/api/inject", STEP, Authorization=f"Bearer {token[:-1]}")[0] == 401
    assert ask(skewlab, "/api/status", Authorization=f"Bearer {token}")[0] == 200
    assert ask(skewlab, "/")[0] == 200
    assert skewlab.json("status")["name"] == "demo"
    skewlab.env["SKEWLAB_TOKEN"] = "wrong"
    assert "token" in skewlab("status", status=1).stderr


def test_bad_packets_are_counted_and_dropped(skewlab, start, wire):
    learner_port = free_port()
    monitor = start("monitor_node", "--speed=10")
    start("learner_node", f"--port={learner_port}")
    monitor.wait_for_status(lambda status: status["nodes"]["learner"]["connected"])

    # The run's id is told to whoever joins. This plant then leaves its seat to the real one.
    with socket.create_connection(("127.0.0.1", skewlab.port + 1)) as connection:
        hello = wire.Frame(hello={"version": 1, "node": wire.PLANT, "udp_port": 9})
        connection.sendall(struct.pack(">I", hello.ByteSize()) + hello.SerializeToString())
        stream, frame = connection.makefile("rb"), wire.Frame()
        while not frame.HasField("setup"):
            frame.ParseFromString(stream.read(struct.unpack(">I", stream.read(4))[0]))
        stream.close()
    for node in ("plant", "controller"):
        start(f"{node}_node")
    monitor.wait_for_status()

    def state(values, run=frame.setup.run):
        return wire.Datagram(sender=wire.PLANT, values=values, run=run).SerializeToString()

    strays = [b"", b"garbage", state([1, 2, 3])[:-4], state([0] * 7000), state([1, 2, 3], run=5)]
    malformed = [state([1, 2]), state([1, 2, float("nan")]), state([1, 2, float("inf")])]
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        for packet in strays + malformed:
            sender.sendto(packet, ("127.0.0.1", learner_port))
    status = monitor.wait_for_status(
        lambda status: status["links"]["plant-learner"]["malformed"] >= len(malformed)
    )
    assert status["links"]["plant-learner"]["malformed"] == len(malformed)
    assert status["stray_packets"] == len(strays)
    monitor.wait_for_window(lambda results: results["aligned"]["accepted"])


@pytest.mark.parametrize("garbage", [b"GET / HTTP/1.1\r\n\r\n", b"\x00\x00\x00\x03\xff\xff\xff"])
def test_the_node_port_hangs_up_on_garbage(skewlab, start, garbage):
    monitor = start("monitor_node")
    monitor.wait_for_status(lambda _: True)
    with socket.create_connection(("127.0.0.1", skewlab.port + 1), timeout=60) as connection:
        connection.sendall(garbage)
        assert connection.recv(1) == b""
    monitor.interrupt()
