import sys

import numpy as np
import pytest

import regretless as rl
from regretless.support.errors import import_extra

pettingzoo = pytest.importorskip("pettingzoo")
spaces = pytest.importorskip("gymnasium.spaces")


class Errands(pettingzoo.AECEnv):
    """Zed moves twice and then Amy once. Each move pays both of them, and actions are numbered from 5."""

    possible_agents = ("amy", "zed")

    def __init__(self, mask_in):
        super().__init__()
        self.mask_in = mask_in

    def action_space(self, agent):
        return spaces.Discrete(3, start=5)

    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection, self.moves = list(self.possible_agents), "zed", 0
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0), dict.fromkeys(self.agents, 0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos = {agent: {"action_mask": [1, 1, 0]} if self.mask_in == "info" else {} for agent in self.agents}

    def observe(self, agent):
        seen = np.array([self.moves])
        return {"observation": seen, "action_mask": np.array([1, 1, 0])} if self.mask_in == "observation" else seen

    def step(self, action):
        mover = self.agent_selection
        if self.terminations[mover]:
            return self._was_dead_step(action)
        self._cumulative_rewards[mover] = 0
        self.rewards = {agent: action if agent == mover else 100 for agent in self.agents}
        self._accumulate_rewards()
        self.moves += 1
        self.agent_selection = "amy" if self.moves == 2 else "zed"
        self.terminations = dict.fromkeys(self.agents, self.moves == 3)


@pytest.mark.parametrize(("mask_in", "best"), [("observation", 6), ("info", 6), (None, 7)])
def test_masks_rewards_and_seats(mask_in, best):
    learner = rl.train_pettingzoo(Errands(mask_in), "results", games=2000, explore=0.5)
    strategy = learner.strategy().greedy()
    assert [len(strategy.player(seat)) for seat in (0, 1)] == [1, 2]
    assert all(mix[best] == 1 for mix in strategy.values())
    assert rl.match_pettingzoo(Errands(mask_in), [strategy], games=4).mean == ((300 + 3 * best) / 2,)


def test_tic_tac_toe_improves_and_resumes(cli):
    name = "pettingzoo:tictactoe_v3"
    cli("solve", name, "--iterations", 1000, "--out", "bot.rgl")
    data = cli("solve", name, "--resume", "bot.rgl", "--iterations", 2000, "--out", "bot.rgl", "--json").json
    assert (data["iterations"], data["algorithm"]) == (3000, "outcome")
    result = cli("match", name, "bot.rgl", "uniform", "--greedy", "--games", 500, "--json").json
    assert result["interval"][0][0] > 0.05


def test_a_view_function():
    learner = rl.train_pettingzoo(Errands(None), games=10, view=lambda observation: "anywhere")
    assert list(learner.strategy()) == ["anywhere"]


def test_what_cannot_be_played_is_refused(cli):
    env = Errands(None)
    env.action_space = lambda agent: spaces.Box(0, 1)
    with pytest.raises(rl.Error, match="Discrete"):
        rl.train_pettingzoo(env)
    with pytest.raises(rl.Error, match="not a turn-based"):
        rl.train_pettingzoo(object())
    cli("solve", "pettingzoo:tictactoe_v99").refuses("no module")
    cli("solve", "pettingzoo:tictactoe_v3", "--target", 0.1).refuses("do not apply")
    cli("eval", "pettingzoo:tictactoe_v3", "uniform").refuses("no rules")


@pytest.mark.parametrize(
    "name", ["classic/tictactoe-v3", "classic/tictactoe_v3", "classic/tictactoe", "tictactoe-v3", "tictactoe_v3"]
)
def test_names_in_the_registry(name, cli):
    cli("solve", "pettingzoo:tictactoe_v3", "--iterations", 5, "--out", "bot.rgl")
    resumed = cli("solve", f"pettingzoo:{name}", "--resume", "bot.rgl", "--iterations", 5, "--json")
    assert resumed.json["iterations"] == 10


def test_options_and_a_users_own_entry_in_the_registry(monkeypatch):
    monkeypatch.setitem(pettingzoo.aec_registry, "Errands-v0", pettingzoo.EnvSpec("Errands-v0", Errands))
    learner = rl.train_pettingzoo("pettingzoo:Errands-v0(mask_in='info')", games=10)
    assert {action for mix in learner.strategy().values() for action in mix} == {5, 6}


def test_a_name_that_is_nearly_right_gets_a_hint(cli):
    for name in ("classic/tictactoe-v2", "tictactoe"):
        cli("solve", f"pettingzoo:{name}").refuses("Did you mean 'classic/tictactoe-v3'")
    cli("solve", "pettingzoo:pistonball_v6").refuses("Did you mean 'butterfly/pistonball-v6'")
    assert cli("solve", "pettingzoo:mahjong").err.endswith("registered environment 'mahjong'.\n")


@pytest.mark.parametrize(
    ("name", "missing"), [("leduc_holdem_v4", "rlcard"), ("chess_v6", "chess"), ("hanabi_v5", "shimmy")]
)
def test_the_module_that_an_environment_lacks_is_named(name, missing, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, missing, None)
    cli("solve", f"pettingzoo:{name}").refuses(f"{name} needs {missing}", 'pip install "pettingzoo[classic]"')


def test_the_module_that_an_extra_lacks_is_named(tmp_path, monkeypatch):
    (tmp_path / "needy.py").write_text("import its_own_need")
    (tmp_path / "broken.py").write_text("raise ImportError('libSDL is missing', name='broken')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ImportError, match="This needs its_own_need"):
        import_extra("needy", "pettingzoo")
    with pytest.raises(ImportError, match="This needs broken, which fails to import .libSDL is missing"):
        import_extra("broken", "pettingzoo")


def test_agents_must_be_listed(monkeypatch):
    env = Errands(None)
    env.reset()
    env.reset, env.possible_agents = lambda seed: None, ["amy"]
    with pytest.raises(rl.Error, match="'zed', who is not among its possible_agents"):
        rl.train_pettingzoo(env)
    monkeypatch.delattr(Errands, "possible_agents")
    with pytest.raises(rl.Error, match="needs possible_agents"):
        rl.train_pettingzoo(Errands(None))


def test_going_on_in_another_environment_warns_and_keeps_the_bot(cli):
    cli("solve", "pettingzoo:tictactoe_v3", "--iterations", 5, "--out", "bot.rgl")
    done = cli("solve", "pettingzoo:connect_four_v3", "--resume", "bot.rgl", "--iterations", 1, "--out", "bot.rgl")
    assert "was trained in pettingzoo:tictactoe_v3" in done.err
    assert (rl.load("bot.rgl.bak").iterations, rl.load("bot.rgl").iterations) == (5, 6)
