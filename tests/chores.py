"""Jobs for a server's workers, which find them by this module's name."""

import os
import time


def echo(referee, message):
    return message


def nap(referee, seconds):
    time.sleep(seconds)
    return os.getpid()
