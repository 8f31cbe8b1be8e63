"""A vector game as a state machine, so that it can be played, and the other engines can check this one."""

cimport cython
from libc.stdint cimport int16_t, int64_t, uint64_t

from regretless.core.bot cimport Bot
from regretless.core.machine cimport CHANCE, END, UNDRAWN, Machine, declare
from regretless.core.searchable cimport Searchable
from regretless.core.views cimport Views
from regretless.engines.vector.dealer cimport Dealer, Location, RealDeal, cards_of
from regretless.engines.vector.flat_game cimport (
    DEAL, DECISION, GROUPED, SHOWDOWN, FlatGame, FlatNode, RowOffsets, Side, block_of, row_of, rows_after
)

import numpy as np

from regretless.core.traits import Traits


cdef struct MachineState:
    # One history: a line, and the real cards.
    int64_t line  # its number
    int node  # the number of the node that it leads to
    RowOffsets rows
    RealDeal deal
    Location[2] locations  # [player]


@cython.final
cdef class VectorMachine(Searchable):
    """A view's key is its line, and its board and column. Nothing costly is built until the first game starts."""

    cdef readonly object game
    cdef FlatGame flat
    cdef Dealer dealer
    cdef const int[:, ::1] menus  # [node][edge]: the action's number
    cdef list actions_by_number
    cdef const double[:, :, ::1] members, group_payoffs  # the first player's, of the game's Groups
    cdef bint ready

    def __init__(self, game):
        self.game = game
        declare(self, 2, sizeof(MachineState), 2, game.most_moves, False, False)

    @property
    def _rl_traits(self):
        return Traits(vector=self.game, vector_only=True)

    cdef int prepare(self) except -1 with gil:
        """Build the game's costly parts, and number its actions."""
        flat = self.game.flat
        dealer = self.game.dealer
        groups = self.game.groups
        labels = dict.fromkeys([label for node in flat.distinct if node.kind == DECISION for label in node.children])
        numbers = {label: number for number, label in enumerate(labels)}
        menus = np.zeros((len(flat.distinct), max([len(node.children) for node in flat.distinct])), np.intc)
        for row, node in zip(menus, flat.distinct):
            row[:len(node.children)] = [numbers.get(label, 0) for label in node.children]
        if not self.ready:  # another thread may have been quicker
            if groups is not None:
                self.members = groups.members[0]
                self.group_payoffs = groups.payoffs[0]
            self.flat = flat
            self.dealer = dealer
            self.menus = menus
            self.actions_by_number = list(labels)
            self.ready = True
        return 0

    def view_label(self, key):
        return self.game.view_label(key[0], key[1] >> 32, key[1] & 0xFFFFFFFF)

    def action_label(self, action):
        if not self.ready:
            self.prepare()
        return self.actions_by_number[action]

    def outcome_label(self, outcome):
        if outcome & 2:
            return self.game.cards_label(cards_of(outcome >> 2))
        return self.game.hand_label(outcome & 1, outcome >> 2)

    def node_of(self, state):
        return self.flat.distinct[self.unwrap(state).node]

    def dealt(self, state):
        """Each player's hand, or nothing before they have one, and then each later street's cards."""
        cdef const RealDeal* deal = &self.unwrap(state).deal
        hands = [self.game.hand_label(seat, deal.hands[seat]) if seat < deal.hands_out else "" for seat in range(2)]
        return hands + [self.game.cards_label(deal.cards[street + 1]) for street in range(deal.street)]

    cdef const MachineState* unwrap(self, state) except NULL:
        """The struct inside a Python `State`."""
        if state.machine is not self:
            raise ValueError("the state is another game's")
        cdef bytes memory = state.memory  # which the state keeps alive
        return <MachineState*><char*>memory

    def copy_policy(self, policy, float[:, ::1] cells):
        """Write a policy that has this machine's keys into a table, where it has seen the view."""
        cdef Views views = policy.layout.views
        cdef const double[::1] probabilities = policy.probabilities
        cdef const unsigned char[::1] seen = policy.seen
        cdef const FlatNode* node
        cdef const Side* side
        cdef RowOffsets rows
        cdef Py_ssize_t row, column
        cdef int action
        self.prepare()
        if views.words != 2:
            return
        for row in range(views.rows):
            node = self.flat.follow(views.key(row)[0], &rows)
            column = views.key(row)[1] & 0xFFFFFFFF
            side = &self.flat.board(node.street, views.key(row)[1] >> 32).sides[node.mover]
            if column >= side.count or node.count != views.count(row):
                raise IndexError("no such view")
            if node.count <= 1 or seen is not None and not seen[row]:
                continue
            for action in range(node.count):
                cells[block_of(side, row_of(node, &rows) + action) + column // 8, column % 8] = (
                    probabilities[views.first(row) + action]
                )

    cdef int start(self, void* state) except -1 nogil:
        return 0 if self.ready else self.prepare()

    cdef inline const FlatNode* node(self, const void* state) noexcept nogil:
        return self.flat.root + (<MachineState*>state).node

    cdef int turn(self, const void* state) except -3 nogil:
        cdef const RealDeal* deal = &(<MachineState*>state).deal
        cdef const FlatNode* node = self.node(state)
        # A showdown on an earlier street waits for the rest of the board.
        if deal.hands_out < 2 or node.kind == DEAL or node.kind == SHOWDOWN and deal.street + 1 < self.flat.streets:
            return CHANCE
        return node.mover if node.kind == DECISION else END

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        cdef const FlatNode* node = self.node(state)
        cdef int edge
        for edge in range(node.count):
            actions[edge] = self.menus[node.number, edge]
        return node.count

    # The low two bits of a chance outcome say whose hand it is, or that it is cards.
    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        cdef const RealDeal* deal = &(<MachineState*>state).deal
        cdef int index, count = self.dealer.outcomes(deal, outcomes, probabilities)
        for index in range(count):
            outcomes[index] = outcomes[index] << 2 | deal.hands_out
        return count

    cdef int draw(self, const void* state, uint64_t bits) except -1 nogil:
        cdef const RealDeal* deal = &(<MachineState*>state).deal
        cdef int outcome = self.dealer.draw(deal, &bits)
        return UNDRAWN if outcome < 0 else outcome << 2 | deal.hands_out

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef MachineState* now = <MachineState*>state
        cdef const FlatNode* node = self.node(state)
        cdef int player, edge = 0
        cdef bint moves_on = now.deal.hands_out == 2 and node.count  # dealing a hand leaves the line as it is
        if self.turn(state) == CHANCE:
            self.dealer.apply(&now.deal, move >> 2)
            for player in range(now.deal.hands_out):
                now.locations[player] = self.dealer.locate(&now.deal, player)
        else:
            while self.menus[node.number, edge] != move:
                edge += 1
        if moves_on:
            now.node = node.edges[edge].node.number
            now.rows = rows_after(&now.rows, node.edges + edge)
            now.line += node.edges[edge].line
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        cdef const MachineState* now = <MachineState*>state
        key[0] = now.line
        key[1] = <uint64_t>now.locations[player].board << 32 | now.locations[player].column
        if player >= now.deal.hands_out or now.deal.street != self.node(state).street:
            key[1] = 0xFFFFFFFF  # no hand yet, or none that matters any more
        return 0

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        cdef MachineState* now = <MachineState*>state
        self.dealer.replace_hand(&now.deal, 1 - player, &bits)
        now.locations[1 - player] = self.dealer.locate(&now.deal, 1 - player)
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        cdef const RealDeal* deal = &(<MachineState*>state).deal
        cdef const FlatNode* node = self.node(state)
        cdef double won = 0  # by the first player from the second, beyond the node's own payoffs
        cdef int group, lead, rule = node.payoff_rule
        if node.kind == SHOWDOWN:
            lead = self.dealer.strength(deal, 0) - self.dealer.strength(deal, 1)
            won = node.stake * ((lead > 0) - (lead < 0))
        elif node.kind == GROUPED:
            for group in range(self.group_payoffs.shape[1]):
                won += self.members[rule, group, deal.hands[1]] * self.group_payoffs[rule, group, deal.hands[0]]
        payoffs[0] = node.payoffs[0] + won
        payoffs[1] = node.payoffs[1] - won
        return 0


@cython.final
cdef class VectorBot(Bot):
    """Plays from a table of the machine's own game."""

    cdef object table
    cdef const void* cells
    cdef const float[::1] scales
    cdef int bits

    def __init__(self, table):
        self.table = table
        self.scales = table.scales
        self.bits = table.bits
        self.cells = <void*><size_t>table.cells.ctypes.data

    cdef int mix(
        self, Machine game, const void* state, int player, const int* actions, int count, double* policy
    ) except -1 nogil:
        """Play in proportion to the information set's cells, or uniformly if they are all 0."""
        cdef const MachineState* now = <MachineState*>state
        cdef const FlatNode* node = (<VectorMachine>game).node(state)
        cdef Location location = now.locations[player]
        cdef const Side* side = &(<VectorMachine>game).flat.boards[node.street][location.board].sides[player]
        cdef int action, row = row_of(node, &now.rows)
        cdef int64_t cell
        cdef double total = 0
        for action in range(count if count > 1 else 0):
            cell = 8 * block_of(side, row + action) + location.column
            if self.bits == 16:
                policy[action] = (<double>(<int16_t*>self.cells)[cell]) ** 2
                policy[action] *= self.scales[side.first_row + row + action]
            else:
                policy[action] = (<float*>self.cells)[cell] if self.bits == 32 else (<double*>self.cells)[cell]
            total += policy[action]
        for action in range(count):
            policy[action] = policy[action] / total if total > 0 else 1.0 / count
        return count > 1 and not total > 0
