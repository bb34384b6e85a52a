"""Rosters in, handouts and marks out. Knows the learning management systems, and nothing of grading."""

from xladdin.lms.delivery import hand_back, hand_out
from xladdin.lms.matching import merge_students
from xladdin.lms.model import Delivery, GradeFile, Mark, Roster, Sender, Student
from xladdin.lms.roster import read_roster
from xladdin.lms.senders import Directory, is_lms_debris, sender_of

__all__ = [
    "Delivery",
    "Directory",
    "GradeFile",
    "Mark",
    "Roster",
    "Sender",
    "Student",
    "hand_back",
    "hand_out",
    "is_lms_debris",
    "merge_students",
    "read_roster",
    "sender_of",
]
