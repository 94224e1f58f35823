"""Scenario files as people write them, and as they get them wrong."""

import json
import resource

import pytest
from conftest import BIN, ROOT

PLANT = "plant:\n  A: [[0.9, 0.1], [0, 0.8]]\n  B: [0, 1]\n"
EDGE_CASES = {c["id"]: c for c in json.loads((ROOT / "tests/data/edge-cases.json").read_text())}
# These sanitizers reserve terabytes of address space, so they cannot start under a cap.
SANITIZED = any(s in (BIN / "skewlab").read_bytes() for s in (b"__asan_init", b"__tsan_init"))


def cap_memory():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def refusal(skewlab, content, *args):
    path = skewlab.folder / "bad.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    done = skewlab("sim", path.name, "--json", *args, status=2, preexec_fn=cap_memory)
    assert done.stdout == ""
    assert len(done.stderr) < 500
    return done.stderr


def test_a_mistake_names_file_line_key_and_expectation(skewlab):
    message = refusal(skewlab, PLANT + "clocks:\n  controller:\n    offset: 100\n")
    assert "bad.yaml:6: clocks.controller.offset: expected a duration with its unit" in message


def test_a_mistake_in_an_override_names_the_option(skewlab):
    message = refusal(skewlab, PLANT, "--set", "learner.windw=20")
    assert "--set learner.windw=20" in message
    assert 'Did you mean "window"?' in message


def doubling_aliases():
    return "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))


TRAPS = {
    "duplicate key": (lambda: PLANT + "seed: 1\nseed: 2\n", ":5: duplicate key"),
    "nan": (lambda: PLANT + "  x0: [.nan, 1]\n", "finite number"),
    "infinity": (lambda: PLANT + "  x0: [1e999, 1]\n", "finite number"),
    "octal": (lambda: PLANT + "seed: 010\n", "octal"),
    "open quote": (lambda: PLANT + 'name: "mine\nseed: 2\n', ":4: not valid YAML: the quote"),
    "cyclic alias": (lambda: "plant: &p {A: *p}\n", "its own anchor"),
    "doubling aliases": (doubling_aliases, "with aliases expanded"),
    "long text, often": (lambda: f"a: &a {'x' * 10**6}\nb: [{'*a,' * 10**4}]", "aliases expanded"),
    "lone comma": (lambda: ",", "not valid YAML"),
    "wrong type": (lambda: PLANT + "learner: {window: many}\n", "learner.window: expected"),
    "deep lists": (lambda: "[" * 10**6, "nested past the limit"),
    "deep blocks": (lambda: "- " * 10**6, "nested past the limit"),
    "many keys": (lambda: "".join(f"k{i}: 1\n" for i in range(10**5)), "keys in one map"),
    "many values": (lambda: "[" + "0," * 4_000_001, "limit of 4000000 values"),
    "many directives": (lambda: "".join(f"%TAG !t{i}! x\n" for i in range(10**5)), "directives"),
    "huge file": (lambda: b"#" * (65 << 20), "limit of 64 MiB"),
    "binary": (lambda: bytes(range(256)), "UTF-8"),
    "empty": (lambda: "", "plant.A: missing"),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_traps_are_refused_under_a_memory_cap(skewlab, trap):
    make, expected = TRAPS[trap]
    message = refusal(skewlab, make())
    assert "bad.yaml" in message
    assert expected in message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_scenario_saved_on_windows_gives_the_same_run(skewlab, encoding):
    text = f"# Δt in µs\nduration: 11s\n{PLANT}  x0: |\n    1\n    2\n"
    for folder, content in ("a", text.encode()), ("b", text.replace("\n", "\r\n").encode(encoding)):
        (skewlab.folder / folder).mkdir()
        (skewlab.folder / folder / "s.yaml").write_bytes(content)
    clean = skewlab.json("sim", "a/s.yaml")
    assert len(clean["windows"]) == 2
    assert skewlab.json("sim", "b/s.yaml") == clean


def edge_case(name):
    given = EDGE_CASES[name]["input"]
    time = "discrete" if EDGE_CASES[name]["operation"] == "dare" else "continuous"
    plant = {"time": time, "A": given["A"], "B": given["B"]}
    return json.dumps({"plant": plant, "cost": {"Q": given["Q"], "R": given["R"]}})


def test_a_weight_is_judged_beyond_round_off(skewlab):
    assert "Q is not positive semidefinite" in refusal(skewlab, edge_case("indefinite_q"))
    (skewlab.folder / "s.json").write_text(edge_case("psd_q_roundoff"))
    expected = EDGE_CASES["psd_q_roundoff"]["expected"]["K"][0]
    assert skewlab.json("solve", "s.json")["optimal"]["K"][0] == pytest.approx(expected, rel=1e-7)


def test_a_trace_is_found_beside_its_scenario_and_kept_in_the_run_folder(skewlab):
    folder = skewlab.folder / "study"
    folder.mkdir()
    (folder / "s.yaml").write_text(PLANT + "links: {plant-learner: {trace: wifi.csv}}\n")
    (folder / "wifi.csv").write_text("delay_ms\n12.5\n340\n")
    first = skewlab.json("sim", "study/s.yaml", "--out", "run")
    (folder / "wifi.csv").unlink()
    assert "[12.5ms, 340ms]" in (skewlab.folder / "run/scenario.yaml").read_text()
    assert skewlab.json("sim", "run/scenario.yaml") == first
    message = skewlab("sim", "study/s.yaml", status=2).stderr
    assert "s.yaml:4: links.plant-learner.trace: study/wifi.csv: cannot read" in message


def test_a_built_in_scenario_prints_as_a_file_that_runs_the_same(skewlab):
    assert "f16-paper" in skewlab("scenarios").stdout
    (skewlab.folder / "f16-paper.yaml").write_text(skewlab("scenarios", "f16-paper").stdout)
    assert skewlab.json("sim", "f16-paper.yaml") == skewlab.json("sim", "f16-paper")
    assert 'Did you mean "demo"?' in skewlab("sim", "dmo", status=2).stderr
