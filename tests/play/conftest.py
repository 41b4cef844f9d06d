from programs.conftest import bot  # noqa: F401


def pytest_itemcollected(item):
    item.add_marker("slow")
