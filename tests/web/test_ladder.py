"""The levels that a visitor has beaten, medals, the game of the day, and who is waited for."""

import pytest
from support.service import Clock, exchange, run, service_in

import wartable
from wartable.engine.errors import BadInput
from wartable.engine.registry import find_game
from wartable.engine.saves import dumps
from wartable.play.session import Session, practice_from
from wartable.service import ladder, new_match
from wartable.service.ladder import level_beaten
from wartable.service.messages import Join, NewMatch, TryAgain, Upload
from wartable.store.matches import MatchStore
from wartable.store.seating import Seating, Visitor

ANN, BOB = Visitor("ann", is_local=False), Visitor("bob", is_local=False)
OWNER = Visitor("owner", is_local=True)


def played(name, seed, as_bot, *opponents, preset=None):
    """A person, in the first seat, makes this bot's moves."""
    game = find_game(name)
    match = wartable.new(name, seed=seed, preset=preset or game.recommended)
    match.assign_seats(match.names, ["human", *opponents])
    while not match.outcome:
        match.play(match.bot_move([as_bot, *opponents][match.to_move]))
    return match


def duel(level, winner=0, preset=None):
    mine = "hunter" if winner == 0 else "random"
    matches = (played("battleship", seed, mine, level, preset=preset) for seed in range(200))
    return next(match for match in matches if match.outcome.winner == winner)


def stored(folder, match, visitor=ANN):
    """With no visitor, it is stored as the terminal would store it."""
    store, session = MatchStore(folder), Session(match)
    if visitor:  # a match that is over when first saved is taken for a record
        store.save(session, Seating({0: visitor.token}))
    store.save(session, Seating({0: visitor.token}) if visitor else None)
    store.close()
    return session.key


def ask(folder, method, *arguments):
    async def answer():
        async with service_in(folder) as service:
            return await getattr(service, method)(*arguments)

    return run(answer())


def progress(folder, game, visitor=ANN):
    return ask(folder, "list_matches", visitor)["progress"].get(game)


def test_only_your_own_wins_on_the_recommended_rules_beat_a_level(tmp_path):
    helped = duel("level2")
    helped.assists.add("hint")
    for match in (duel("level1"), helped, duel("level3", 1), duel("level3", preset="standard")):
        stored(tmp_path, match)
    stored(tmp_path, duel("level3"), BOB)
    ask(tmp_path, "upload", ANN, Upload("friend.json", dumps(duel("level4"))))
    found = progress(tmp_path, "battleship")
    assert (found["beaten"], found["unaided"]) == ([1, 2], [1])


def test_the_owner_has_the_terminals_wins_but_not_a_visitors(tmp_path):
    stored(tmp_path, duel("level1"), None)
    stored(tmp_path, duel("level2"), BOB)
    assert progress(tmp_path, "battleship", OWNER)["beaten"] == [1]


def test_a_win_leads_to_the_next_level_and_a_loss_does_not(tmp_path):
    win = duel("level1")
    won, lost = stored(tmp_path, win), stored(tmp_path, duel("level1", 1))
    assert ask(tmp_path, "result", ANN, won)["ladder"]["beaten"] == 1
    assert ask(tmp_path, "result", ANN, lost)["ladder"] is None
    store = MatchStore(tmp_path)
    following = store.load(ask(tmp_path, "next_level", ANN, won)).match
    store.close()
    assert (following.players, following.options) == (("human", "level2"), win.options)
    with pytest.raises(BadInput, match="Only a win"):
        ask(tmp_path, "next_level", ANN, lost)


def test_medals_are_the_levels_own_scores_on_that_seed_in_rising_order(tmp_path):
    name = "skywars"
    levels = find_game(name).ladder
    for seed in range(50):  # until luck puts a weak level ahead
        matches = [played(name, seed, level) for level in levels]
        scores = [match.outcome.scores[0] for match in matches]
        if scores != sorted(scores) and len({0, *scores}) > len(scores):
            break
    else:
        pytest.fail("the levels' scores were always in order")
    key = stored(tmp_path, matches[scores.index(sorted(scores)[1])])
    assert progress(tmp_path, name)["unmeasured"] == [key]
    medals = ask(tmp_path, "medals", ANN, key)
    assert (medals.targets, medals.earned) == (sorted(scores), 2)
    ask(tmp_path, "result", ANN, key)
    found = progress(tmp_path, name)
    assert (found["beaten"], found["unmeasured"]) == ([1, 2], [])


def test_the_targets_are_told_before_the_end_but_not_won_by_resigning(tmp_path):
    match = played("skywars", 1, "expert")
    match.take_back()
    early = ask(tmp_path, "medals", ANN, stored(tmp_path, match.copy()))
    match.resign(0)
    final = ask(tmp_path, "medals", ANN, stored(tmp_path, match))
    assert (early, final.earned, len(final.targets)) == (final, 0, 4)
    other_rules = stored(tmp_path, wartable.new("dungeon", seed=1))
    assert ask(tmp_path, "medals", ANN, other_rules).targets == []


@pytest.mark.parametrize(
    ("seed", "day"), [(20270102, "2027-01-02"), (20270230, None), (10101, None), (2**63, None)]
)
def test_a_seed_is_a_day_only_if_it_is_a_date(seed, day):
    assert ladder.day_of(seed) == day


def test_a_second_try_at_the_days_game_is_counted_and_other_rules_are_no_days_game(tmp_path):
    keys = [
        stored(tmp_path, played("skywars", 20270102, "level1", preset=preset))
        for preset in ("pilot", "standard", "pilot")
    ]
    told = [ask(tmp_path, "result", ANN, key)["ladder"] for key in keys]
    assert [(one["day"], one["attempt"]) for one in told] == [
        *(("2027-01-02", 1), (None, 1), ("2027-01-02", 2))
    ]
    assert [one["key"] for one in progress(tmp_path, "skywars")["days"]] == keys[::2]


def test_a_match_waits_for_its_mover_and_then_for_whoever_is_offered_a_rematch(tmp_path):
    async def check():
        clock = Clock(1000)
        async with service_in(tmp_path, clock) as service:

            async def waiting():
                lists = [await service.list_matches(one) for one in (ANN, BOB)]
                return [
                    [(one["wants"], one["friends"], one["seconds_left"]) for one in it["waiting"]]
                    for it in lists
                ]

            async def give(visitor, do, *actions):
                told = await exchange(service, visitor, key)
                revision = next(one["match"]["revision"] for one in told if "match" in one)
                command = {"do": do, "actions": actions, "revision": revision}
                await exchange(service, visitor, key, command)

            wanted = NewMatch("field", names=["Ann"], by_link=True, move_seconds=3600)
            key = await service.create(ANN, wanted)
            assert await waiting() == [[], []]
            store = MatchStore(tmp_path)
            await service.join(BOB, key, Join(store.seating(key).invitation, "Bob"))
            store.close()
            clock.now += 600
            assert await waiting() == [[("move", ["Bob"], 3000)], []]
            await give(ANN, "play", wartable.new("field").legal()[0])
            assert await waiting() == [[], [("move", ["Ann"], 3600)]]
            await give(BOB, "resign")
            assert await waiting() == [[], []]
            await give(BOB, "offer")
            assert await waiting() == [[("rematch", ["Bob"], None)], []]
            await give(ANN, "decline")
            assert await waiting() == [[], []]

    run(check())


def test_a_practice_game_counts_nowhere_and_its_rematch_is_another_try(tmp_path):
    lost = duel("level1", winner=1)
    key = stored(tmp_path, lost)
    before = progress(tmp_path, "battleship")
    begun = MatchStore(tmp_path).load(ask(tmp_path, "practise", ANN, key, TryAgain(30, 0))).match
    assert (begun.move_count, begun.players, begun.can_undo) == (30, lost.players, False)
    begun.resign(1)
    won = stored(tmp_path, begun)
    result = ask(tmp_path, "result", ANN, won)
    assert (result["ladder"], result["best"]) == (None, "")
    assert progress(tmp_path, "battleship") == before
    assert [one["is_practice"] for one in ask(tmp_path, "list_matches", ANN)["finished"]] == [1, 0]
    assert "won 0 of 2" in ask(tmp_path, "result", ANN, stored(tmp_path, lost))["best"]
    with pytest.raises(BadInput, match="Only a win"):
        ask(tmp_path, "next_level", ANN, won)
    assert new_match.rematch(begun, Seating(), "ann", 0)[0].practice.move_count == 30
    with pytest.raises(BadInput):
        ask(tmp_path, "practise", BOB, key, TryAgain(30, 0))


def test_practice_at_the_game_of_the_day_wins_no_medal(tmp_path):
    again = practice_from(played("skywars", 20270102, "random"), 1, 0)
    again.resign(0)
    key = stored(tmp_path, again)
    assert progress(tmp_path, "skywars") is None
    with pytest.raises(BadInput, match="wins no medals"):
        ask(tmp_path, "medals", ANN, key)


@pytest.mark.parametrize(
    ("players", "winners", "level"),
    [
        (["human", "level3", "level2", "expert"], [0], 2),
        (["human", "level3", "level1", "level3"], [0, 2], 3),
        (["human", "level3", "random"], [0], None),
        (["human", "level3", "level3"], [1], None),
        (["human", "level3", "human"], [0], None),
        (["human", "level3"], [0, 1], None),
    ],
)
def test_at_a_larger_table_a_win_beats_the_lowest_level_that_lost(players, winners, level):
    assert level_beaten(find_game("field"), players, winners) == level


@pytest.mark.parametrize("game", ["field", "battleship", "dungeon", "skywars"])
def test_a_practice_games_result_counts_only_its_own_moves(tmp_path, game):
    rivals = ["random"] * (wartable.new(game).seats - 1)
    again = practice_from(played(game, 1, "random", *rivals), 2, 0)
    again.play(again.legal()[0])
    again.resign(0)
    result = ask(tmp_path, "result", ANN, stored(tmp_path, again))
    assert result["statistics"] == {"Moves since the practice began": [1]}


def test_a_practice_games_reason_counts_no_earlier_roll(tmp_path):
    won = played("field", 1, "classic", "random")
    assert " roll" in ask(tmp_path, "result", ANN, stored(tmp_path, won))["why"]
    again = practice_from(won, won.move_count - 1, won.outcome.winner)
    again.play(won.steps[-1].text)
    assert ask(tmp_path, "result", ANN, stored(tmp_path, again))["why"].startswith("You struck")
