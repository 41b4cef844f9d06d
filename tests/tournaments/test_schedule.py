from collections import Counter

import pytest

from wartable.tournaments.terms import TABLES_EACH, rescheduled, tables_of


def named(count):
    return [f"bot {number}" for number in range(count)]


@pytest.mark.parametrize(("entrants", "seats"), [(40, 3), (40, 4), (500, 8)])
def test_everyone_sits_at_about_equally_many_tables(entrants, seats):
    tables = tables_of(named(entrants), seats, "1", None)
    each = Counter(name for table in tables for name in table)
    assert (len(each), {len(set(table)) for table in tables}) == (entrants, {seats})
    assert TABLES_EACH - 3 <= min(each.values()) <= max(each.values()) <= TABLES_EACH


@pytest.mark.parametrize("seats", [1, 2, 3, 6])
def test_a_late_entrant_adds_only_its_own_tables_and_ends_with_the_same_ones(seats):
    tables = before = tables_of(named(2), seats, "1", None)
    for count in range(3, 25):
        after = tables_of(named(count), seats, "1", None)
        grown = rescheduled(tables, before, after)
        assert all(named(count)[-1] in table for table in grown[len(tables) :])
        assert all(new in (old, None) for old, new in zip(tables, grown, strict=False))
        assert sorted(filter(None, grown)) == sorted(after)
        tables, before = grown, after


def test_the_tables_of_an_older_format_are_kept():
    stored, before = [("a", "b", "c"), ("b", "c", "d")], tables_of("abcd", 3, "1", None)
    assert rescheduled(stored, before, before) == stored
    changed = rescheduled(stored, before, tables_of("bcde", 3, "1", None))
    assert (changed[:2], ["e" in one for one in changed[2:]]) == ([None, stored[1]], [True] * 3)
