"""Functions of each kind, with known shares. A line that ends in "hot" is its function's."""

import asyncio
import threading

from work import turns


def plain():
    for count in turns("plain", 0.2):
        for i in range(count):
            total = i
            total = (total * total % 7 + total * 3 % 5) * (total % 11 + total % 13)  # hot


class Model:
    """
def not_a_function():
    """

    @staticmethod
    def fit():
        def inner():
            for count in turns("Model.fit.<locals>.inner", 0.12):
                for i in range(count):
                    (i * i % 7 + i * 3 % 5) * (i % 11 + i % 13)  # hot

        inner()


def numbers():
    for count in turns("numbers", 0.12):
        for i in range(count):
            (i * i % 7 + i * 3 % 5) * (i % 11 + i % 13)  # hot
        yield count


async def größe():
    await asyncio.sleep(0)
    for count in turns("größe", 0.12):
        for i in range(count):
            (i * i % 7 + i * 3 % 5) * (i % 11 + i % 13)  # hot


async def awaiter():
    await größe()


def 线程():
    for count in turns("线程", 0.12):
        for i in range(count):
            (i * i % 7 + i * 3 % 5) * (i % 11 + i % 13)  # hot


def main():
    plain()
    Model.fit()
    sum(numbers())
    asyncio.run(awaiter())
    thread = threading.Thread(target=线程)
    thread.start()
    thread.join()


main()
