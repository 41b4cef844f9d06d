"""Each game's own questions, line by line through a pipe."""

import re
import sys
from pathlib import Path

import pytest
from support.commands import piped

import wartable

FIELD = ("play", "field", "--seed", 1, "--players", "human,classic")
SHIPS = ("play", "battleship", "--seed", 1, "--preset", "standard")
CELLS = [f"{column}{row}" for column in "ABCDEFGHIJ" for row in range(1, 11)]


def saved(name="game.json"):
    return wartable.load(name).to_record().actions


def field_to_the_end(*flags):
    moves = ["3", "1,1", "1,2", "1,3", "2,1", "2,2", "2,3"] * 60
    return piped(*FIELD, *flags, typed=["Zoë", "3", *moves])


def test_field_asks_again_until_the_name_and_size_fit():
    ran = piped(*FIELD, typed=["Al", "A name far too long", "李小龙", "2", "11", "4"])
    assert ran.out.count("A name has 3 to 12 characters") == 2
    assert ran.out.count("not a whole number from 3 to 10") == 2
    assert "李小龙, your move" in ran.out


def test_field_ends_by_writing_its_outcome():
    ran = field_to_the_end()
    outcome = dict(line.split(": ") for line in Path("outcome.txt").read_text("utf-8").splitlines())
    assert list(outcome) == [
        *("Name", "Turns played", "Attack", "Defence", "Squares captured", "Squares lost", "Result")
    ]
    assert outcome["Name"] == "Zoë"
    assert outcome["Result"] == ("won" if "Zoë wins!" in ran.out else "lost")


def test_field_shows_an_outcome_that_it_cannot_write():
    ran = field_to_the_end("--outcome", "missing/outcome.txt")
    assert ran.status == 0
    assert "could not be written" in ran.out
    assert "Squares captured: " in ran.out


def test_field_reads_the_boosts_in_the_working_folder():
    Path("boosts.txt").write_text("0;0;777")
    assert "+777 coins" in piped(*FIELD, typed=["Ann", "3"]).out


def test_declining_a_price_costs_nothing_and_the_price_stands():
    ran = piped(*FIELD, typed=["Ann", "3", "2", "1", "n", "2", "1", "no", "3", "save game.json"])
    first, second = re.findall(r"That costs ([\d,]+) of your 3,000", ran.out)
    assert first == second
    assert "You need a path to strike" in ran.out
    assert saved() == []


def test_being_short_of_coins_returns_to_the_menu():
    ran = piped(*FIELD, "--set", "coins=0,0", typed=["Ann", "3", "2", "2", "save game.json"])
    assert "you have only 0" in ran.out
    assert saved() == []


@pytest.mark.parametrize("typed", ["b7", "7b", "B 7", "2,7", "(2, 7)", " 2 7 "])
def test_a_cell_can_be_typed_in_many_ways(typed):
    piped(*SHIPS, "--set", "solo=true", typed=[typed, "B7", "save game.json"])
    assert saved() == ["B7"]


def test_battleship_refuses_one_name_for_both_players():
    ran = piped(*SHIPS, "--players", "human,human", typed=["Ann", " ann", "Bob"])
    assert "already called" in ran.out
    assert "Hand over to Ann" in ran.out


def test_placing_by_hand_explains_takes_back_and_fills_in():
    hand = ["2", "h1 across", "a1 across", "b1 down", "a3 down", "back", "a5 across", "auto"]
    ran = piped(*SHIPS, "--players", "human,random", typed=["Ann", *hand, "save game.json"])
    assert "would leave the sea" in ran.out
    assert "would overlap" in ran.out
    assert saved() == ["place A1 across", "place A5 across", "auto", "auto"]
    assert not wartable.load("game.json").assists


def test_a_ship_of_one_cell_needs_no_way_but_may_have_one():
    typed = ["Ann", "2", "a1", "c3 d", "save game.json"]
    piped(*SHIPS, "--players", "human,random", "--set", "fleet=1,1", typed=typed)
    assert saved()[:2] == ["place A1 across", "place C3 down"]


def test_a_fleet_can_come_from_a_file_at_the_prompt():
    Path("fleet.txt").write_text("A1 down 2\nC1 across 3\n")
    typed = ["Ann", "3", "nowhere.txt", "fleet.txt", "save game.json"]
    ran = piped(*SHIPS, "--players", "human,random", "--set", "fleet=3,2", typed=typed)
    assert "no such file" in ran.out
    assert saved() == ["place C1 across", "place A1 down", "auto"]


def test_battleship_ends_with_the_winner_and_both_seas():
    ran = piped(*SHIPS, "--players", "human,hunter", typed=["Ann", "1", *CELLS])
    ending = ran.out[ran.out.index(" wins!") :]
    assert "Ann's sea" in ending
    assert "Afloat: none" in ending
    assert "■" in ending.split("■ ship")[0]


def test_two_people_on_a_scrolling_screen_are_shown_no_fleet():
    typed = ["Ann", "Bob", "", "1", "", "1", "", "A1"]
    ran = piped(*SHIPS, "--players", "human,human", typed=typed)
    assert "Ann fires at A1" in ran.out
    assert "■" not in ran.out.replace("■ ship", "")


def test_undo_between_two_people_needs_them_to_agree():
    typed = ["Ann", "Bob", "3", "1,1", "undo", "n", "save one.json", "undo", "y", "save two.json"]
    piped("play", "field", "--seed", 1, "--players", "human,human", typed=typed)
    assert wartable.load("one.json").to_move == 1
    assert wartable.load("two.json").to_move == 0


def test_dungeon_is_played_by_its_numbered_menu():
    Path("map.txt").write_text("-F-\n-E-\nPG-\n")
    ran = piped("play", "dungeon", "--seed", 1, typed=["5", "3", "1", "n", "1", "Y", *["1"] * 40])
    for told in (
        "Goal: bring gold to the finish.",
        "damage 100, armour 20",
        "You find",
        "You stay",
        "Killing it gives you",
        "You win!",
    ):
        assert told in ran.out


def test_a_finished_dungeon_shows_its_whole_map_and_the_path_also_in_the_replay():
    Path("map.txt").write_text("--F---\n------\n-G--E-\nP-----\n")
    typed = ["up", "right", "right", "up", "up", "save game.json"]
    played, ending = piped("play", "dungeon", "--seed", 1, typed=typed).out.split("The whole map")
    whole = ["1 -  -  P  -  -", "2 -  -  ↑  -  -", "3 →  →  ↑  -  E", "4 S↑ -  -  -  -"]
    assert [line[:15] for line in ending.splitlines()[1:5]] == whole
    assert whole[2] not in played
    assert whole[2] in piped("replay", "game.json", typed=["end"]).out


def test_a_finished_dungeon_that_is_too_wide_shows_the_part_around_the_player():
    Path("map.txt").write_text(f"{'-' * 100}\nP{'-' * 98}F\n")
    ending = piped("play", "dungeon", "--seed", 1, typed=["left"]).out.split("You win!")[1]
    first = 63 if sys.platform == "win32" else 62  # on Windows, Rich leaves a column free
    assert f"columns {first} to 100" in ending
    assert "- - P" in ending
    assert max(map(len, ending.splitlines())) <= 80


@pytest.mark.parametrize(("factor", "is_endless"), [(2, True), (3, False)])
def test_fight_on_is_not_offered_in_a_fight_that_nobody_can_win(factor, is_endless):
    Path("map.txt").write_text("PEF\n")
    weak = ("--set", "damage=10", "--set", "enemy_damage=0", "--set", f"critical_factor={factor}")
    ran = piped("play", "dungeon", "--seed", 1, *weak, typed=["right", "y"])
    assert ("Nobody can win this fight" in ran.out) == is_endless
    assert ("Fight on" in ran.out) != is_endless


def test_dungeons_exit_spends_no_move():
    ran = piped(
        "play", "dungeon", "--seed", 1, "--preset", "vault", typed=["5", "save game.json", "6", "1"]
    )
    assert (ran.status, saved()) == (0, [])
    assert "You walk" not in ran.out


@pytest.mark.parametrize(("display", "shown"), [("1", False), ("2", True), ("3", True)])
def test_armies_runs_straight_through_in_each_display(display, shown):
    custom = ["2", "Reds", *"000000", *"300200"]
    typed = [*custom, "1", "6", "1", display, "2"]
    ran = piped("play", "armies", "--seed", 1, "--players", "human,mixed", typed=typed)
    battle = ran.out[ran.out.index("Clash 1:") :]
    assert "An army needs at least one unit" in ran.out
    assert "Reds gives orders: Archers 1" in ran.out
    assert " wins, after " in battle
    assert ("soldiers" in battle) == shown
    assert "Reds chose aggressive and Red army chose mixed." in battle
    assert "You win" not in ran.out


def test_armies_asks_for_the_armies_before_any_strategy():
    typed = ["1", "4", "1", "5", "aggressive", "odds", "2", "save game.json"]
    ran = piped("play", "armies", "--seed", 1, typed=typed)
    assert ran.out.index("The red army") < ran.out.index("aggressive")
    assert "This assumes that the computer plays aggressive." in " ".join(ran.out.split())
    assert saved() == ["cooperative", "aggressive"]


@pytest.mark.parametrize(("display", "unit"), [("1", r"S2001 +>"), ("2", r"S2001 +50 >")])
def test_armies_shows_every_unit_of_a_big_army_if_asked(display, unit):
    armies = ("--set", "army0=spearmen:2001", "--set", "army1=archers:2")
    ran = piped(
        "play", "armies", "--seed", 1, "--players", "human,mixed", *armies, typed=["1", display]
    )
    assert re.search(unit, ran.out)


def test_the_log_holds_every_change_of_target(monkeypatch):
    monkeypatch.setattr("wartable.terminal.prompt_words.LOG_LENGTH", 2)
    flags = ("--seed=1", "--players=human,defensive", "--set=units=2,70")
    ran = piped("play", "armies", *flags, typed=["1", "log", "log 2", "log 3"])
    told, log, earlier, beyond = re.split(r"> log.*\n", ran.out)
    assert "70 units to defend" in told
    defenders = re.sub(r"defends? [^;.]*", "", log[: log.index("Blue army gives orders")])
    runs = re.findall(r"(\d+)(?:\s+to\s+(\d+))?", defenders)
    named = [unit for first, last in runs for unit in range(int(first), int(last or first) + 1)]
    assert sorted(named) == list(range(1, 71))
    assert "Type log 2" in log
    assert "chooses the aggressive strategy" in earlier
    assert "not that long" in beyond


def test_a_person_in_seat_1_still_sets_the_pace_of_a_battle():
    flags = ("--players", "aggressive,human", "--set", "units=9")
    piped(
        "play", "armies", "--seed", 1, *flags, typed=["3", "1", "1", "1", "undo", "save game.json"]
    )
    assert wartable.load("game.json").view(1)["round"] == 1


def test_a_draft_takes_counts_and_fills_the_rest():
    flags = ("--players", "human,random", "--set", "draft=true", "--set", "units=6")
    piped(
        "play",
        "armies",
        "--seed",
        1,
        *flags,
        typed=["3 2", "archers", "1 9", "7", "save game.json"],
    )
    assert saved()[:3] == ["enlist heavy_cavalry", "enlist heavy_cavalry", "enlist archers"]
    assert len(saved()) == 12


def test_sky_wars_switches_mode_for_free_and_rerolls_after_undo():
    typed = ["1", "2", "1", "3", "4", "3", "2", "1", "save game.json"]
    piped("play", "skywars", "--seed", 1, "--preset", "standard", typed=typed)
    assert saved() == ["passive", "reroll 1", "aggressive"]


def test_sky_wars_can_be_undone_after_death():
    ran = piped("play", "skywars", "--seed", 1, typed=["1", "5", "undo", "save game.json"])
    assert "The master ship is lost" in ran.out
    assert wartable.load("game.json").outcome is None


def test_sky_wars_draws_a_type_from_a_rules_file():
    Path("more.toml").write_text('spawn_chance = 1\n[enemies.Wraith]\nlook = "W"\nweight = 900\n')
    ran = piped("play", "skywars", "--seed", 1, "--rules", "more.toml", typed=["1"])
    assert "W Wraith" in ran.out
    assert re.search(r"│ +@?W +│", ran.out)


def test_other_programs_files_play_to_an_end(shared_data):
    assert " wins!" in field_to_the_end("--boosts", shared_data / "boosts.txt").out
    ran = piped("play", "dungeon", "--seed", 1, "--map", shared_data / "map.txt", typed=["2", "4"])
    assert "You win! Score: 2,000." in ran.out


def test_an_opponent_can_be_chosen_by_its_difficulty():
    ran = piped("play", "field", "--seed", 1, typed=["hard", "Ann", "3", "save game.json"])
    assert "level8 (hard)" in ran.out
    assert wartable.load("game.json").players == ("human", "level8")


def test_the_advice_to_resume_names_another_data_folder():
    assert "Run `wartable resume` to" in piped("play", "skywars", typed=["1"]).out
    for command in (("play", "skywars"), ("resume",)):
        ran = piped(*command, "--data", "games", typed=["1"])
        assert "Run `wartable resume --data games` to" in ran.out


def test_a_replay_takes_a_fleet_as_one_step():
    match = wartable.new("battleship", seed=1)
    while match.to_move == 0:
        match.play(match.legal()[0])
    fleet = match.move_count
    match.play(match.legal()[0])
    match.save("game.json")
    places = re.findall(r"Move (\d+) of", piped("replay", "game.json", typed=["", "back"]).out)
    assert (fleet, places) == (10, ["0", "10", "0"])
