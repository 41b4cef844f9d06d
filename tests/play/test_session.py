"""What a session says of the help that its people used."""

import wartable
from wartable.play.session import Session, with_people


def test_help_is_listed_once_and_new_dice_have_a_sentence_of_their_own():
    session = Session(with_people(wartable.new("skywars", seed=1, spawn_chance=0)))
    session.hint()
    session.play("passive")
    session.undo()
    session.play("aggressive")
    assert session.help_used(odds_users=[0]) == (
        "You used hints, undo and odds. The dice were rolled afresh after an undo."
    )
