def pytest_itemcollected(item):
    """`make quick` checks each game under its standard rules only."""
    if not (item.name.startswith("test_conformance[") and " standard" in item.name):
        item.add_marker("slow")
