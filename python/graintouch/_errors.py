class Error(ValueError):
    """Bad input. The message names the grain, or the file and line, and the cause."""

    __module__ = "graintouch"


class ResultTooLarge(Error, MemoryError):
    """A result that does not fit in memory. The message gives its size."""

    __module__ = "graintouch"
