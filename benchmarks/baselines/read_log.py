"""Only read a log of play, as plainly as Python can, and keep nothing."""

import csv
import sys
from datetime import datetime

with open(sys.argv[1], newline="") as file:
    rows = csv.reader(file)
    next(rows)
    for _, start, end in rows:
        datetime.fromisoformat(start)
        datetime.fromisoformat(end)
