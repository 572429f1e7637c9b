"""How much a roster may hold."""

from campaign.amounts import MAX_AMOUNT
from campaign.display.words import MAX_NAME

MAX_ROWS = 20_000
MAX_VALUE = MAX_AMOUNT
MAX_COLUMNS = 100
MAX_FILE_BYTES = 6_000_000
MAX_UNPACKED_BYTES = 50_000_000

# A full roster still has room for its titles, section rows and totals.
MAX_LINES = 2 * MAX_ROWS
# Longer than any unit can be, so patterns are never tried on more than this.
MAX_PHRASE = 3 * MAX_NAME
MAX_PROBLEMS = 20
MAX_QUESTIONS = 200

TOO_LONG = f"This is too much to read at once (at most {MAX_ROWS:,} rows). Split it into parts."
TOO_WIDE = f"This has more than {MAX_COLUMNS} columns. Copy only the roster's own columns."
