"""One hand of a tournament, in which each of two to nine seats goes all in or folds."""
