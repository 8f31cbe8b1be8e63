"""rl.check on a user's sample_state."""

import random

import pytest

import regretless as rl

CARDS = range(6)


class HighCard(rl.Game):
    """Each player gets two cards, and then says a word. The state is the cards dealt, and then the words."""

    def start(self):
        return ()

    def turn(self, state):
        return rl.CHANCE if len(state) < 4 else len(state) - 4 if len(state) < 6 else rl.END

    def chances(self, state):
        return {card: 1 / (6 - len(state)) for card in CARDS if card not in state}

    def actions(self, state):
        return "high", "low"

    def play(self, state, action):
        return *state, action

    def view(self, state, player):
        return state[2 * player : 2 * player + 2], state[4:]

    def payoffs(self, state):
        return (1, -1) if max(state[:2]) > max(state[2:4]) else (-1, 1)


def with_rival(state, player, cards):
    return (*state[:2], *cards, *state[4:]) if player == 0 else (*cards, *state[2:])


def unseen(state, player):
    return [card for card in CARDS if card not in state[2 * player : 2 * player + 2]]


def rival(state, player):
    return state[2 - 2 * player : 4 - 2 * player]


def sound(state, player, rng):
    return with_rival(state, player, rng.sample(unseen(state, player), 2))


def keeps_a_card(state, player, rng):
    kept = rival(state, player)[0]
    return with_rival(state, player, (kept, rng.choice([card for card in unseen(state, player) if card != kept])))


def checked(hook):
    game = HighCard()
    game.sample_state = hook
    return rl.check(game)


def test_a_sound_one_passes():
    assert checked(sound).notes == ()


@pytest.mark.parametrize(
    ("hook", "words"),
    [
        (lambda state, player, rng: (*rng.sample(CARDS, 4), *state[4:]), "changed their view from"),
        (lambda state, player, rng: state[:3], "changed the turn"),
        (lambda state, player, rng: None, "must return a state"),
        (lambda state, player, rng: sound(state, player, random), "same random numbers"),
        (lambda state, player, rng: state, "keeps something that no view has shown"),
        (
            lambda state, player, rng: with_rival(state, player, rng.sample(sorted({*CARDS} - {*state}), 2)),
            "too seldom",
        ),
        (keeps_a_card, "keeps something that no view has shown"),
        (
            lambda state, player, rng: state if rng.random() < 0.3 else sound(state, player, rng),
            "true state more often",
        ),
    ],
)
def test_a_mistake_is_named(hook, words):
    with pytest.raises(rl.Error, match=rf"sample_state\(\) .*{words}.*Moves that lead there"):
        checked(hook)


def test_one_that_goes_by_the_order_of_the_hidden_cards_gets_a_note():
    def unsorted(state, player, rng):
        cards = [*rival(state, player), *(card for card in CARDS if card not in state)]
        return with_rival(state, player, rng.sample(cards, 2))

    assert "may be able to cheat" in checked(unsorted).notes[0]


def test_a_method_of_that_name_with_other_arguments_is_ignored():
    assert "is ignored" in checked(lambda: None).notes[0]


def test_a_search_notices_a_changed_view():
    game = HighCard()
    game.sample_state = lambda state, player, rng: (*rng.sample(CARDS, 4), *state[4:])
    with pytest.raises(rl.Error, match="changed the turn or the view"):
        rl.search(game).move((0, 1, 2, 3))
