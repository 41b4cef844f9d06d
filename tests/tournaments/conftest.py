from programs.conftest import bot  # noqa: F401


def pytest_itemcollected(item):
    if item.path.name not in ("test_ratings.py", "test_schedule.py"):
        item.add_marker("slow")
