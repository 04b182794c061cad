"""A script whose time is in one line."""

import time


def checksum(count):
    total = 0
    for number in range(count):
        total = (total * 31 + number**3 % 1009 + len(str(number))) % 99991  # The responsible line.
    return total


while time.process_time() < 0.6:
    checksum(100000)
