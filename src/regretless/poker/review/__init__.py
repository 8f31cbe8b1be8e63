"""Reviewing real hands: the trees that they are solved on, the verdicts, and the run over many."""
