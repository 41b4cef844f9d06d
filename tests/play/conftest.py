from programs.conftest import bot  # noqa: F401
