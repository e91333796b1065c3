"""Spares the tests a cost of CPython's that is a few percent of their time.

CPython keeps frames in blocks of 16 KB. It asks the system for a new block whenever a call passes
the end of one, and returns the block when the call ends. Templates and queries pass such ends
thousands of times a second. One huge frame gets a block with room for all the calls inside it.
"""


def call_with_room(function, *arguments):
    return function(*arguments)


call_with_room.__code__ = call_with_room.__code__.replace(co_stacksize=2**16)
