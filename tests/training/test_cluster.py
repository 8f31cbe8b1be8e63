"""Training, matches and batches on a real scheduler and workers."""

import socket
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import LEARNERS, ROOT, run_python

import regretless as rl
from regretless.rules import played
from regretless.training import rounds

pytest.importorskip("distributed")

from clusters import Cluster, wait_until

from regretless.interop.dask import connecting, workers

SPOT = {"oop": "JJ+,AK", "ip": "TT-88,AQ", "pot": 20, "stack": 20, "iterations": 20}
FLOPS = ["AsKd7h", "9h8h2c", "QdQc5s", "Th6d3c", "7s6s5s", "KhJc4d"]

# Too long to enumerate. Each worker meets its own views and actions first, and one view pays for one action.
WORDS = """
import regretless as rl

class Words(rl.Game):
    players = 1
    def start(self): return ()
    def turn(self, state): return rl.END if len(state) == 10 else 0 if len(state) % 2 else rl.CHANCE
    def chances(self, state): return dict.fromkeys(range(50), 1 / 50)
    def actions(self, state): return [f"say {state[-1]}", f"skip {state[-1]}"]
    def play(self, state, action): return (*state, action)
    def view(self, state, player): return len(state), state[-1]
    def payoffs(self, state):
        return [sum(word.startswith("say") == (number % 3 == 0) for number, word in zip(state[::2], state[1::2]))]
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster"), workers=2) as started:
        yield started


@pytest.fixture
def doomed(tmp_path):
    with Cluster(tmp_path, workers=2) as started:
        yield started


def games_at(trainer):
    """Every game of kuhn has one first decision, whose view is a lone card."""
    table = trainer.table()
    layout = table._layout
    firsts = [row for row, (_, view) in enumerate(layout.seated_views()) if len(view) == 1]
    return sum(int(table.columns["games"][layout.slots(row)].sum()) for row in firsts)


def same_tables(one, other):
    return all(map(np.array_equal, one.table().columns.values(), other.table().columns.values()))


def test_counts_of_games_add_exactly(cluster):
    trainer, before = rl.trainer("kuhn", "results"), cluster.jobs_done()
    assert trainer.run(100_001, cluster=cluster.address).iterations == games_at(trainer) == 100_001
    assert all(now > then for now, then in zip(cluster.jobs_done(), before, strict=True))


def test_a_run_moves_between_threads_a_cluster_and_a_file(cluster, tmp_path):
    trainer = rl.trainer("kuhn", "results", threads=2)
    trainer.run(1001)  # in mid-batch
    trainer.run(1, cluster=cluster.client)
    trainer.run(5003, cluster=cluster.client, out=tmp_path / "run.rgl")
    resumed = rl.load(tmp_path / "run.rgl")
    assert resumed.run(777).iterations == games_at(resumed) == 1001 + 1 + 5003 + 777


def test_one_worker_counts_what_one_machine_does():
    here, there = (rl.trainer("toy_poker", "results", seed=3) for _ in range(2))
    here.run(20_000)
    there.run(20_000, cluster="local:1")
    assert same_tables(here, there)


@pytest.mark.parametrize(("algorithm", "iterations"), [("outcome", 2e6), ("external", 3e5), ("cs", 3e5)])
def test_regrets_merge_into_an_equilibrium(cluster, algorithm, iterations):
    solution = rl.solve("toy_poker", algorithm, iterations=iterations, cluster=cluster.client)
    assert solution.exploitability < 0.01


@pytest.mark.parametrize("keep", [0, 1])
def test_hats_stay_hats(cluster, keep):
    trainer = rl.trainer("sticks", "hats", keep=keep)
    solution = trainer.run(100_000, cluster=cluster.client)
    assert trainer.table().columns["balls"].min() >= keep
    assert solution.strategy.greedy().player(0)[20] == {1: 0, 2: 0, 3: 1}


def test_a_game_that_is_played_rather_than_walked(cluster):
    game = rl.game("five_card_draw(players=2)")
    strategy = rl.solve(game, "results", iterations=100_000, cluster=cluster.client).strategy
    here, there = (rl.match(game, [strategy, "uniform"], 20_001, cluster=where) for where in (None, cluster.client))
    assert there.interval[0][0] > 0.2
    assert (there.games, there.unseen) == (here.games, here.unseen)
    assert np.allclose(there.interval, here.interval, rtol=1e-9)


def test_labels_that_workers_meet_first(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(played, "fingerprint", lambda machine: "plays no game, so that every label is new")
    (tmp_path / "words.py").write_text(WORDS)
    trainer = rl.trainer(f"{tmp_path}/words.py", "results", explore=0.5)
    strategy = trainer.run(10_000, cluster=cluster.client).strategy.greedy()
    assert trainer.table().columns["games"].sum() == 5 * 10_000
    for length in (1, 9):
        for number in range(50):
            assert strategy[length, number] == {f"say {number}": number % 3 == 0, f"skip {number}": number % 3 != 0}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (f"{ROOT}/examples/dice_poker.py", {}),
        ("rock_paper_scissors", {}),
        ("flop_holdem(ranks=4, suits=2, bets=1)", {}),
        ("five_card_draw(players=2)", {"view": lambda seen: (seen.round, seen.betting)}),
        ("openspiel:kuhn_poker", {}),
    ],
)
def test_every_kind_of_game_travels(cluster, name, options):
    if name.startswith("openspiel"):
        pytest.importorskip("pyspiel")
    game = rl.game(name, **options)
    strategy = rl.solve(game, "outcome", iterations=500, cluster=cluster.client).strategy
    here, there = (rl.match(game, [strategy, "uniform"], 1001, 5, cluster=where) for where in (None, cluster.client))
    assert np.allclose(there.interval, here.interval, rtol=1e-9)


@pytest.mark.parametrize("game", [rl.matrix_game([[2, -1], [-1, 1]]), "bluff(sides=2)"], ids=["matrix", "vector"])
def test_exact_strategies_travel(cluster, game):
    strategies = [rl.solve(game, iterations=50).strategy, "uniform"]
    here, there = (rl.match(game, strategies, 5, greedy=True, cluster=where) for where in (None, cluster.client))
    assert np.allclose(there.interval, here.interval, rtol=1e-9)


def test_a_time_limit_and_a_target_hold(cluster):
    assert rl.solve("kuhn", seconds=0.5, cluster=cluster.client).stopped_by == "seconds"
    assert rl.solve("kuhn", target=0.01, cluster=cluster.client).stopped_by == "target"


def test_the_commands(cluster, cli):
    bare = cluster.address.removeprefix("tcp://")
    solved = cli("solve", "kuhn", "--iterations", "1e4", "--out", "k.rgl", "--cluster", bare, "--json").json
    assert (solved["algorithm"], solved["iterations"]) == ("external", 10_000)
    resumed = cli("solve", "kuhn", "--iterations", "5", "--resume", "k.rgl", "--cluster", bare, "--json").json
    assert resumed["iterations"] == 10_005
    match = ["match", "kuhn", "k.rgl", "uniform", "--json"]
    assert cli(*match, "--cluster", bare).json["mean"] == pytest.approx(cli(*match).json["mean"])
    batch = ["batch", "--flops", ",".join(FLOPS[:3]), *(f"--{name}={value}" for name, value in SPOT.items()), "--json"]
    assert cli(*batch, "--cluster", bare).json["mean"] == cli(*batch).json["mean"]


def test_a_killed_worker_costs_time_only(cluster, doomed, monkeypatch):
    monkeypatch.setattr(rounds, "_FIRST_SHARES", 1 << 20)  # so that shares are soon long enough to be caught at
    calm, troubled = (rl.trainer("kuhn", "results") for _ in range(2))
    calm.run(2 * 10**7, cluster=cluster.client)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(troubled.run, 2 * 10**7, cluster=doomed.address)
        wait_until(lambda: troubled.iterations > 10**6)
        doomed.kill_a_busy_worker()
        running.result()
    assert len(doomed.client.nthreads()) == 1
    assert games_at(troubled) == 2 * 10**7
    assert same_tables(calm, troubled)


def test_a_batch_outlives_a_worker_and_then_the_last(doomed, tmp_path, monkeypatch):
    spot, out = SPOT | {"iterations": 60}, tmp_path / "flops.csv"
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(rl.batch, None, FLOPS, out=out, cluster=doomed.address, **spot)
        doomed.kill_a_busy_worker()
        assert running.result().mean == rl.batch(None, FLOPS, **spot).mean
    assert sorted(line[:6] for line in out.read_text().splitlines()[1:]) == sorted(FLOPS)
    monkeypatch.setattr(workers, "WORKERLESS_SECONDS", 1)
    for worker in doomed.workers:
        if worker.poll() is None:
            worker.kill()
    wait_until(lambda: not doomed.client.nthreads())
    with pytest.raises(rl.Error, match="has had no workers for 1 s"):
        rl.match("kuhn", ["uniform"], cluster=doomed.address)


@pytest.mark.parametrize("fate", ["kill", "suspend"])
def test_a_lost_scheduler_leaves_what_was_learned(tmp_path, monkeypatch, fate):
    trainer, out = rl.trainer("kuhn", "results"), tmp_path / "run.rgl"
    with Cluster(tmp_path, workers=1) as cluster, ThreadPoolExecutor(1) as pool:
        cluster.client.close()
        running = pool.submit(trainer.run, 10**12, out=out, cluster=cluster.address)
        wait_until(lambda: trainer.iterations > 1000)
        monkeypatch.setattr(workers, "SILENCE_SECONDS", 1)
        getattr(cluster.scheduler, fate)()
        with pytest.raises(ConnectionError, match=f"{cluster.address} has stopped answering"):
            running.result()
    saved = rl.load(out)
    assert saved.iterations == games_at(saved) == trainer.iterations


@pytest.mark.parametrize("listens", [False, True], ids=["closed", "silent"])
def test_an_unreachable_scheduler_leaves_the_checkpoint(cli, tmp_path, monkeypatch, listens):
    monkeypatch.setattr(connecting, "ANSWER_SECONDS", 0.5)
    rl.solve("kuhn", "outcome", iterations=1000, out="run.rgl")
    before = (tmp_path / "run.rgl").read_bytes()
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        address = f"tcp://127.0.0.1:{port.getsockname()[1]}"
        for start in (["--resume", "run.rgl"], []):
            cli("solve", "kuhn", *start, "--out", "run.rgl", "--cluster", address).refuses("No Dask scheduler", address)
    assert (tmp_path / "run.rgl").read_bytes() == before


def test_another_version_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(workers, "__version__", "99")
    with pytest.raises(rl.Error, match=f"needs regretless 99, but the scheduler has {rl.__version__}"):
        rl.match("kuhn", ["uniform"], cluster=cluster.client)


def test_a_workers_error_is_the_callers(cluster):
    with pytest.raises(rl.Error, match="On 9h8h2c: .*leave a total of 100.0%"):
        rl.batch(None, "9h8h2c", cluster=cluster.client, locks=["root | check", "root | total check=30%"], **SPOT)


def test_what_cannot_go_to_a_cluster(cli):
    cli("solve", "kuhn", "--algorithm", "cfr+", "--cluster", "local").refuses(", ".join(LEARNERS), "cfr+ runs on one")
    cli("solve", "kuhn", "--cluster", "http://127.0.0.1:8787/status").refuses("not a scheduler's address")
    cli("solve", "kuhn", "--cluster", "local:many").refuses("local:N")
    with pytest.raises(rl.Error, match="form='sampled'"):
        rl.solve("bluff(sides=2)", "cs", cluster="local")
    with pytest.raises(TypeError, match="scheduler's address"):
        rl.match("kuhn", ["uniform"], cluster=4)
    game = rl.game(f"{ROOT}/examples/dice_poker.py")
    game.lock = threading.Lock()
    with pytest.raises(rl.Error, match="cannot be pickled"):
        rl.solve(game, cluster="local")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("node", "tcp://node:8786"),
        (" node:99/ ", "tcp://node:99"),
        ("TLS://[::1]", "tls://[::1]:8786"),
        ("ws://node:99", "ws://node:99"),
        ("wss://node", "wss://node:8786"),
    ],
)
def test_addresses_as_people_type_them(typed, meant):
    assert connecting.full_address(typed) == meant


def test_a_cluster_that_speaks_websockets():
    """Dask's ws:// servers ignore `host` and would listen on every interface, so their sockets are made for them."""
    code = """
import sys, distributed, psutil, tornado.netutil, tornado.tcpserver, regretless as rl

def loopback_only(event, arguments):
    if event in ("socket.bind", "socket.connect"):
        assert arguments[1][0] == "127.0.0.1", arguments

sys.addaudithook(loopback_only)
tornado.tcpserver.bind_sockets = lambda port, *_, **__: tornado.netutil.bind_sockets(port, "127.0.0.1")
with distributed.LocalCluster(
    n_workers=1, processes=False, protocol="ws://", host="127.0.0.1", dashboard_address="127.0.0.1:0"
) as cluster:
    assert {end.laddr.ip for end in psutil.Process().net_connections()} == {"127.0.0.1"}
    assert cluster.scheduler_address.startswith("ws://127.0.0.1:")
    for where in (cluster, cluster.scheduler_address):
        print(rl.solve("kuhn", "outcome", iterations=1000, cluster=where).iterations)
"""
    assert run_python(code).split() == ["1000", "1000"]


@pytest.mark.parametrize("address", ["wss://127.0.0.1:443", "gateway://127.0.0.1:80/name"])
def test_a_cluster_object_is_reached_in_its_own_protocol(address, cluster, monkeypatch):
    """These need certificates or a plug-in, so the cluster on loopback stands in for them."""
    asked, connect = [], connecting._client
    monkeypatch.setattr(connecting, "_client", lambda *where: asked.append(where) or connect(cluster.address, None))
    theirs = SimpleNamespace(scheduler_address=address, security="their certificates")
    assert rl.match("kuhn", ["uniform"], games=100, cluster=theirs).games == 100
    assert asked == [(address, "their certificates")]


def test_a_cluster_object_that_has_not_started_is_refused():
    with pytest.raises(ConnectionError, match="has not started"):
        rl.match("kuhn", ["uniform"], cluster=SimpleNamespace(scheduler_address="<Not Connected>"))


def test_local_needs_no_main_guard_and_leaves_nothing_behind(tmp_path):
    script = WORDS + textwrap.dedent("""
        import psutil
        print(rl.solve(Words(), iterations=10, cluster="local:1").iterations, psutil.Process().children(True))
    """)
    (tmp_path / "script.py").write_text(script)
    assert run_python("import runpy; runpy.run_path('script.py', run_name='__main__')", cwd=tmp_path) == "10 []\n"


def test_a_run_on_a_cluster_can_be_read_and_stopped_in_mid_round(cluster, monkeypatch):
    monkeypatch.setattr(rounds, "_FIRST_SHARES", 1 << 22)
    trainer, seen, read = rl.trainer("kuhn", "results"), [], []

    def stop_in_a_long_round(progress):
        seen.append(progress.iterations)
        if seen.count(progress.iterations) == 4:  # two shares make at most two slices, so it has been waiting
            read.append(pool.submit(games_at, trainer).result(timeout=60))
            trainer.stop()

    with ThreadPoolExecutor(1) as pool:
        solution = trainer.run(10**15, cluster=cluster.client, on_progress=stop_in_a_long_round)
    assert solution.stopped_by == "interrupt"
    assert read[0] == games_at(trainer) == solution.iterations


def test_a_function_and_a_search_play_the_same_games_there(cluster):
    def bets(player, view, actions):
        return actions[-1]

    agents = [rl.search("leduc", simulations=30, strategy=rl.solve("leduc", iterations=5).strategy), bets]
    here, there = rl.match("leduc", agents, 200), rl.match("leduc", agents, 200, cluster=cluster.address)
    assert np.array(there.by_seat) == pytest.approx(np.array(here.by_seat))
