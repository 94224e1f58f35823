"""`skewlab sweep` and `skewlab-mpi`."""

import contextlib
import json
import os
import pty
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from conftest import BIN, PATIENCE_S, ROOT, wait_for
from scipy.stats import binomtest

OFFSET = "clocks.controller.offset"
NOISY = ["f16-paper", "--set", "controller.probe.gaussian=0.3", "--set", "duration=4s"]
SWEEP = [*NOISY, "--vary", f"{OFFSET}=-200ms:200ms:100ms", "--vary", "plant.process_noise=0,0.001"]
SMALL = [*SWEEP, "--seeds", 10]
LARGE = [*SWEEP, "--seeds", 50]
# It cannot finish before a test stops it.
ENDLESS = [*SWEEP, "--seeds", 10**7]

needs_mpi = pytest.mark.skipif(
    not (shutil.which("mpirun") and (BIN / "skewlab-mpi").exists()), reason="built without MPI"
)


def sweep_bytes(skewlab, *args, out="sweep.csv"):
    skewlab("sweep", *args, "--out", out)
    return (skewlab.folder / out).read_bytes()


def sweep_table(skewlab, *args):
    skewlab("sweep", *args)
    return pd.read_csv(skewlab.folder / "sweep.csv")


def wait_for_rows(path, size=2000):
    wait_for(lambda: path.exists() and path.stat().st_size > size, f"{size} bytes of rows")


def mpirun(skewlab, ranks, *args):
    return subprocess.run(
        ["mpirun", "-n", str(ranks), BIN / "skewlab-mpi", *map(str, args)],
        cwd=skewlab.folder,
        env=os.environ
        | {
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "OMPI_MCA_btl": "self,vader",
            # Open MPI does not free what it allocates at the start.
            "LSAN_OPTIONS": "detect_leaks=0",
        },
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
        check=False,
    )


def test_the_papers_experiment(skewlab):
    table = sweep_table(skewlab, "f16-paper", "--vary", f"{OFFSET}=0:700ms:100ms")
    first = [OFFSET, "seed", "window", "method", "status", "accepted", "stable", "cost_ratio"]
    assert list(table.columns[:8]) == first
    assert table.stable.dtype == bool
    assert table.cost_ratio.dtype == float
    naive = table[table.method == "naive"].set_index(OFFSET)
    for case in json.loads((ROOT / "tests/data/papers.json").read_text())["f16"]["naive"]:
        if case["window"] == 16 and case["converges"]:
            row = naive.loc[f"{100 * case['controller_ahead_samples']}ms"]
            assert row.spectral_radius == pytest.approx(case["spectral_radius"], abs=1e-5)
            assert row.stable == (case["spectral_radius"] < 1) != row.unstable
            assert row.optimal == (case["controller_ahead_samples"] == 0)
    assert naive.status["400ms"] == "not_converged"


def test_the_study_shows_what_its_command_gives(skewlab):
    study = (ROOT / "docs/study.md").read_text()
    command = study.split("```sh\n")[1].split("```")[0].replace("\\\n", "").split()
    skewlab(*command[1:])
    table = pd.read_csv(skewlab.folder / "paper.csv")
    assert table[table.method == "aligned"].optimal.all()
    windows = table[table.method == "naive"].groupby("learner.window")
    assert len(windows) == 20
    for window, rows in windows:
        marks = ("o" if row.optimal else "X" if row.unstable else "." for row in rows.itertuples())
        assert f"{window:6}  {' '.join(marks)}\n" in study


def test_any_row_repeats_alone(skewlab):
    table = sweep_table(skewlab, *SMALL, "--set", "seed=40")
    assert len(table) == 5 * 2 * 10 * 2 * 2
    assert sorted(set(table.seed)) == list(range(40, 50))
    for _, row in table.sample(8, random_state=1).iterrows():
        sets = [f"--set={key}={row[key]}" for key in (OFFSET, "plant.process_noise", "seed")]
        alone = skewlab.json("sim", *NOISY, *sets)["windows"][row.window]["results"][row.method]
        assert (row.status, row.accepted) == (alone["status"], alone["accepted"])
        if alone["K"]:
            assert row.spectral_radius == pytest.approx(alone["truth"]["spectral_radius"], 1e-14)


def test_windows_keeps_the_first_rows_of_each_run(skewlab):
    args = ["demo", "--vary", "learner.window=20,150", "--set", "plant.process_noise=0.01"]
    whole = sweep_table(skewlab, *args).loc[:, :"reason"]
    (skewlab.folder / "sweep.csv").unlink()
    first = sweep_table(skewlab, *args, "--windows", 2).loc[:, :"reason"]
    assert len(first) == 2 * 2 * 2
    assert first.to_csv(index=False) == whole[whole.window < 2].to_csv(index=False)


def test_the_summary_agrees_with_the_rows_and_with_scipy(skewlab):
    summary = skewlab.json("sweep", *SMALL, "--set", "duration=2.5s")
    table = pd.read_csv(skewlab.folder / "sweep.csv")
    assert summary["runs"] == 100
    for method, rows in table.groupby("method"):
        for column in "stable", "optimal", "accepted":
            share = summary["methods"][method][column]
            interval = binomtest(int(rows[column].sum()), len(rows)).proportion_ci(method="wilson")
            assert share["share"] == pytest.approx(rows[column].mean())
            assert (share["low"], share["high"]) == pytest.approx(tuple(interval))


@pytest.mark.threaded
def test_threads_and_a_kill_change_no_byte(skewlab, start):
    expected = sweep_bytes(skewlab, *LARGE, "--jobs", 1)
    assert sweep_bytes(skewlab, *LARGE, "--jobs", 2, out="two.csv") == expected
    killed = start("skewlab", "sweep", *LARGE, "--out", "killed.csv")
    wait_for_rows(skewlab.folder / "killed.csv")
    killed.process.kill()
    killed.process.wait()
    assert sweep_bytes(skewlab, *LARGE, "--jobs", 7, out="killed.csv") == expected


@needs_mpi
@pytest.mark.parametrize("ranks", [1, 3])
def test_mpi_ranks_change_no_byte(skewlab, ranks):
    summary = skewlab("sweep", *LARGE, "--out", "local.csv").stdout
    expected = (skewlab.folder / "local.csv").read_bytes()
    out = skewlab.folder / "sweep.csv"
    # Afresh, resumed, and with nothing left to do.
    for kept in 0, len(expected) * 9 // 10, len(expected):
        out.write_bytes(expected[:kept])
        done = mpirun(skewlab, ranks, *LARGE)
        assert (done.returncode, done.stdout) == (0, summary), done.stderr
        assert out.read_bytes() == expected


@needs_mpi
def test_mpi_reports_a_mistake_once(skewlab):
    done = mpirun(skewlab, 3, "demo", "--vary", "learner.windw=20,30")
    assert done.returncode == 2
    assert done.stderr.count("unknown key") == 1
    assert not (skewlab.folder / "sweep.csv").exists()


@pytest.mark.release
def test_memory_does_not_grow_with_the_runs(skewlab, start):
    args = ["f16-paper", "--set", "learner.methods=naive", "--seeds", 10**9, "--jobs", 2]
    running = start("skewlab", "sweep", *args)

    def peak_kib_at(size):
        wait_for_rows(skewlab.folder / "sweep.csv", size)
        status = Path(f"/proc/{running.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0])

    early = peak_kib_at(10**6)
    # A thread that is kept waiting can hold back 1 MiB of rows.
    assert peak_kib_at(10**7) - early < 3000


def test_a_full_disk_is_an_error_and_the_sweep_resumes(skewlab):
    expected = sweep_bytes(skewlab, *SMALL, out="whole.csv")
    done = skewlab(
        "sweep",
        *SMALL,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)),
    )
    assert "cannot write sweep.csv" in done.stderr
    assert 0 < skewlab.json("sweep", *SMALL)["resumed_runs"] < 100
    assert (skewlab.folder / "sweep.csv").read_bytes() == expected


@pytest.mark.threaded
def test_ctrl_c_says_how_to_go_on_and_a_second_writer_is_refused(skewlab, start):
    running = start("skewlab", "sweep", *ENDLESS, "--jobs", 1)
    wait_for_rows(skewlab.folder / "sweep.csv")
    assert "another sweep is writing" in skewlab("sweep", *ENDLESS, status=2).stderr
    running.process.send_signal(signal.SIGINT)
    running.wait(status=1)
    assert "the same command resumes it" in running.log
    table = pd.read_csv(skewlab.folder / "sweep.csv")
    assert (table.groupby("run").size() == 4).all()


@pytest.mark.parametrize(
    "other",
    [
        [*SWEEP, "--seeds", 11],
        [*SMALL, "--set", "cost.R=2"],
        [*SMALL, "--set", "seed=2"],
        [*SMALL, "--windows", 1],
        [*SMALL, "--vary", "cost.R=1"],
        [arg.replace("0.001", "0.002") for arg in map(str, SMALL)],
    ],
)
def test_another_sweeps_file_is_left_untouched(skewlab, other):
    cut_short = sweep_bytes(skewlab, *SMALL)[:-50]
    (skewlab.folder / "sweep.csv").write_bytes(cut_short)
    assert "different sweep" in skewlab("sweep", *other, status=2).stderr
    assert (skewlab.folder / "sweep.csv").read_bytes() == cut_short


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--vary", "clocks.controler.offset=1s,2s"], 'Did you mean "controller"?'),
        (["--vary", f"{OFFSET}=1s,2s,3"], "expected a duration with its unit"),
        (["--vary", "learner.window=10:20:2.5"], "expected a whole number"),
        (["--vary", "learner.deploy=none,naive", "--vary", "learner.methods=naive,aligned"], "one"),
        (["--vary", "cost.R=1,2", "--vary", "cost.R=3"], "overwrite"),
        (["--vary", "cost.R=1:1e6:1", "--vary", "cost.Q=1:1e6:1"], "past the limit"),
        (["--vary", "seed=1,2", "--seeds", 2], "expected one of them"),
        (["--seeds", 0], "--seeds 0"),
        (["--jobs", 0], "--jobs 0"),
        (["--out", "absent/sweep.csv"], "cannot write absent/sweep.csv"),
    ],
)
def test_mistakes_are_refused_before_any_run(skewlab, args, message):
    assert message in skewlab("sweep", "f16-paper", *args, status=2).stderr
    assert not list(skewlab.folder.iterdir())


def test_a_run_that_fails_is_a_row_with_its_reason(skewlab):
    varied = ["--vary", "plant.A.0.0=0.9,1e20", "--vary", "duration=1s,6s"]
    naive = sweep_table(skewlab, "demo", *varied).query("method == 'naive'")
    assert list(naive.status) == ["failed", "converged", "failed", "failed"]
    assert "needs a longer duration" in naive.reason.iloc[0]
    assert "diverged" in naive.reason.iloc[3]


def test_values_stay_text_in_pandas_and_in_spreadsheets(skewlab):
    varied = ["--vary", 'cost.Q=[1,2,3],"[4 5 6]"', "--vary", "name==1+1,-1ms", "--vary", "seed=7"]
    table = sweep_table(skewlab, "f16-paper", *varied)
    assert list(table["cost.Q"].unique()) == ["[1,2,3]", '"[4 5 6]"']
    assert list(table["name"].unique()) == ["'=1+1'", "-1ms"]
    assert list(table.filter(like="seed").columns) == ["seed"]
    assert set(table.seed) == {7}


def test_a_terminal_shows_the_time_left(skewlab):
    screen, terminal = pty.openpty()
    command = [skewlab.path, "sweep", *map(str, ENDLESS), "--jobs", "1"]
    process = subprocess.Popen(command, cwd=skewlab.folder, stderr=terminal)
    os.set_blocking(screen, False)
    shown = bytearray()

    def shows_time_left():
        with contextlib.suppress(BlockingIOError):
            shown.extend(os.read(screen, 4096))
        return b" left" in shown

    try:
        wait_for(shows_time_left, "the progress bar")
    finally:
        process.kill()
        process.wait()
        os.close(screen)
        os.close(terminal)
    assert b"] 0%" in shown
