"""A controller of your own, in place of controller_node.

    pip install protobuf pyyaml numpy
    protoc --python_out=examples --proto_path=proto skewlab.proto
    skewlab run --without controller &
    python examples/controller.py [MONITOR_HOST]

It takes the behaviour gain and the learner's gains, probes with white noise, and stamps with a
perfect clock. docs/protocol.md describes the messages.
"""

import os
import select
import socket
import struct
import sys
import time

import numpy as np
import skewlab_pb2 as wire
import yaml


class Controller:
    def __init__(self, host: str, port: int) -> None:
        self.monitor = socket.create_connection((host, port))
        self.monitor.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.samples = socket.socket(type=socket.SOCK_DGRAM)
        self.samples.bind((self.monitor.getsockname()[0], 0))
        self.peers: dict[int, tuple[str, int]] = {}
        self.start: wire.Start | None = None
        self.newest_state = -1
        udp_port = self.samples.getsockname()[1]
        self.tell(hello={"version": 1, "node": wire.CONTROLLER, "udp_port": udp_port})

    def tell(self, **fields: object) -> None:
        body = wire.Frame(**fields).SerializeToString()
        self.monitor.sendall(struct.pack(">I", len(body)) + body)

    def receive(self, size: int) -> bytes:
        received = self.monitor.recv(size, socket.MSG_WAITALL) if size else b""
        if len(received) < size:
            sys.exit("the monitor has gone")
        return received

    def on_frame(self) -> None:
        frame = wire.Frame.FromString(self.receive(*struct.unpack(">I", self.receive(4))))
        match frame.WhichOneof("body"):
            case "setup":
                self.run = frame.setup.run
                self.K = np.array(yaml.safe_load(frame.setup.scenario)["controller"]["K"], float)
                self.random = np.random.default_rng(frame.setup.seed)
                # The learner must not be able to pair inputs with states by their numbers.
                self.first_sequence = int(self.random.integers(2**40))
                self.tell(ready={})
            case "peers":
                self.peers |= {peer.node: (peer.host, peer.udp_port) for peer in frame.peers.peers}
            case "start":
                self.start = frame.start
            case "gain":
                self.K = np.reshape(frame.gain.K.values, self.K.shape)
                for node in (wire.LEARNER, wire.MONITOR):
                    self.tell(to=node, notice={"gain": frame.gain})
            case "stop":
                self.tell(stopped={})
                sys.exit()
            case "refusal":
                sys.exit(frame.refusal.reason)
            case _:
                self.tell()  # a heartbeat in return

    def on_state(self) -> None:
        state = wire.Datagram.FromString(self.samples.recv(65536))
        fresh = state.kind == wire.Datagram.DATA and state.sequence > self.newest_state
        if self.start is None or state.run != self.run or not fresh:
            return
        self.newest_state = state.sequence
        u = -self.K @ state.values + self.random.normal(size=len(self.K))
        stamp_ns = round((time.time_ns() - self.start.epoch_unix_ns) * self.start.speed)
        self.send(
            wire.PLANT, values=u, stamp_ns=stamp_ns, sequence=state.sequence, answers=state.sequence
        )
        self.send(
            wire.LEARNER, values=u, stamp_ns=stamp_ns, sequence=self.first_sequence + state.sequence
        )

    def send(self, to: int, **fields: object) -> None:
        packet = wire.Datagram(sender=wire.CONTROLLER, run=self.run, **fields)
        if to in self.peers:
            self.samples.sendto(packet.SerializeToString(), self.peers[to])


def main() -> None:
    host = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1"
    controller = Controller(host, int(os.environ.get("SKEWLAB_PORT", "8470")) + 1)
    handlers = {controller.monitor: controller.on_frame, controller.samples: controller.on_state}
    while True:
        for ready in select.select(list(handlers), [], [])[0]:
            handlers[ready]()


if __name__ == "__main__":
    main()
