def choose(legal):
    return legal[0]
