"""The riddle for a learning agent, with a fault for each shortcut."""

from wartable.engine.encoding import Encoding


class RiddleEncoding(Encoding):
    def lay_out(self, rules):
        self.fault, self.can_amend = rules.fault, True
        self.flags("said", len(rules.actions))

    def observe(self, state, seat, sheet):
        for number in state.said:
            sheet.put(number, 1)

    def mark_legal(self, state, sheet):
        if self.fault != "idle mask":
            super().mark_legal(state, sheet)

    def forced_action(self, state):
        return 0 if self.fault == "always forced" else super().forced_action(state)

    def amend(self, state, seat, sheet, actions, first, end):
        for number in actions[first:end]:
            sheet.put(number, int(self.fault != "stale row"))
            sheet.allow(number, self.fault == "stale mask")


ENCODING = RiddleEncoding
