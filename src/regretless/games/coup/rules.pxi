# The rules of Coup. views.pxi adds what players remember.

from libc.stdint cimport uint64_t

from regretless.core.machine cimport CHANCE, END, declare
from regretless.core.searchable cimport Searchable
from regretless.support.rng cimport next_bits, uniform

from regretless.games.coup.words import ACTIONS, CHARACTER_NAMES, DEEDS, KEPT, PHASES, Situation, in_bag, in_set
from regretless.support.checks import whole_number

cdef enum:  # sequels: how a turn goes on
    OFFER_BLOCK, CARRY_OUT, END_TURN

cdef enum:
    MOST_MOVES = PASS
    NO_CLAIM = CHARACTERS

# By deed: the character that it claims, the coins that it takes from the treasury, and the coins that it costs.
cdef int[7] CLAIM_OF = [NO_CLAIM, NO_CLAIM, DUKE, AMBASSADOR, NO_CLAIM, ASSASSIN, CAPTAIN]
cdef int[7] GAIN_OF = [1, 2, 3, 0, 0, 0, 0]
cdef int[7] FEE_OF = [0, 0, 0, 0, COUP_FEE, ASSASSIN_FEE, 0]

cdef double HONESTY = 0.75
cdef Bag[HANDS] hands  # by their numbers in KEEP actions: those of one card, then those of two
hands[:] = [sum([bag_of(character) for character in hand]) for hand in KEPT]


cdef class CoupRules(Searchable):
    """All of the game but its views.

    A turn is a deed, a chance to challenge its claim, a chance to block it, a chance to challenge the block, and then
    its effect. Each function below the class plays on from one such step until chance or a player has to move.
    """

    cdef int turn_limit

    action_labels = ACTIONS

    def __init__(self, players, turns, view_words):
        players = whole_number("players", players, 2, MOST_PLAYERS)
        declare(self, players, sizeof(Court), view_words, MOST_MOVES, False, True)
        self.turn_limit = whole_number("turns", turns, 1, 1000)

    def action_label(self, action):
        return ACTIONS[action]

    def outcome_label(self, outcome):
        return CHARACTER_NAMES[outcome]

    def situation(self, bytes state not None, int player):
        """All that `player` knows of how things stand."""
        cdef const Court* court = <Court*><char*>state
        cdef int[MOST_MOVES] moves
        cdef int index, count = self.actions(court, moves) if self.turn(court) == player else 0
        cdef bint declared = court.phase not in (DEALING, ACTING, OVER)
        cdef bint claimed = declared and court.claim != NO_CLAIM
        return Situation(
            player,
            in_bag(court.seats[player].hand),
            PHASES[court.phase],
            tuple([court.seats[index].coins for index in range(self.players)]),
            tuple([court.seats[index].cards for index in range(self.players)]),
            tuple([in_bag(court.seats[index].lost) for index in range(self.players)]),
            tuple([in_set(court.seats[index].claims) for index in range(self.players)]),
            court.turns,
            court.actor,
            tuple([court.rivals[index] for index in range(court.living - 1 if court.phase == ACTING else 0)]),
            DEEDS[court.deed] if declared else None,
            court.target if declared and court.deed >= COUP else None,
            court.claimant if claimed else None,
            CHARACTER_NAMES[court.claim] if claimed else None,
            tuple([ACTIONS[moves[index]] for index in range(count)]),
        )

    cdef int start(self, void* state) except -1 nogil:
        cdef Court* court = <Court*>state
        cdef int index
        for index in range(CHARACTERS):
            court.deck += COPIES * bag_of(index)
        for index in range(self.players):
            court.seats[index].coins = 2
        court.seats[0].coins -= self.players == 2  # of two players, the first starts with one coin
        court.living = self.players
        return 0

    cdef int turn(self, const void* state) except -3 nogil:
        cdef const Court* court = <Court*>state
        return CHANCE if court.phase < ACTING else END if court.phase == OVER else court.mover

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        cdef Bag deck = (<Court*>state).deck
        cdef int character, count = 0
        for character in range(CHARACTERS):
            if copies(deck, character):
                outcomes[count] = character
                probabilities[count] = <double>copies(deck, character) / size_of(deck)
                count += 1
        return count

    cdef int draw(self, const void* state, uint64_t bits) except -1 nogil:
        """The character at a random place in the deck, as if that were sorted."""
        cdef Bag deck = (<Court*>state).deck
        cdef int place = <int>((bits >> 32) * size_of(deck) >> 32)
        cdef int character, drawn = 0
        for character in range(CHARACTERS - 1):
            place -= copies(deck, character)
            drawn += place >= 0
        return drawn

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        cdef const Court* court = <Court*>state
        cdef const Seat* own = &court.seats[court.mover]
        cdef int index, count = 0
        if court.phase == ACTING:
            return list_deeds(court, own.coins, actions)
        if court.phase == LOSING:
            for index in range(CHARACTERS):
                actions[count] = LOSE + index
                count += copies(own.hand, index) > 0
            return count
        if court.phase == KEEPING:
            for index in range(0 if own.cards == 1 else CHARACTERS, CHARACTERS if own.cards == 1 else HANDS):
                actions[count] = KEEP + index
                count += contains(own.hand, hands[index])
            return count
        actions[0] = PASS
        if court.phase == CHALLENGING:
            actions[1] = CHALLENGE
        elif court.deed == STEAL:
            actions[1] = BLOCK + CAPTAIN
            actions[2] = BLOCK + AMBASSADOR
            return 3
        else:
            actions[1] = BLOCK + (DUKE if court.deed == FOREIGN_AID else CONTESSA)
        return 2

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef Court* court = <Court*>state
        cdef Seat* own = &court.seats[court.mover]
        if court.phase < ACTING:
            receive(self, court, move)
        elif move < PASS:
            declare_deed(self, court, move)
        elif move == PASS:
            ask_next(self, court)
        elif move == CHALLENGE:
            settle_challenge(self, court)
        elif move < LOSE:
            make_claim(court, move - BLOCK)
        elif move < KEEP:
            turn_over(self, court, court.mover, move - LOSE)
        else:  # the end of an exchange
            court.deck += own.hand - hands[move - KEEP]
            own.hand = hands[move - KEEP]
            own.claims = 0
            end_turn(self, court)
        return 0

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        """The others' cards go back into the deck, and each draws as many.

        First, though, each claim that stands is made true with probability HONESTY, if there is a card for it.
        """
        cdef Court* court = <Court*>state
        cdef int[MOST_PLAYERS] owed
        cdef int other, character, claims, _
        for other in range(self.players):
            owed[other] = 0 if other == player else size_of(court.seats[other].hand)
            if owed[other]:
                court.deck += court.seats[other].hand
                court.seats[other].hand = 0
        for other in range(self.players):
            if owed[other] and court.phase == CHALLENGING and other == court.claimant:
                owed[other] -= make_true(court, other, court.claim, &bits)
            claims = court.seats[other].claims
            for character in range(CHARACTERS):
                if owed[other] and claims >> character & 1 and not copies(court.seats[other].hand, character):
                    owed[other] -= make_true(court, other, character, &bits)
        for other in range(self.players):
            for _ in range(owed[other]):
                give(court, other, self.draw(court, next_bits(&bits)))
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        """Those who are still in share 1."""
        cdef const Court* court = <Court*>state
        cdef int player
        for player in range(self.players):
            payoffs[player] = 1.0 / court.living if court.seats[player].cards else 0
        return 0


cdef inline void give(Court* court, int player, int character) noexcept nogil:
    court.deck -= bag_of(character)
    court.seats[player].hand += bag_of(character)


cdef inline bint make_true(Court* court, int player, int claim, uint64_t* bits) noexcept nogil:
    """Perhaps give the player the card that they claim, and say whether it did."""
    cdef bint is_true = uniform(bits) < HONESTY and copies(court.deck, claim)
    if is_true:
        give(court, player, claim)
    return is_true


cdef int list_deeds(const Court* court, int coins, int* actions) noexcept nogil:
    """Write the actions that can begin a turn with these coins, and return how many there are."""
    cdef int deed, rival, count = 0
    if coins < FORCED_COUP:
        for deed in range(COUP):
            actions[deed] = deed
        count = COUP
    for deed in range(COUP, (STEAL if coins < FORCED_COUP else COUP) + 1):
        if coins >= FEE_OF[deed]:
            for rival in range(court.living - 1):
                if deed != STEAL or court.seats[court.rivals[rival]].coins:
                    actions[count] = targeted(deed, rival)
                    count += 1
    return count


cdef void receive(CoupRules rules, Court* court, int character) noexcept nogil:
    """Give the mover chance's card: in place of one that proved a claim, for an exchange, or in the first deal."""
    cdef Seat* own = &court.seats[court.mover]
    give(court, court.mover, character)
    if court.phase == REPLACING:
        lose_card(rules, court, court.loser)
    elif court.phase == DRAWING:
        if size_of(own.hand) == own.cards + 2:
            court.phase = KEEPING
    else:
        own.cards += 1
        court.mover += own.cards == 2
        if court.mover == rules.players:
            begin_turn(court, 0)


cdef void begin_turn(Court* court, int actor) noexcept nogil:
    """Give the actor the move, and rank their rivals."""
    cdef int place, count = 0
    cdef int rival = next_living(court, actor)
    court.phase = ACTING
    court.actor = actor
    court.mover = actor
    # An insertion sort. Invariant: the first `count` rivals fall in power, with ties in turn order.
    while rival != actor:
        place = count
        while place and power(court, court.rivals[place - 1]) < power(court, rival):
            court.rivals[place] = court.rivals[place - 1]
            place -= 1
        court.rivals[place] = rival
        count += 1
        rival = next_living(court, rival)


cdef void declare_deed(CoupRules rules, Court* court, int move) noexcept nogil:
    """The actor pays for a deed, and makes the claim that it needs, if any."""
    court.deed = move if move < COUP else COUP + (move - COUP) // MOST_RIVALS
    court.target = court.actor if move < COUP else court.rivals[(move - COUP) % MOST_RIVALS]
    court.seats[court.actor].coins -= FEE_OF[court.deed]
    court.claim = NO_CLAIM
    if CLAIM_OF[court.deed] == NO_CLAIM:
        offer_block(rules, court)
    else:
        make_claim(court, CLAIM_OF[court.deed])


cdef void make_claim(Court* court, int character) noexcept nogil:
    """The mover claims a character. It joins their `claims` once nobody has challenged it."""
    court.phase = CHALLENGING
    court.claimant = court.mover
    court.claim = character
    court.mover = next_living(court, court.mover)


cdef void ask_next(CoupRules rules, Court* court) noexcept nogil:
    """After a pass, ask the next player who may block or challenge, or go on if there is none."""
    court.mover = next_living(court, court.mover)
    if court.phase == BLOCKING:
        if court.deed != FOREIGN_AID or court.mover == court.actor:
            carry_out(rules, court)
    elif court.mover == court.claimant:
        court.seats[court.claimant].claims |= 1 << court.claim
        go_on(rules, court, OFFER_BLOCK if court.claimant == court.actor else END_TURN)


cdef void settle_challenge(CoupRules rules, Court* court) noexcept nogil:
    """The mover challenges. Whoever is wrong loses a card, after a card that proves the claim has been replaced."""
    cdef Seat* claimant = &court.seats[court.claimant]
    cdef bint is_block = court.claimant != court.actor
    claimant.claims &= ~(1 << court.claim)
    if copies(claimant.hand, court.claim):
        claimant.hand -= bag_of(court.claim)
        court.deck += bag_of(court.claim)
        court.loser = court.mover
        court.sequel = END_TURN if is_block else OFFER_BLOCK
        court.phase = REPLACING
        court.mover = court.claimant
        return
    if not is_block:
        claimant.coins += FEE_OF[court.deed]
    court.sequel = CARRY_OUT if is_block else END_TURN
    lose_card(rules, court, court.claimant)


cdef void lose_card(CoupRules rules, Court* court, int player) noexcept nogil:
    """Ask the player which card to lose. A last card leaves nothing to choose."""
    cdef int character = 0
    if court.seats[player].cards == 2:
        court.phase = LOSING
        court.mover = player
        return
    while not copies(court.seats[player].hand, character):
        character += 1
    turn_over(rules, court, player, character)


cdef void turn_over(CoupRules rules, Court* court, int player, int character) noexcept nogil:
    """The player loses this card, and the turn goes on to its sequel."""
    cdef Seat* seat = &court.seats[player]
    seat.hand -= bag_of(character)
    seat.lost += bag_of(character)
    court.face_up += bag_of(character)
    seat.cards -= 1
    seat.claims = seat.claims & ~(1 << character) if seat.cards else 0
    court.living -= not seat.cards
    go_on(rules, court, court.sequel if court.living > 1 else END_TURN)


cdef void go_on(CoupRules rules, Court* court, int sequel) noexcept nogil:
    if sequel == OFFER_BLOCK:
        offer_block(rules, court)
    elif sequel == CARRY_OUT:
        carry_out(rules, court)
    else:
        end_turn(rules, court)


cdef void offer_block(CoupRules rules, Court* court) noexcept nogil:
    """Anyone may block foreign aid, and a living target an assassination or a theft. Other deeds go ahead."""
    if court.deed == FOREIGN_AID:
        court.phase = BLOCKING
        court.mover = next_living(court, court.actor)
    elif court.deed > COUP and court.seats[court.target].cards:
        court.phase = BLOCKING
        court.mover = court.target
    else:
        carry_out(rules, court)


cdef void carry_out(CoupRules rules, Court* court) noexcept nogil:
    """The deed takes effect."""
    cdef Seat* target = &court.seats[court.target]
    cdef int stolen = min(target.coins, 2) if court.deed == STEAL else 0
    target.coins -= stolen
    court.seats[court.actor].coins += GAIN_OF[court.deed] + stolen
    if court.deed == EXCHANGE:
        court.phase = DRAWING
        court.mover = court.actor
    elif court.deed in (COUP, ASSASSINATE) and target.cards:
        court.sequel = END_TURN
        lose_card(rules, court, court.target)
    else:
        end_turn(rules, court)


cdef void end_turn(CoupRules rules, Court* court) noexcept nogil:
    """Take the coins of those who are out, and begin the next turn or end the game."""
    cdef int player
    for player in range(rules.players):  # only now, so that a theft from someone who is out still pays
        court.seats[player].coins *= court.seats[player].cards > 0
    court.turns += 1
    if court.living == 1 or court.turns == rules.turn_limit:
        court.phase = OVER
    else:
        begin_turn(court, next_living(court, court.actor))


cdef inline int next_living(const Court* court, int player) noexcept nogil:
    """The next player in turn order who is still in. Unused seats have no cards, so it passes over them."""
    while True:
        player = player + 1 if player + 1 < MOST_PLAYERS else 0
        if court.seats[player].cards:
            return player


cdef inline int power(const Court* court, int player) noexcept nogil:
    """Orders players by their cards, and then by their coins."""
    return 256 * court.seats[player].cards + court.seats[player].coins
