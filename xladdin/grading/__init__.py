"""Reading a submission, probing it, verdicts and feedback. Nothing here knows the subject of an exercise."""
