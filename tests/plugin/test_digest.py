"""A plug-in's record has one digest, whether Wartable is compiled or interpreted."""

from support.plugin import ROOT, python

PLAY = """
import wartable
match = wartable.new("bluff", seed=1)
match.play("raise 4")
print(match.to_record().digest)
"""


def test_both_builds_give_one_digest():
    from_source = f"import sys; sys.path.insert(0, {str(ROOT / 'src')!r})"
    assert python("-c", from_source + PLAY) == python("-c", PLAY)
