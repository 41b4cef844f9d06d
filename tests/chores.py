"""Jobs for a server's workers, which find them by this module's name."""

import os
import time


def echo(referee, message):
    return message


def nap(referee, seconds):
    time.sleep(seconds)
    return os.getpid()


def sign(referee, book, name, seconds=0):
    with book.open("a") as file:
        file.write(f"{name}\n")
    return nap(referee, seconds)


def wait_for(referee, file):
    while not file.exists():
        time.sleep(0.005)
    return os.getpid()


def die(referee):
    os._exit(1)
