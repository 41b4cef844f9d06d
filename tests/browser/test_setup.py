"""The set-up page always shows what will be played."""

from contextlib import closing

from wartable.engine.options import plain
from wartable.store.matches import MatchStore


def started(visitor, server):
    key = visitor.start().page.url.rpartition("/")[2]
    with closing(MatchStore(server.folder)) as store:
        return store.load(key).match


def test_a_rules_file_fills_the_form_and_later_changes_count(visit, server, tmp_path):
    (tmp_path / "mine.toml").write_text('game = "field"\nsize = 7\nhearts = 2\n')
    ann = visit().set_up("field", size=4)
    ann.page.get_by_label("Rules file").set_input_files(tmp_path / "mine.toml")
    ann.page.get_by_text("Filled in from mine.toml").wait_for()
    assert (ann.field("size").input_value(), ann.field("hearts").input_value()) == ("7", "2")
    ann.field("size").fill("6")
    options = started(ann, server).options
    assert (options.size, options.hearts) == (6, 2)


def test_saved_rules_fill_the_form_in_again(visit, tmp_path):
    ann = visit().set_up("field", size=8, hearts=4)
    with ann.page.expect_download() as download:
        ann.button("Save rules").click()
    download.value.save_as(tmp_path / "saved.toml")
    ann.set_up("field").page.get_by_label("Rules file").set_input_files(tmp_path / "saved.toml")
    ann.page.get_by_text("It changes: size, hearts.").wait_for()
    assert (ann.field("size").input_value(), ann.field("hearts").input_value()) == ("8", "4")


def test_an_error_uses_the_forms_words_and_goes_once_it_is_put_right(visit):
    pilot = visit().set_up("skywars", spawn_chance="7")
    pilot.button("Start").click()
    problem = pilot.page.locator("form .problem", has_text="Spawn chance")
    assert "spawn_chance" not in problem.text_content()
    pilot.field("spawn_chance").fill("1/2")
    problem.wait_for(state="hidden")


def test_opponents_are_offered_by_difficulty(visit, server):
    ann = visit().set_up("field")
    difficulty = ann.page.get_by_label("Difficulty")
    offered = difficulty.locator("> option").all_text_contents()
    assert offered[:2] == ["Level 1 (easy)", "Level 2"]
    assert difficulty.input_value() == "classic"
    difficulty.select_option(label=f"Level {len(offered)} (hard)")
    assert started(ann, server).players == ("human", f"level{len(offered)}")


def test_the_set_up_that_was_played_is_remembered_until_it_is_reset(visit, server):
    ann = visit().set_up("field", size=7, seed=5)
    ann.page.get_by_label("Difficulty").select_option("level2")
    ann.page.get_by_label("Your name").first.fill("Ann")
    ann.start()
    ann.page = ann.new_tab()
    again = started(ann.go("/new/field"), server)
    assert (again.options.size, again.players[1], again.names[0]) == (7, "level2", "Ann")
    assert again.seed != 5
    ann.go("/new/field").button("Reset").click()
    ann.button("Reset").wait_for(state="hidden")
    fresh = started(ann, server)
    assert (fresh.options.size, fresh.players[1]) == (5, "classic")
    ann.set_up("field", size=6).go("/").go("/new/field")
    assert ann.field("size").input_value() == "5"  # it was never played
    ann.button("Bring back your last set-up").click()
    assert ann.field("size").input_value() == "6"


def test_a_composed_army_outlasts_a_reload(visit, server):
    general = visit().set_up("armies")
    composer = general.page.locator(".composer").first
    composer.get_by_label("Composition").select_option("custom")
    composer.locator(".counter input").first.fill("17")
    general.page.reload()
    assert composer.locator(".counter input").first.input_value() == "17"
    assert 17 in plain(started(general, server).options)["army0"].values()


def test_a_data_file_outlasts_a_reload_and_a_faulty_one_can_be_removed(visit, server, tmp_path):
    (tmp_path / "bad.txt").write_text("nonsense\n")
    ann = visit().set_up("field", size=7)
    ann.page.get_by_label("Boosts file").set_input_files(tmp_path / "bad.txt")
    problem = ann.page.locator("form .problem", has_text="bad.txt")
    problem.wait_for()
    ann.page.reload()
    ann.button("Start").click()
    problem.wait_for()
    ann.button("Remove this file").click()
    assert started(ann, server).options.size == 7
