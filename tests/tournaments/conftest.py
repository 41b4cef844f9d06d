from programs.conftest import bot  # noqa: F401


def pytest_itemcollected(item):
    if not item.name.startswith("test_twins"):
        item.add_marker("slow")
