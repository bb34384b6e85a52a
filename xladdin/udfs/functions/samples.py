"""The data in the functions' examples."""

from xladdin.udfs.registry import Block


def column(title: str, *values: float | str) -> Block:
    """One column of an example."""
    return Block(title, tuple((value,) for value in values))


TEST_TABLE = Block("TP, FP / FN, TN", ((6, 2), (4, 8)))
TEST = column("Test", *["Positive"] * 8, *["Negative"] * 12)
TRUTH = column("Truth", *["Sick"] * 6, *["Healthy"] * 2, *["Sick"] * 4, *["Healthy"] * 8)
DOCTOR_1 = column("Doctor 1", "YES", "NO", "NO", "NO", "YES", "YES", "NO", "NO", "YES", "YES")
DOCTOR_2 = column("Doctor 2", "NO", "YES", "NO", "NO", "YES", "YES", "NO", "NO", "YES", "NO")
DOCTORS_TABLE = Block("Doctor 1 (rows) by doctor 2", ((70, 40), (30, 60)))
