"""docker-compose.yml on a real engine. scripts/test-compose runs this."""

import json
import os
import re
import subprocess
import urllib.error
import urllib.request

import pytest
from conftest import ROOT, free_port, wait_for

SERVICES = ["plant", "controller", "learner", "monitor"]
OPTIMUM = "K = [-0.0643 -0.0699 0.0667]"


def call(*command, env=None, check=True):
    done = subprocess.run(
        command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=3000, check=False
    )
    assert not check or done.returncode == 0, (done.stdout + done.stderr)[-8000:]
    return done.stdout


class Project:
    def __init__(self):
        self.name = f"skewlabtest{os.getpid()}"
        self.port = free_port()
        self.env = os.environ | {"SKEWLAB_PORT": str(self.port), "SKEWLAB_OPTIONS": "--speed 4"}

    def __call__(self, *args, **options):
        return call(*os.environ["COMPOSE"].split(), "-p", self.name, *args, env=self.env, **options)

    def skewlab(self, *args, **options):
        return self("exec", "-T", "monitor", "skewlab", *args, **options)

    def inspect(self, service):
        label = "--filter=label=com.docker.compose."
        found = call(
            "docker", "ps", "-aq", f"{label}project={self.name}", f"{label}service={service}"
        )
        return json.loads(call("docker", "inspect", found.strip()))[0]

    def wait_for_status(self, condition):
        def satisfied():
            status = json.loads(self.skewlab("status", "--json", check=False) or "null")
            return status if status and condition(status) else None

        return wait_for(satisfied, "a status")

    def wait_for_next_window(self, condition):
        now = self.wait_for_status(lambda s: all(n["connected"] for n in s["nodes"].values()))
        self.wait_for_status(
            lambda status: (
                (window := status["latest"])
                and window["start_s"] > now["time_s"]
                and condition(window["results"])
            )
        )


def optimal(result):
    return result["truth"] is not None and result["truth"]["gain_error"] < 1e-6


@pytest.fixture(scope="module")
def built():
    project = Project()
    project("build")
    yield project
    project("down", "--volumes", "--rmi", "local")


@pytest.fixture
def compose(built):
    env = dict(built.env)
    yield built
    print(built("logs", "--no-color", "--tail=40"))
    built("down")
    built.env = env


def test_the_demo_as_the_readme_tells_it(compose):
    compose("up", "-d")
    wait_for(lambda: OPTIMUM in compose("logs", "learner"), "the optimum")

    compose.skewlab("clock", "controller", "--step", "100ms")
    compose.wait_for_next_window(
        lambda each: optimal(each["aligned"]) and not optimal(each["naive"])
    )
    assert re.search(r"naive .*gain off by", compose("logs", "monitor"))
    compose.skewlab("clock", "controller", "--reset")
    compose.wait_for_next_window(lambda each: optimal(each["naive"]))

    for service in SERVICES:
        wait_for(
            lambda name=service: compose.inspect(name)["State"]["Health"]["Status"] == "healthy",
            f"a healthy {service}",
        )
        assert compose("exec", "-T", service, "id", "-u").strip() != "0"
        published = (compose.inspect(service)["HostConfig"]["PortBindings"] or {}).values()
        hosts = [binding["HostIp"] for bindings in published for binding in bindings]
        assert hosts == (["127.0.0.1"] if service == "monitor" else [])

    url = f"http://127.0.0.1:{compose.port}/api/status"
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.urlopen(url)
    token = re.search(r"token=(\w+)", compose("logs", "monitor"))[1]
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {token}"})
    assert json.load(urllib.request.urlopen(request))["running"]

    # A container that had to be killed would end with 137.
    compose("stop")
    assert [compose.inspect(service)["State"]["ExitCode"] for service in SERVICES] == [0] * 4
    assert "stopped after" in compose("logs", "monitor")


def test_learning_resumes_after_each_container_is_killed_or_cut_off(compose):
    def copes(results):
        return optimal(results["aligned"]) and abs(results["aligned"]["offset_s"] - 0.3) < 0.04

    compose("up", "-d")
    compose.wait_for_status(lambda status: status["running"])
    compose.skewlab("clock", "controller", "--step", "300ms")
    for service in SERVICES:
        compose("exec", "-T", service, "sh", "-c", "kill -9 -1", check=False)
        wait_for(lambda name=service: compose.inspect(name)["RestartCount"] == 1, "a restart")
        compose.wait_for_next_window(copes)

    network = f"{compose.name}_loop"
    for service in ("controller", "monitor"):
        container = compose.inspect(service)["Id"]
        call("docker", "network", "disconnect", network, container)
        compose.wait_for_status(lambda status: not status["nodes"]["controller"]["connected"])
        call("docker", "network", "connect", f"--alias={service}", network, container)
        compose.wait_for_next_window(copes)


def test_a_scenario_of_ones_own_runs_to_its_end_and_its_folder_is_kept(compose, tmp_path):
    (tmp_path / "my plant.yaml").write_text("duration: 10s\nplant: {A: 0.5, B: 1}\n")
    compose.env |= {
        "SKEWLAB_SCENARIOS": str(tmp_path),
        "SKEWLAB_SCENARIO": "my plant.yaml",
        "SKEWLAB_RUNS": str(tmp_path),
        "SKEWLAB_USER": str(os.getuid()),
    }
    compose("up")
    (summary,) = tmp_path.glob("*/summary.json")
    assert len(json.loads(summary.read_text())["windows"]) == 2


def test_the_package_runs_from_an_empty_folder_in_a_clean_container(compose):
    command = "cd $(mktemp -d) && skewlab run --json --speed=10 --set=duration=5s --log-level=off"
    assert json.loads(compose("run", "--rm", "-T", "plant", "sh", "-c", command))["windows"]
