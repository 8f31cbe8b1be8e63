# The statistics of a search, and the choice of the next action to try. Part of tree_search.pyx.

cimport cython
from libc.math cimport INFINITY, log, sqrt
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from regretless.core.views cimport ABSENT, Views
from regretless.support.column cimport Column
from regretless.support.rng cimport Rng, below

import numpy as np

from regretless.support.errors import RulesError

cdef enum:
    UNPROVEN = -1
    TABULATED = 4096

cdef Py_ssize_t MOST_SLOTS = 10_000_000  # past this the tree stops growing, at under a gigabyte

cdef double[TABULATED] ROOT_OF_LOG = np.sqrt(np.log(np.maximum(np.arange(TABULATED), 2)))
cdef double[TABULATED] INVERSE_ROOT = np.maximum(np.arange(TABULATED), 1) ** -0.5


cdef struct Edge:
    # An action at a node. Payoffs are those of the player who chooses.
    double mean  # or the proven payoff
    double doubt  # 1 / sqrt(visits); 0 once it is proven, and infinite until it is tried
    double total
    int64_t visits
    int32_t proof  # the place in `proofs` of everyone's payoffs after it under best play, or UNPROVEN
    int32_t next_row  # the node that it last led to, or ABSENT
    bint leads_straight  # there, always: nothing is hidden, and no chance comes between


@cython.final
cdef class SearchTree:
    """A node is a row of `nodes`, and an edge a slot. A node's key is the slot that leads to it, plus 1, and a view."""

    cdef Views nodes
    cdef Column edges  # Edge [slot]
    cdef Column node_visits  # int64 [row]
    cdef Column proofs  # double [proof][player]
    cdef int32_t proof_count
    cdef int players

    def __init__(self, int players, int view_words):
        self.players = players
        self.nodes = Views(1 + view_words)
        self.edges = Column(f"V{sizeof(Edge)}")
        self.node_visits, self.proofs = Column(np.int64), Column(np.float64)

    cdef void clear(self) noexcept nogil:
        self.nodes.clear()
        self.proof_count = 0

    cdef inline Edge* edge(self, Py_ssize_t slot) noexcept nogil:
        return <Edge*>self.edges.data + slot

    cdef inline int64_t visits(self, Py_ssize_t row) noexcept nogil:
        return (<int64_t*>self.node_visits.data)[row]

    cdef inline const double* proven_payoffs(self, int32_t proof) noexcept nogil:
        return <double*>self.proofs.data + <Py_ssize_t>proof * self.players

    cdef inline Py_ssize_t node(
        self, int player, const uint64_t* key, const int* actions, int count, bint is_straight
    ) except -1 nogil:
        """Its row. It is added if it is new, unless there is no room: that gives ABSENT.

        `is_straight` says that the edge in the key can lead to no other node.
        """
        cdef Py_ssize_t row = self.edge(key[0] - 1).next_row if key[0] else 0 if self.nodes.rows else ABSENT
        if row != ABSENT and not self.has_key(row, player, key):  # an edge that has led nowhere yet needs no look-up
            row = self.nodes.find(player, key)
        if row == ABSENT:
            row = self.add(player, key, actions, count, is_straight) if self.nodes.slots < MOST_SLOTS else ABSENT
        elif not self.nodes.offers(row, actions, count):
            with gil:
                raise RulesError("A search met one view with two lists of actions. rl.check looks for the cause.")
        if key[0] and row != ABSENT:
            self.edge(key[0] - 1).next_row = <int32_t>row
            self.edge(key[0] - 1).leads_straight = is_straight
        return row

    cdef inline bint has_key(self, Py_ssize_t row, int player, const uint64_t* key) noexcept nogil:
        cdef uint64_t differs = self.nodes.seat(row) ^ player
        cdef int word
        for word in range(self.nodes.words):
            differs |= self.nodes.key(row)[word] ^ key[word]
        return not differs

    cdef inline Py_ssize_t add(
        self, int player, const uint64_t* key, const int* actions, int count, bint is_straight
    ) except -1 nogil:
        cdef Py_ssize_t slot, row
        if is_straight:  # its edge is the only way to it, so it need not be hashed
            row = self.nodes.append(player, key, self.nodes.new_menu(actions, count), count)
        else:
            row = self.nodes.add(player, key, actions, count)
        self.edges.reserve(self.nodes.slots)
        self.node_visits.reserve(row + 1)
        (<int64_t*>self.node_visits.data)[row] = 0
        for slot in range(self.nodes.first(row), self.nodes.slots):
            self.edge(slot)[0] = Edge(0, INFINITY, 0, 0, UNPROVEN, ABSENT, False)
        return row

    cdef inline int most_promising(self, Py_ssize_t row, double width, bint is_root, Rng* rng) noexcept nogil:
        """The place of an action that is yet to be tried, or else of the one with the highest bound by UCB1:

            mean + width * sqrt(ln(the node's visits) / its visits)

        `width` must be above 0. Untried actions come in random order. At the root, a proven action is never tried
        again, as no node above needs its value.
        """
        cdef const Edge* edges = self.edge(self.nodes.first(row))
        cdef int64_t visits = self.visits(row)
        cdef int index, best = 0, count = self.nodes.count(row)
        cdef double bound, highest = -INFINITY
        if visits < count:
            best = below(rng, count)
            while edges[best].visits:
                best = best + 1 if best + 1 < count else 0
            return best
        width *= ROOT_OF_LOG[visits] if visits < TABULATED else sqrt(log(<double>visits))
        for index in range(count):
            bound = edges[index].mean + width * edges[index].doubt
            bound = -INFINITY if is_root and not edges[index].doubt else bound
            best += (index - best) & -<int>(bound > highest)  # a branch here would be mispredicted
            highest = bound if bound > highest else highest
        return best

    cdef inline void record(self, Py_ssize_t row, Py_ssize_t slot, double payoff) noexcept nogil:
        cdef Edge* edge = self.edge(slot)
        (<int64_t*>self.node_visits.data)[row] += 1
        edge.visits += 1
        edge.total += payoff
        if edge.proof == UNPROVEN:
            edge.doubt = INVERSE_ROOT[edge.visits] if edge.visits < TABULATED else 1 / sqrt(<double>edge.visits)
            edge.mean = edge.total * edge.doubt * edge.doubt

    cdef int32_t new_proof(self, const double* payoffs) except -1 nogil:
        self.proofs.reserve((<Py_ssize_t>self.proof_count + 1) * self.players)
        memcpy(<double*>self.proven_payoffs(self.proof_count), payoffs, self.players * sizeof(double))
        self.proof_count += 1
        return self.proof_count - 1

    cdef int32_t prove(self, Py_ssize_t row, Py_ssize_t slot, int32_t proof, double most) noexcept nogil:
        """Give an edge its proof, and return its node's: that of an edge that pays the `most` that any can, or once
        all are proven, of the best. Winands, Björnsson and Saito 2008, "Monte-Carlo Tree Search Solver"."""
        cdef Edge* best = self.edge(slot)
        best.proof = proof
        best.mean = self.proven_payoffs(proof)[self.nodes.seat(row)]
        best.doubt = 0
        if best.mean >= most:
            return proof
        for slot in range(self.nodes.first(row), self.nodes.first(row + 1)):
            if self.edge(slot).proof == UNPROVEN:
                return UNPROVEN
            if self.edge(slot).mean > best.mean:
                best = self.edge(slot)
        return best.proof
