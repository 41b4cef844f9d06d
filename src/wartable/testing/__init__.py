"""The conformance suite: what every game must do, a plug-in included. It needs no test runner.

    from wartable.testing import check_game

    def test_my_game_conforms():
        check_game(GAME)
        check_game(GAME, size=3, seed=2)

To see each check pass or fail alone, call the members of `CHECKS` with a `Trial`.
"""

from collections.abc import Callable

from wartable.config.settings import Settings
from wartable.engine.game import Game
from wartable.engine.options import check_types
from wartable.testing import agents, elsewhere, matches, secrecy, states
from wartable.testing.trial import SEED, STEPS, Nonconformance, Trial

__all__ = ["CHECKS", "Nonconformance", "Trial", "check_game"]

CHECKS: tuple[Callable[[Trial], None], ...] = (
    states.legal_actions_are_those_without_objection,
    states.scores_and_metrics_are_numbers,
    states.same_seed_gives_same_game,
    states.copies_are_independent,
    states.events_change_nothing,
    states.views_and_events_are_plain_data,
    states.every_event_narrates,
    agents.every_position_can_be_observed,
    agents.an_encoding_agrees_with_the_rules,
    secrecy.seed_is_never_shown,
    secrecy.guesses_agree_with_the_view,
    secrecy.guesses_depend_only_on_what_was_seen,
    secrecy.guesses_keep_nothing_unseen,
    agents.views_that_differ_give_observations_that_differ,
    matches.illegal_moves_are_refused,
    matches.illegal_bots_are_refused,
    matches.undo_and_redo_are_exact,
    matches.records_are_exact,
    elsewhere.a_record_opens_in_another_process,
    matches.bots_play_legally,
    matches.advice_shows_no_secret_and_changes_nothing,
    matches.a_match_can_be_reviewed,
)


def check_game(
    game: Game,
    *,
    preset: str | None = None,
    seed: int = SEED,
    steps: int = STEPS,
    **options: object,
) -> None:
    """Run every check on a game of at most `steps` actions, under each version of the rules."""
    check_types(game.options)
    chosen = Settings(game, preset, changes=options).options()
    for version in game.rules_versions:
        trial = Trial(game.at_version(version), chosen, seed, steps)
        for check in CHECKS:
            check(trial)
