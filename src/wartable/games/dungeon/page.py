"""Dungeon in the browser."""

from wartable.web.page import Page

PAGE = Page(up_front=("width", "height", "enemies", "piles"))
